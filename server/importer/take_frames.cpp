#include "importer/take_frames.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace mocapd {
namespace {

constexpr double kUsualRate = 30;
constexpr double kLowestBakedRate = 10;
constexpr double kHighestBakedRate = 10'000;
constexpr std::size_t kFewestBakedKeys = 4;
constexpr double kSlackInFrames = 2e-3;
constexpr double kMostFrames = 20'000'000;

bool is_whole(double frames) { return std::abs(frames - std::round(frames)) <= kSlackInFrames; }

/// The rate of keys that are evenly spaced. Some may not be, since assimp adds keys where an angle wraps.
std::optional<double> baked_rate(const std::vector<double>& times) {
  if (times.size() < kFewestBakedKeys) return std::nullopt;
  std::vector<double> gaps;
  for (std::size_t key = 1; key < times.size(); ++key) gaps.push_back(times[key] - times[key - 1]);
  std::ranges::sort(gaps);
  const double usual = gaps[gaps.size() / 2];
  std::erase_if(gaps, [&](double gap) { return std::abs(gap - usual) > kSlackInFrames * usual; });
  double sum = 0;
  for (const double gap : gaps) sum += gap;
  const double rate = static_cast<double>(gaps.size()) / sum;
  if (4 * gaps.size() < 3 * (times.size() - 1) || rate < kLowestBakedRate || rate > kHighestBakedRate) {
    return std::nullopt;
  }
  return std::abs(rate - std::round(rate)) < 1e-4 * rate ? std::round(rate) : rate;
}

/// Some exporters state a rate that their keys do not have.
double rate_of(const std::vector<double>& times, std::optional<double> file_rate) {
  const std::optional<double> baked = baked_rate(times);
  if (!baked) return file_rate.value_or(kUsualRate);
  const bool is_on_frames = file_rate && std::abs(*file_rate / *baked / std::round(*file_rate / *baked) - 1) < 1e-4;
  return is_on_frames ? *file_rate : *baked;
}

/// The time of some frame: 0, unless more of the keys lie on a grid through the first one.
double phase_of(const std::vector<double>& times, double rate) {
  const auto keys_on = [&](double phase) {
    return std::ranges::count_if(times, [&](double time) { return is_whole((time - phase) * rate); });
  };
  return keys_on(times.front()) > keys_on(0) ? times.front() : 0;
}

}  // namespace

double TakeFrames::slack() const { return kSlackInFrames / rate; }

TakeFrames frames_of(const TakeKeys& keys, std::optional<double> file_rate) {
  const std::vector<const std::vector<double>*> all = keys.all_times();
  const std::vector<double>& densest = *std::ranges::max(all, {}, [](const auto* times) { return times->size(); });
  TimeSpan keyed{densest.front(), densest.back()};
  for (const std::vector<double>* times : all) {
    keyed = {std::min(keyed.start, times->front()), std::max(keyed.stop, times->back())};
  }

  // A span is often only the range of its program's time slider. Frames beyond the keys would make a cycle pause.
  TimeSpan span = keys.take->span.value_or(keyed);
  span = {std::clamp(keyed.start, span.start, span.stop), std::clamp(keyed.stop, span.start, span.stop)};
  const double rate = rate_of(densest, file_rate);
  const double phase = phase_of(densest, rate);
  const double first = std::round((span.start - phase) * rate);
  const double count = std::round((span.stop - phase) * rate) - first + 1;
  if (count > kMostFrames) {
    throw Refusal(fmt::format("the take \"{}\" has {:.0f} frames, and the limit is {:.0f}, so export a shorter range",
                              keys.take->name, count, kMostFrames));
  }
  return {phase + first / rate, rate, static_cast<std::size_t>(count)};
}

}  // namespace mocapd
