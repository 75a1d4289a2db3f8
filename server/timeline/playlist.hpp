#pragma once

// A playlist as people write it. docs/stage.md gives the meaning of each field.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mocapd {

struct Capture;

using ItemId = std::uint64_t;

enum class Align { Continue, Position, None };

struct Blend {
  enum class Kind { Offset, Crossfade, Cut };

  static constexpr double kUsualSeconds = 0.3;
  static constexpr double kShortestSeconds = 1e-4;

  Kind kind = Kind::Offset;
  std::optional<double> seconds;  ///< On each side of the seam. Without it, the seam chooses.

  bool is_cut() const { return kind == Kind::Cut || seconds.value_or(kUsualSeconds) < kShortestSeconds; }
  bool operator==(const Blend&) const = default;
};

struct Item {
  ItemId id = 0;
  std::string clip;
  std::string label;
  std::optional<double> in;  ///< Seconds in the clip's file.
  std::optional<double> out;
  double speed = 1;
  std::uint32_t repeat = 1;
  double hold = 0;
  bool mirror = false;
  Align align = Align::Continue;
  double turn = 0;  ///< Degrees.
  Blend blend;
  double snap = 0;
  bool until_next = false;  ///< It loops until it is told to go on, and `repeat` is 1.

  /// The version of `clip` that it plays, once it has been compiled. The library may since have another, or none.
  std::shared_ptr<const Capture> capture;

  bool operator==(const Item&) const = default;
};

struct Playlist {
  std::vector<Item> items;
  bool loop = false;
  bool in_place = false;
  std::optional<double> within;  ///< Metres.

  bool operator==(const Playlist&) const = default;
};

}  // namespace mocapd
