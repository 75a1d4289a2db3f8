#include "formats/resequence_reader.hpp"

#include <optional>

#include <fmt/core.h>

#include "formats/scanner.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostCuts = 1'000'000;

double read_time(Scanner& scanner, std::string_view keyword, std::size_t& offset) {
  scanner.skip_space();
  offset = scanner.offset();
  scanner.expect(keyword);
  scanner.accept("=");
  const double seconds = scanner.number(fmt::format("a time in seconds after \"{}\"", keyword));
  if (!scanner.accept("s") && !scanner.accept("sec")) scanner.accept("seconds");
  return seconds;
}

}  // namespace

std::vector<ResequenceCut> read_resequence(const Source& source) {
  Scanner scanner(source);
  scanner.skip_space();
  const std::size_t count_offset = scanner.offset();
  std::optional<std::size_t> count;
  if (scanner.accept("SequenceNum") || (scanner.accept("Sequence") && scanner.accept("Num"))) {
    scanner.accept("=");
    count = scanner.count("the number of cuts", kMostCuts);
  }

  std::vector<ResequenceCut> cuts;
  do {
    ResequenceCut& cut = cuts.emplace_back();
    cut.play = read_time(scanner, "play", cut.play_offset);
    cut.stop = read_time(scanner, "stop", cut.stop_offset);
  } while (scanner.skip_space());

  if (count && *count != cuts.size()) {
    scanner.fail(count_offset,
                 fmt::format("SequenceNum is {}, but the file has {} play and stop pairs", *count, cuts.size()));
  }
  return cuts;
}

}  // namespace mocapd
