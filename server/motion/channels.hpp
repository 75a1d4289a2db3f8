#pragma once

// Poses as BVH channels.

#include <span>
#include <vector>

#include "motion/euler.hpp"
#include "motion/pose.hpp"

namespace mocapd {

/// The joint's rotation axes in order, followed by any that it lacks.
RotationOrder rotation_order(const Joint& joint);

/// Adds what the joint lacks: positions before its own channels, and rotations after them.
/// Two rotations become three, since a pose between two of their frames needs the third.
void gain_channels(Joint& joint, std::span<const Channel> wanted);

inline constexpr std::array kPositionChannels = {Channel::Xposition, Channel::Yposition, Channel::Zposition};
inline constexpr std::array kRotationChannels = {Channel::Zrotation, Channel::Xrotation, Channel::Yrotation};

/// Degrees in (-180, 180].
float wrapped_degrees(double radians);

/// Turns local poses into rows of channel values: lengths as they are, angles in degrees.
class ChannelLayout {
 public:
  explicit ChannelLayout(const Skeleton& skeleton);

  std::size_t width() const { return width_; }

  /// Angles lie in (-180, 180]. Real-time safe.
  void wrapped_row(const Pose& pose, std::span<float> row) const;

  /// Angles continue smoothly from those in `row`, which holds the previous frame, or zeros at the start.
  void continued_row(const Pose& pose, std::span<double> row) const;

 private:
  struct Slots {
    RotationOrder order;
    std::size_t rotations = 0;              ///< How many of `order` are channels.
    std::array<std::size_t, 3> angle{};     ///< The column for each of those.
    std::array<std::size_t, 3> position{};  ///< The column for each axis, or kNoColumn.
  };
  static constexpr std::size_t kNoColumn = static_cast<std::size_t>(-1);

  template <class Value>
  static void write_position(const Slots& slots, const Vec3& position, std::span<Value> row);

  std::vector<Slots> joints_;
  std::size_t width_ = 0;
};

}  // namespace mocapd
