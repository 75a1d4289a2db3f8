#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "motion/clip_space.hpp"
#include "motion/seconds.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// Where a clip's movement along the ground comes from.
enum class Travel { AsCaptured, FromFeet };
inline constexpr std::array<std::string_view, 2> kTravelNames = {"as_captured", "from_feet"};

/// What a user says of a clip. Whatever is left unset is detected.
struct ClipSettings {
  /// A frame in which the clip's skeleton stands in a T-pose.
  struct TPose {
    std::string clip;  ///< Empty for the clip itself.
    Seconds time{};

    bool operator==(const TPose&) const = default;
  };

  std::optional<double> metres_per_unit;
  std::optional<SignedAxis> up;
  std::optional<double> floor;  ///< Along the up axis, in the file's units.
  std::optional<double> rate;
  std::optional<bool> leading_t_pose;
  std::optional<bool> add_positions;
  std::optional<Travel> travel;
  BoneOverrides humanoid;
  std::optional<TPose> t_pose;
  std::string animation;  ///< Of a file that has several, the one that its own name means.
  std::string key;        ///< Under which `library.clips` has them, for messages.

  /// Takes whatever is unset from `other`, as a take's settings do from its file's.
  void fall_back_on(const ClipSettings& other);

  bool operator==(const ClipSettings&) const = default;
};

inline constexpr double kSmallestUnit = 1e-6;  ///< Metres.
inline constexpr double kLargestUnit = 1e3;
inline constexpr double kSlowestClipRate = 0.01;
inline constexpr double kFastestClipRate = 1e5;

// Both throw InputError.

/// Metres in a unit that is given by its name or as a number.
double parse_units(std::string_view text);
SignedAxis parse_axis(std::string_view text);

}  // namespace mocapd
