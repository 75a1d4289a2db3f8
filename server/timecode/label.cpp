#include "timecode/label.hpp"

#include <algorithm>
#include <cassert>
#include <cstdint>

#include <fmt/format.h>

#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr int kDroppedAMinute = 2;

/// How many frames come before `label` since midnight.
std::int64_t count_frames(const TimecodeLabel& label, int labels_a_second, bool drops_frames) {
  const std::int64_t minutes = 60 * std::int64_t{label.hours} + label.minutes;
  const std::int64_t dropped = drops_frames ? kDroppedAMinute * (minutes - minutes / 10) : 0;
  return (60 * minutes + label.seconds) * labels_a_second + label.frames - dropped;
}

std::int64_t frames_a_day(int labels_a_second, bool drops_frames) {
  return count_frames({.hours = 24}, labels_a_second, drops_frames);
}

/// How many labels drop frame has skipped before a frame.
std::int64_t count_dropped(std::int64_t frame) {
  constexpr std::int64_t kShortMinute = 60 * 30 - kDroppedAMinute;
  constexpr std::int64_t kTenMinutes = 10 * kShortMinute + kDroppedAMinute;
  const std::int64_t short_minutes = std::max<std::int64_t>(frame % kTenMinutes - kDroppedAMinute, 0) / kShortMinute;
  return kDroppedAMinute * (9 * (frame / kTenMinutes) + short_minutes);
}

}  // namespace

std::optional<TimecodeLabel> parse_label(std::string_view text) {
  if (text.size() == 10) return parse_label("0" + std::string(text));  // The hours have one digit.
  if (text.size() != 11 || text[2] != ':' || text[5] != ':' || (text[8] != ':' && text[8] != ';')) return std::nullopt;
  if (std::ranges::count_if(text, is_digit) != 8) return std::nullopt;
  const auto number = [&](std::size_t at) { return 10 * (text[at] - '0') + (text[at + 1] - '0'); };
  return TimecodeLabel{number(0), number(3), number(6), number(9), text[8] == ';'};
}

std::string to_string(const TimecodeLabel& label) {
  return fmt::format("{:02}:{:02}:{:02}{}{:02}", label.hours, label.minutes, label.seconds,
                     label.is_drop_frame ? ';' : ':', label.frames);
}

int TimecodeFormat::labels_a_second() const { return static_cast<int>(std::lround(rate)); }

Seconds TimecodeFormat::frame() const { return (rate == labels_a_second() ? 1_s : 1.001_s) / labels_a_second(); }

Seconds TimecodeFormat::day(bool drops_frames) const {
  return frame() * static_cast<double>(frames_a_day(labels_a_second(), drops_frames));
}

bool TimecodeFormat::has(const TimecodeLabel& label) const {
  if (label.hours >= 24 || label.minutes >= 60 || label.seconds >= 60 || label.frames >= labels_a_second()) {
    return false;
  }
  const bool is_skipped = label.minutes % 10 != 0 && label.seconds == 0 && label.frames < kDroppedAMinute;
  return !label.is_drop_frame || (labels_a_second() == 30 && !is_skipped);
}

Seconds TimecodeFormat::time_of(const TimecodeLabel& label) const {
  const int base = labels_a_second();
  const std::int64_t whole_day = frames_a_day(base, label.is_drop_frame);
  std::int64_t frames = count_frames(label, base, label.is_drop_frame) - count_frames(start, base, label.is_drop_frame);
  if (frames < -whole_day / 2) frames += whole_day;
  return frame() * static_cast<double>(frames);
}

TimecodeLabel TimecodeFormat::label_at(Seconds time) const {
  assert(time >= 0_s);
  constexpr double kRounding = 1e-6;  // Frames.
  const int base = labels_a_second();
  std::int64_t count = count_frames(start, base, is_drop_frame) + static_cast<std::int64_t>(time / frame() + kRounding);
  count %= frames_a_day(base, is_drop_frame);
  if (is_drop_frame) count += count_dropped(count);
  const auto seconds = static_cast<int>(count / base);
  return {seconds / 3600, seconds / 60 % 60, seconds % 60, static_cast<int>(count % base), is_drop_frame};
}

}  // namespace mocapd
