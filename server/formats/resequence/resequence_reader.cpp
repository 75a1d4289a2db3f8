#include "formats/resequence/resequence_reader.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "formats/text/scanner.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostCuts = 1'000'000;

bool is_seconds(std::string_view word) {
  const std::string unit = to_lower(word);
  return unit == "s" || unit == "sec" || unit == "secs" || unit == "second" || unit == "seconds";
}

/// Takes the letters that are next, if they are a word for seconds.
void skip_unit(Scanner& scanner) {
  const std::string_view word = scanner.peek();
  const std::string_view letters(word.begin(), std::ranges::find_if_not(word, is_letter));
  if (is_seconds(letters)) scanner.move_to(scanner.offset() + letters.size());
}

/// "play 4.5", or as people type it: "Play: 4,5s;".
double read_time(Scanner& scanner, std::string_view keyword, std::size_t& offset) {
  scanner.skip_space();
  offset = scanner.offset();
  if (!scanner.accept_label(keyword)) scanner.fail_expecting(in_quotes(keyword));

  const std::string_view word = scanner.peek();
  std::string_view digits = word.substr(0, std::min(word.find_first_of("sS;#"), word.find("//")));
  if (digits.ends_with(',')) digits.remove_suffix(1);
  const std::optional<double> seconds = parse_number(digits);
  if (!seconds || std::isnan(*seconds)) scanner.fail_expecting(fmt::format("a time in seconds after \"{}\"", keyword));
  scanner.move_to(scanner.offset() + digits.size());
  skip_unit(scanner);
  if (!scanner.accept(",")) scanner.accept(";");
  return *seconds;
}

}  // namespace

std::vector<ResequenceCut> read_resequence(const Source& source) {
  Scanner scanner(source);
  scanner.skip_space();
  const std::size_t count_offset = scanner.offset();
  std::optional<std::size_t> count;
  if (scanner.accept_label("SequenceNum") || (scanner.accept("Sequence") && scanner.accept_label("Num"))) {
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
