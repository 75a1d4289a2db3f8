#include "control/line_reader.hpp"

#include <vector>

#include "tests/support/catch.hpp"

namespace mocapd {
namespace {

TEST_CASE("lines come out the same however their bytes arrive, and a long one is reported once") {
  const std::string_view input = "one\n\n12345678\n123456789\nfar, far too long a line\ntwo\nunfinished";
  const auto piece = GENERATE(as<std::size_t>(), 1, 2, 7, 100);
  LineReader reader(8);
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < input.size() - 5; at += piece) {
    reader.append(input.substr(0, input.size() - 5).substr(at, piece));
    while (const auto line = reader.next()) lines.push_back(line->too_long ? "!" : line->text);
    CHECK(reader.unread().size() <= 8);
  }
  CHECK(lines == std::vector<std::string>{"one", "", "12345678", "!", "!", "two"});
}

}  // namespace
}  // namespace mocapd
