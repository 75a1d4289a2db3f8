#pragma once

// A playlist as people write it. docs/stage.md gives the meaning of each field.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "motion/seconds.hpp"
#include "timeline/marks/mark.hpp"

namespace mocapd {

struct Capture;

using ItemId = std::uint64_t;

inline constexpr std::size_t kMostItems = 10'000;
inline constexpr std::size_t kMostPlays = 100'000;  ///< Items times their repeats.

enum class Align { Continue, Position, None };

struct Blend {
  enum class Kind { Offset, Crossfade, Cut };

  static constexpr Seconds kUsualSeconds = 0.3_s;
  static constexpr Seconds kShortestSeconds = 1e-4_s;

  Kind kind = Kind::Offset;
  std::optional<Seconds> seconds;  ///< On each side of the seam. Without it, the seam chooses.

  bool is_cut() const { return kind == Kind::Cut || seconds.value_or(kUsualSeconds) < kShortestSeconds; }
  bool operator==(const Blend&) const = default;
};

struct Item {
  ItemId id = 0;
  std::string clip;
  std::string label;
  std::optional<Seconds> in;  ///< The time in the clip's file.
  std::optional<Seconds> out;
  double speed = 1;
  std::uint32_t repeat = 1;
  Seconds hold{};
  bool mirror = false;
  Align align = Align::Continue;
  double turn = 0;  ///< Degrees.
  Blend blend;
  Seconds snap{};
  bool until_next = false;  ///< It loops until it is told to go on, and `repeat` is 1.
  Mark mark;                ///< With one, it walks there, and `clip` is the cycle that it does so with, or empty.

  /// The version of `clip` that it plays, once it has been compiled. The library may since have another, or none.
  std::shared_ptr<const Capture> capture;

  bool is_mark() const { return mark.to.has_value(); }
  bool operator==(const Item&) const = default;
};

struct Playlist {
  std::vector<Item> items;
  bool loop = false;
  bool in_place = false;
  std::optional<double> within;  ///< Metres.

  bool operator==(const Playlist&) const = default;
};

inline bool differ_only_in_ids(const Playlist& a, const Playlist& b) {
  const auto is_alike = [](Item item, const Item& other) {
    item.id = other.id;
    return item == other;
  };
  return a.loop == b.loop && a.in_place == b.in_place && a.within == b.within &&
         std::ranges::equal(a.items, b.items, is_alike);
}

}  // namespace mocapd
