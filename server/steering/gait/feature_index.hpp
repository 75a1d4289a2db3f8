#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace mocapd {

/// What a moment of motion is compared by. Each number has been weighted, so likeness is plain distance.
using Features = std::array<float, 32>;

float squared_distance(const Features& a, const Features& b);

/// Finds the nearest of many moments, exactly, by a tree of boxes. It is immutable.
class FeatureIndex {
 public:
  struct Entry {
    alignas(16) Features features{};
    std::uint32_t frame = 0;
  };

  struct Match {
    std::optional<std::uint32_t> frame;
    float cost = std::numeric_limits<float>::infinity();  ///< The squared distance.
  };

  FeatureIndex() = default;
  explicit FeatureIndex(std::vector<Entry> entries);

  const std::vector<Entry>& entries() const { return entries_; }

  /// It has no frame unless one costs less than `to_beat`.
  Match nearest(const Features& query, float to_beat = std::numeric_limits<float>::infinity()) const;
  /// There must be entries. Even a query that is not a number gets one.
  std::uint32_t nearest_frame(const Features& query) const { return nearest(query).frame.value_or(entries_[0].frame); }

 private:
  /// Box n has the boxes 2n + 1 and 2n + 2 within it, each with half of its entries.
  struct Box {
    Features least{};
    Features most{};
  };

  void build(std::size_t box, std::size_t first, std::size_t end);
  void search(const Features& query, std::size_t box, std::size_t first, std::size_t end, Match& best) const;

  std::vector<Entry> entries_;
  std::vector<Box> boxes_;
};

}  // namespace mocapd
