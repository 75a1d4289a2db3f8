#include "interpolate.hpp"

#include <cmath>

#include "rotation.hpp"

namespace mocapd::client {
namespace {

/// One joint's values in two frames, and where to put those that lie `share` of the way between.
struct JointBlend {
  std::span<const float> from, to;
  std::span<float> out;
  double share = 0;
};

/// Into (-180, 180].
float wrapped(double degrees) {
  const auto angle = static_cast<float>(std::remainder(degrees, 360));
  return angle == -180 ? 180 : angle;
}

void blend_quaternion(const JointBlend& joint) {
  const auto read = [](std::span<const float> values) { return Rotation{values[3], values[4], values[5], values[6]}; };
  const Rotation rotation = slerp(read(joint.from), read(joint.to), joint.share);
  for (std::size_t i = 0; i < rotation.size(); ++i) joint.out[3 + i] = static_cast<float>(rotation[i]);
}

void blend_angles(const JointBlend& joint, std::span<const Angle> angles) {
  const bool turns_freely = angles.size() == 3 && angles[0].axis != angles[1].axis &&
                            angles[1].axis != angles[2].axis && angles[0].axis != angles[2].axis;
  if (turns_freely) {
    const Rotation rotation = slerp(from_angles(angles, joint.from), from_angles(angles, joint.to), joint.share);
    const Vector degrees = to_angles(rotation, angles);
    for (std::size_t i = 0; i < degrees.size(); ++i) joint.out[angles[i].value] = wrapped(degrees[i]);
    return;
  }
  // These channels cannot express every rotation, so each angle goes its own shorter way.
  for (const Angle& angle : angles) {
    const double from = joint.from[angle.value];
    joint.out[angle.value] = wrapped(from + joint.share * std::remainder(joint.to[angle.value] - from, 360));
  }
}

}  // namespace

Frame interpolate(const Frame& earlier, const Frame& later, Nanoseconds time) {
  const bool is_unbroken =
      earlier.description == later.description && earlier.jump_count == later.jump_count && !later.jump;
  if (!is_unbroken || time <= earlier.time || time >= later.time) return earlier;
  const double share = std::chrono::duration<double>(time - earlier.time) / (later.time - earlier.time);

  // The origin may have moved between them, so this measures the later frame from the earlier one's.
  Frame pose = later;
  pose.origin = {later.origin.x - earlier.origin.x, later.origin.y - earlier.origin.y,
                 later.origin.z - earlier.origin.z};
  const std::vector<double> goal = pose.values_with_origin();

  pose = earlier;
  pose.time = time;
  pose.jump = false;
  if (later.pass == earlier.pass && later.playhead > earlier.playhead) {
    pose.playhead = std::lerp(earlier.playhead, later.playhead, share);
  }
  if (earlier.show_time && later.show_time && *later.show_time > *earlier.show_time) {
    pose.show_time = std::lerp(*earlier.show_time, *later.show_time, share);
  }
  for (std::size_t i = 0; i < goal.size(); ++i) {
    pose.values[i] = static_cast<float>(pose.values[i] + share * (goal[i] - pose.values[i]));
  }
  for (std::size_t i = 0; i < pose.curves.size(); ++i) {
    pose.curves[i] = static_cast<float>(std::lerp(double{earlier.curves[i]}, double{later.curves[i]}, share));
  }

  const Description& rig = *earlier.description;
  for (std::size_t index = 0; index < rig.joints.size(); ++index) {
    const auto out = std::span(pose.values).subspan(rig.joints[index].first_value, rig.joints[index].value_count);
    const JointBlend joint{earlier.joint_values(index), later.joint_values(index), out, share};
    if (rig.format == Format::Local || rig.format == Format::World) {
      blend_quaternion(joint);
    } else {
      blend_angles(joint, angles_of(rig, index));
    }
  }
  return pose;
}

}  // namespace mocapd::client
