#include "steering/gait/feature_index.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace mocapd {
namespace {

constexpr std::size_t kMostInALeaf = 16;

/// Four features, in one of the vector registers that every 64-bit processor has.
using FeatureLanes = float __attribute__((vector_size(16)));

FeatureLanes lanes_at(const Features& features, std::size_t first) {
  FeatureLanes lanes;
  std::memcpy(&lanes, &features[first], sizeof lanes);
  return lanes;
}

/// `gap_at` gives the four differences from an index on.
template <class Gaps>
float sum_of_squares(Gaps gap_at) {
  FeatureLanes sum{};
  for (std::size_t first = 0; first < std::tuple_size_v<Features>; first += 4) {
    const FeatureLanes gap = gap_at(first);
    sum += gap * gap;
  }
  return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

float squared_distance_to_box(const Features& point, const Features& least, const Features& most) {
  return sum_of_squares([&](std::size_t first) {
    const FeatureLanes value = lanes_at(point, first);
    const FeatureLanes low = lanes_at(least, first);
    const FeatureLanes high = lanes_at(most, first);
    const FeatureLanes raised = value > low ? value : low;
    return value - (raised < high ? raised : high);
  });
}

/// The feature that varies most.
std::size_t widest_feature(std::span<const FeatureIndex::Entry> entries) {
  Features sums{};
  Features squares{};
  for (const FeatureIndex::Entry& entry : entries) {
    for (std::size_t n = 0; n < sums.size(); ++n) {
      sums[n] += entry.features[n];
      squares[n] += entry.features[n] * entry.features[n];
    }
  }
  for (std::size_t n = 0; n < sums.size(); ++n) squares[n] -= sums[n] * sums[n] / static_cast<float>(entries.size());
  return static_cast<std::size_t>(std::ranges::max_element(squares) - squares.begin());
}

}  // namespace

float squared_distance(const Features& a, const Features& b) {
  return sum_of_squares([&](std::size_t first) { return lanes_at(a, first) - lanes_at(b, first); });
}

FeatureIndex::FeatureIndex(std::vector<Entry> entries) : entries_(std::move(entries)) {
  if (!entries_.empty()) build(0, 0, entries_.size());
}

void FeatureIndex::build(std::size_t box, std::size_t first, std::size_t end) {
  const std::span<Entry> entries = std::span(entries_).subspan(first, end - first);
  Box bounds{entries[0].features, entries[0].features};
  for (const Entry& entry : entries) {
    for (std::size_t n = 0; n < entry.features.size(); ++n) {
      bounds.least[n] = std::min(bounds.least[n], entry.features[n]);
      bounds.most[n] = std::max(bounds.most[n], entry.features[n]);
    }
  }
  boxes_.resize(std::max(boxes_.size(), box + 1));
  boxes_[box] = bounds;
  if (entries.size() <= kMostInALeaf) return;

  const std::size_t middle = (first + end) / 2;
  const auto key = [feature = widest_feature(entries)](const Entry& entry) { return entry.features[feature]; };
  std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(middle - first), {}, key);
  build(2 * box + 1, first, middle);
  build(2 * box + 2, middle, end);
}

FeatureIndex::Match FeatureIndex::nearest(const Features& query, float to_beat) const {
  Match best{.cost = to_beat};
  if (to_beat > 0) search(query, 0, 0, entries_.size(), best);
  return best;
}

void FeatureIndex::search(const Features& query, std::size_t box, std::size_t first, std::size_t end,
                          Match& best) const {
  if (end - first <= kMostInALeaf) {
    for (const Entry& entry : std::span(entries_).subspan(first, end - first)) {
      if (const float cost = squared_distance(query, entry.features); cost < best.cost) best = {entry.frame, cost};
    }
    return;
  }
  const std::array bounds = {first, (first + end) / 2, end};
  const auto distance_to = [&](const Box& half) { return squared_distance_to_box(query, half.least, half.most); };
  const std::array distances = {distance_to(boxes_[2 * box + 1]), distance_to(boxes_[2 * box + 2])};
  const std::size_t nearer = distances[1] < distances[0] ? 1 : 0;
  for (const std::size_t half : {nearer, 1 - nearer}) {
    if (distances[half] < best.cost) search(query, 2 * box + 1 + half, bounds[half], bounds[half + 1], best);
  }
}

}  // namespace mocapd
