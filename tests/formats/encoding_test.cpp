#include "support/encoding.hpp"

#include "tests/support/catch.hpp"

namespace mocapd::testing {
namespace {

// Each text is given in UTF-8, and as Python's codecs encode it.

TEST_CASE("UTF-8 is taken as it is, however English it looks") {
  std::string text;
  for (int n = 0; n < 20; ++n)
    text += "// This is the stage for the opening of the show, and the one that we take on tour.\n";
  text += R"({"name": "Zoë"})";
  CHECK(decode_text(text) == text);
  CHECK(decode_text("\xEF\xBB\xBF" + text) == text);
}

TEST_CASE("Windows-1252 is read as that, from a bare name to a whole file") {
  const auto [bytes, name] = GENERATE(table<std::string, std::string>({{"H\xFC"
                                                                        "fte",
                                                                        "Hüfte"},
                                                                       {"Mu\xF1"
                                                                        "eca",
                                                                        "Muñeca"},
                                                                       {"\xC9paule", "Épaule"},
                                                                       {"H\xF8"
                                                                        "fte",
                                                                        "Høfte"},
                                                                       {"\xE8", "è"},
                                                                       {"\x80 \x93x\x94", "€ “x”"}}));
  const auto [before, after] =
      GENERATE(table<std::string, std::string>({{"", ""},
                                                {"", ".bvh"},
                                                {"play 1 # ", "\nstop 2"},
                                                {R"({"library":{"folders":[")", R"("]}})"},
                                                {"HIERARCHY\nROOT ", "\n{\nOFFSET 0 0 0\n"},
                                                {std::string(100'000, '1'), std::string(9000, '2')}}));
  CHECK((decode_text(before + bytes + after) == before + name + after));
}

TEST_CASE("Shift-JIS is told by its names") {
  const std::string file = "HIERARCHY\nROOT \x83\x5A\x83\x93\x83\x5E\x81\x5B\n{\nJOINT \x8F\xE3\x94\xBC\x90\x67\n";
  std::string joints;
  std::string expected;
  for (int n = 0; n < 10; ++n) {
    joints += "JOINT \x8D\xB6\x82\xD0\x82\xB4\n{\nOFFSET 0 1 0\n";
    expected += "JOINT 左ひざ\n{\nOFFSET 0 1 0\n";
  }
  CHECK(decode_text(file + joints) == "HIERARCHY\nROOT センター\n{\nJOINT 上半身\n" + expected);
}

TEST_CASE("UTF-16 is whole across the pieces in which it is converted") {
  std::string bytes = "\xFF\xFE";
  std::string expected;
  for (int n = 0; n < 5000; ++n) {
    bytes += "\x3D\xD8\x83\xDC";
    expected += "\U0001F483";
  }
  CHECK((decode_text(bytes) == expected));
}

TEST_CASE("text that is never guessed at changes only for a byte order mark") {
  using namespace std::string_literals;
  std::string storage;
  CHECK(decode_marked_text("caf\xE9", storage) == "caf\xE9");
  CHECK(decode_marked_text("a\0b\0"s, storage) == "a\0b\0"s);
  CHECK(decode_marked_text("\xFF\xFE\xE9\0"s, storage) == "é");
  CHECK(decode_marked_text("\xEF\xBB\xBFx", storage) == "x");
}

}  // namespace
}  // namespace mocapd::testing
