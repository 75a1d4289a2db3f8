#include "formats/text/frame_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "formats/limits.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

/// Whole rates come first: 0.0417 is 24 Hz, though it is nearer to 23.976.
// clang-format off
constexpr auto kStandardRates = std::to_array<double>({
    6, 12, 15, 18, 24, 30, 36, 45, 48, 60, 70, 72, 75, 90, 96, 120, 144, 150, 180, 240, 300, 360, 480, 960,
    24000.0 / 1001, 30000.0 / 1001, 60000.0 / 1001, 120000.0 / 1001});
// clang-format on

/// Whether `written` is `exact` cut to three or more significant digits by `shorten`.
template <class Shorten>
bool is_shortened(double written, double exact, Shorten shorten) {
  double scale = std::pow(10, 2 - std::floor(std::log10(exact)));
  for (int digits = 3; digits <= 8; ++digits, scale *= 10) {
    if (std::abs(shorten(exact * scale) / scale - written) < 1e-12 * exact) return true;
  }
  return false;
}

/// Replaces each run of NaN in a column with a line between its neighbours.
void bridge_column(std::vector<float>& values, std::size_t width, std::size_t column, bool is_angle) {
  const std::size_t rows = values.size() / width;
  const auto cell = [&](std::size_t row) -> float& { return values[row * width + column]; };
  for (std::size_t first = 0; first < rows; ++first) {
    if (!std::isnan(cell(first))) continue;
    std::size_t end = first;
    while (end < rows && std::isnan(cell(end))) ++end;
    const float next = end < rows ? cell(end) : 0;
    const float before = first > 0 ? cell(first - 1) : next;
    const float change = end < rows ? next - before : 0;
    const float step = (is_angle ? std::remainder(change, 360.0F) : change) / static_cast<float>(end - first + 1);
    for (std::size_t row = first; row < end; ++row) cell(row) = before + step * static_cast<float>(row - first + 1);
    first = end;
  }
}

void bridge_gaps(Scanner& scanner, std::vector<float>& values, const std::vector<bool>& is_angle) {
  const auto count = std::ranges::count_if(values, [](float value) { return std::isnan(value); });
  if (count == 0) return;  // They were all in rows that are left out.
  scanner.warn(*scanner.first_nan(),
               fmt::format("a value that is not a number is bridged from its neighbours ({} in all)", count));
  for (std::size_t column = 0; column < is_angle.size(); ++column) {
    bridge_column(values, is_angle.size(), column, is_angle[column]);
  }
}

/// Sorts lines of numbers into rows.
class RowReader {
 public:
  RowReader(Scanner& scanner, std::size_t width) : scanner_(scanner), width_(width) {}

  void read_line(std::vector<float>& values) {
    const std::size_t start = scanner_.offset();
    const std::size_t before = values.size();
    const std::size_t pending = before % width_;
    scanner_.append_line_of_numbers(values, width_);
    const std::size_t count = values.size() - before;
    if (pending == 0) {
      row_start_ = start;
      first_line_count_ = count;
      wrapped_ = false;
    } else if (pending + count <= width_) {
      wrapped_ = true;
      if (pending + count == width_ && !first_wrap_) first_wrap_ = {row_start_, first_line_count_};
    } else {
      // Where whole lines are rows, the next one is in step again. Where rows are wrapped, nothing says where it is.
      if (count != width_) fail_short(row_start_, first_wrap_ ? pending : first_line_count_);
      leave_out(values, before - pending, pending);
      row_start_ = start;
    }
  }

  void finish(std::vector<float>& values, const FrameHeader& header) {
    if (const std::size_t pending = values.size() % width_; pending > 0) {
      if (values.size() < width_) fail_short(row_start_, pending);
      leave_out(values, values.size() - pending, pending);
    }
    // Rows that are all too short can add up to whole ones by chance. Only the count tells them from wrapped rows.
    const std::size_t rows = values.size() / width_;
    if (first_wrap_ && rows + left_out_ < header.frames && rows <= header.frames / 2) {
      fail_short(first_wrap_->first, first_wrap_->second);
    }
  }

 private:
  [[noreturn]] void fail_short(std::size_t offset, std::size_t count) const {
    scanner_.fail(offset,
                  fmt::format("expected a row of {} numbers, one for each channel, but found {}", width_, count));
  }

  void leave_out(std::vector<float>& values, std::size_t first, std::size_t count) {
    scanner_.warn(row_start_, fmt::format("this row is left out: it has {} numbers and not {}",
                                          wrapped_ ? first_line_count_ : count, width_));
    const auto from = values.begin() + static_cast<std::ptrdiff_t>(first);
    values.erase(from, from + static_cast<std::ptrdiff_t>(count));
    ++left_out_;
  }

