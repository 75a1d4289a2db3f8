// The token files and JSON files that mocapctl reads.

#include <filesystem>
#include <fstream>
#include <random>

#include "client/cpp/mocapctl/base64.hpp"
#include "client/cpp/mocapctl/token.hpp"
#include "mocapctl_harness.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::ctl {
namespace {

using namespace std::string_literals;

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& bytes) { std::ofstream(path_, std::ios::binary) << bytes; }
  ~TemporaryFile() { std::remove(path()); }
  const char* path() const { return path_.c_str(); }

 private:
  std::string path_ =
      (std::filesystem::temp_directory_path() / ("mocapctl-" + std::to_string(std::random_device{}()))).string();
};

}  // namespace

TEST_CASE("A layer can come from a file") {
  const auto params_from = [](const char* text) {
    const Invocation invocation = parse({"layer", "set", "talk", "--file", "f", "--mask", "arms"});
    return client::to_text(request_for(invocation, [&](const std::string&) { return text; }).params);
  };
  CHECK(params_from(R"([{"clip": "a"}])") == R"({"layer":"talk","items":[{"clip":"a"}],"mask":"arms"})");
  CHECK(params_from(R"({"character": "bo", "revision": 4, "loop": true, "in_place": false, "items": [{"id": 1}]})") ==
        R"({"layer":"talk","items":[{"id":1}],"loop":true,"mask":"arms"})");
  CHECK(params_from(R"({"name": "old", "clip": "a", "mask": "head", "wieght": 1})") ==
        R"({"layer":"talk","clip":"a","mask":"arms","wieght":1})");
}

TEST_CASE("A playlist can come from a file") {
  const TemporaryFile printed(R"({"character":"ada","revision":4,"loop":false,"duration":2,"items":[{"id":1}]})");
  CHECK(call_for({"playlist", "set", "--file", printed.path(), "--character", "bo", "--loop"}) ==
        R"(playlist.set {"character":"bo","loop":true,"items":[{"id":1}]})");

  const TemporaryFile items(R"([{"clip":"walk"}])");
  CHECK(call_for({"playlist", "set", "--file", items.path()}) == R"(playlist.set {"items":[{"clip":"walk"}]})");

  const TemporaryFile sequence("# café\r\nplay 1");
  CHECK(call_for({"playlist", "set", "walk", "--sequence", sequence.path()}) ==
        R"(playlist.set {"clip":"walk","sequence_text":"# café\r\nplay 1"})");
  CHECK_THROWS_WITH(call_for({"playlist", "set", "--file", sequence.path()}),
                    mentions(sequence.path()) && mentions("line 1"));
}

TEST_CASE("Base64 gives the examples of RFC 4648") {
  CHECK(to_base64("").empty());
  CHECK(to_base64("f") == "Zg==");
  CHECK(to_base64("fo") == "Zm8=");
  CHECK(to_base64("foo") == "Zm9v");
  CHECK(to_base64("foob") == "Zm9vYg==");
  CHECK(to_base64("\x14\xFB\x9C\x03\xD9\x7E") == "FPucA9l+");
}

TEST_CASE("A token file is UTF-8, or UTF-16 with a mark") {
  const TemporaryFile file(GENERATE("p €😀"s, " \t\r\np €😀\r\n"s, "\xEF\xBB\xBF p €😀\n"s,
                                    "\xFF\xFEp\0 \0\xAC\x20\x3D\xD8\x00\xDE\r\0\n\0"s,
                                    "\xFE\xFF\0\t\0p\0 \x20\xAC\xD8\x3D\xDE\x00"s));
  CHECK(find_token(file.path(), "") == "p €😀");
}

TEST_CASE("Any other token file is refused by name") {
  const TemporaryFile file(GENERATE("caf\xE9"s,                // Windows-1252.
                                    "p\0l\0"s,                 // UTF-16 with no mark.
                                    "p\0l"s,                   // A NUL within the token.
                                    "\xEF\xBB\xBFp\xE9"s,      // The mark of UTF-8 on something else.
                                    "\xFF\xFEp\0l"s,           // Half of a unit.
                                    "\xFE\xFF\0p\xD8\x3D"s,    // Half of a pair.
                                    "\xFE\xFF\xDE\x00\0p"s,    // The other half.
                                    "\xFF\xFE\0\0p\0\0\0"s));  // UTF-32.
  CHECK_THROWS_WITH(find_token(file.path(), ""), mentions(file.path()) && mentions("save it as UTF-8"));
}

TEST_CASE("A token file with only a mark and white space holds no token") {
  const TemporaryFile file(GENERATE(""s, "\xEF\xBB\xBF\r\n"s, "\xFF\xFE \0"s));
  CHECK_THROWS_WITH(find_token(file.path(), ""), mentions("holds no token"));
}

TEST_CASE("A JSON file may have comments, which neither add to its depth nor hide it") {
  const auto cues_in = [](const std::string& text) {
    return request_for(parse({"show", "set", "cues.json"}), [&](const std::string&) { return text; }).params;
  };
  const std::string brackets(100, '[');
  CHECK(cues_in("// " + brackets + "\r[/*/" + brackets + R"(*/ {"name": "a//b"}] // The end.)") ==
        Json::parse(R"({"cues": [{"name": "a//b"}]})"));
  for (const char* start : {"// 6\" to the left\n", R"(/* " */)", R"(["/*",)"}) {
    CHECK_THROWS_WITH(cues_in(start + brackets), mentions("cues.json: nested more than 64 deep"));
  }
}

}  // namespace mocapd::ctl
