#pragma once

#include <random>
#include <string_view>

#include "steering/walk/route.hpp"
#include "timeline/playlist.hpp"

namespace mocapd {

inline constexpr std::size_t kMostIdles = 64;

/// A rectangle on the ground.
struct Area {
  GroundPoint least{0};
  GroundPoint most{0};

  GroundPoint centre() const { return (least + most) / 2.0; }
  GroundPoint nearest_to(const GroundPoint& point) const { return glm::clamp(point, least, most); }
  /// A negative margin shrinks it, though to no less than its centre.
  Area grown_by(double margin) const { return {glm::min(least - margin, centre()), glm::max(most + margin, centre())}; }
  bool meets(const Area& other) const {
    return least.x <= other.most.x && other.least.x <= most.x && least.y <= other.most.y && other.least.y <= most.y;
  }

  bool operator==(const Area&) const = default;
};

/// As people write it. docs/steering.md gives the meaning of each field.
struct WanderSettings {
  Area area;
  double avoid = 0.5;  ///< Metres.
  std::uint64_t seed = 0;
  std::optional<double> pace;  ///< Metres a second.
  std::vector<Item> idles;

  bool operator==(const WanderSettings&) const = default;
};

/// Random choices that are the same on every machine.
class Dice {
 public:
  /// Each name has choices of its own, for any seed.
  Dice(std::uint64_t seed, std::string_view name);

  std::uint64_t roll() { return engine_(); }
  double between(double least, double most) {
    return std::lerp(least, most, static_cast<double>(roll() >> 11U) * 0x1p-53);
  }
  GroundPoint point_in(const Area& area) {
    return {between(area.least.x, area.most.x), between(area.least.y, area.most.y)};
  }

 private:
  std::mt19937_64 engine_;
};

/// How one character wanders. It is immutable.
struct Wander {
  WanderSettings settings;
  std::string name;  ///< Of the character.
  std::vector<std::shared_ptr<const GaitClip>> idles;

  Dice dice() const { return {settings.seed, name}; }
};

/// One thing that a wanderer does. With neither a mark nor an idle, it stops.
struct Errand {
  Seconds start{};  ///< On the wanderer's own clock.
  Waypoint from;
  Mark mark;
  std::optional<Idle> idle;

  Route route(const Gait& gait) const;
  /// It takes over from `before`.
  Walk walk(const Gait& gait, const Walk& before) const;
};

/// Where a new wanderer can stand in its area, clear of those `taken`, and which way it faces.
/// Throws InputError, with the path `area`, if there is no room.
Placement find_room(const WanderSettings& settings, std::string_view name, std::span<const GroundPoint> taken);

}  // namespace mocapd