  Scanner& scanner_;
  std::size_t width_;
  std::size_t row_start_ = 0;
  std::size_t first_line_count_ = 0;  ///< Of the row being read.
  bool wrapped_ = false;
  std::size_t left_out_ = 0;
  std::optional<std::pair<std::size_t, std::size_t>> first_wrap_;  ///< Where, and the numbers on that line.
};

}  // namespace

double rate_from_frame_time(double seconds) {
  const double rate = 1 / seconds;
  if (std::abs(rate - std::round(rate)) < 2e-7 * rate) return std::round(rate);
  for (const double standard : kStandardRates) {
    if (std::abs(rate / standard - 1) < 2e-7 ||
        is_shortened(seconds, 1 / standard, [](double x) { return std::round(x); })) {
      return standard;
    }
  }
  for (const double standard : kStandardRates) {
    if (is_shortened(seconds, 1 / standard, [](double x) { return std::floor(x); })) return standard;
  }
  return rate;
}

FrameHeader read_frame_header(Scanner& scanner, std::size_t joints) {
  FrameHeader header;
  scanner.skip_space();
  header.offset = scanner.offset();
  if (!scanner.accept_label("Frames")) scanner.fail_expecting("\"Frames:\"");
  header.frames = scanner.count("the number of frames", limits::most_frames(joints));

  // BVA's own description spells it "Frames Time".
  const bool two_words = scanner.accept("Frame") || scanner.accept("Frames");
  if (!scanner.accept_label(two_words ? "Time" : "FrameTime")) scanner.fail_expecting("\"Frame Time:\"");
  scanner.skip_space();
  const std::size_t start = scanner.offset();
  const double seconds = scanner.number("the seconds between frames");
  if (seconds == 0 && header.frames <= 1) return header;  // Poses are often saved so.
  if (seconds < limits::kShortestFrameTime || seconds > limits::kLongestFrameTime) {
    scanner.fail(start, fmt::format("expected a frame time from {:g} to {:g} seconds, but found {:g}",
                                    limits::kShortestFrameTime, limits::kLongestFrameTime, seconds));
  }
  header.rate = rate_from_frame_time(seconds);
  return header;
}

std::vector<float> read_rows(Scanner& scanner, const FrameHeader& header, const std::vector<bool>& is_angle,
                             std::size_t joints, std::string_view until) {
  const std::size_t width = is_angle.size();
  const std::size_t most_values = limits::most_frames(joints) * width;
  std::vector<float> values;
  values.reserve(std::min(header.frames * width, scanner.bytes_left() / 2 + 1));  // A number takes two bytes or more.

  RowReader reader(scanner, width);
  scanner.forget_nan();
  while (scanner.skip_space()) {
    const std::size_t start = scanner.offset();
    if (!until.empty() && scanner.accept(until)) {
      scanner.move_to(start);
      break;
    }
    reader.read_line(values);
    if (values.size() > most_values) {
      scanner.fail(start, fmt::format("there are more frames than the limit of {}", limits::most_frames(joints)));
    }
  }
  reader.finish(values, header);

  const std::size_t rows = values.size() / width;
  if (rows == 0 && header.frames > 0) {
    scanner.fail_expecting(fmt::format("the first of {} rows of numbers", header.frames));
  }
  if (rows < header.frames) scanner.note_cut_short();
  if (rows != header.frames) {
    scanner.warn(header.offset,
                 fmt::format("the file claims {} frames but has {} whole rows, which are used", header.frames, rows));
  }
  if (scanner.first_nan()) bridge_gaps(scanner, values, is_angle);
  return values;
}

std::string JointNamer::name(Scanner& scanner, std::string_view written, std::size_t offset) {
  if (taken_.size() == limits::kJoints) {
    scanner.fail(offset, fmt::format("there are more joints than the limit of {}", limits::kJoints));
  }
  std::string base(trim(written));
  if (base.size() > limits::kNameBytes) {
    scanner.fail(offset,
                 fmt::format("expected a name of up to {} bytes, but found {}", limits::kNameBytes, in_quotes(base)));
  }
  const bool is_nameless = base.empty();
  if (is_nameless) base = "Joint";
  std::string name = base;
  for (int copy = 2; !taken_.insert(name).second; ++copy) {
    const std::string suffix = fmt::format("_{}", copy);
    name = std::string(cut_to(base, limits::kNameBytes - suffix.size())) + suffix;
  }
  if (is_nameless) {
    scanner.warn(offset, fmt::format("this joint has no name, so it is called {}", in_quotes(name)));
  } else if (name != base) {
    scanner.warn(offset,
                 fmt::format("the name {} is taken, so this joint is called {}", in_quotes(base), in_quotes(name)));
  }
  return name;
}

}  // namespace mocapd
