#include "motion/clip_space.hpp"

#include <algorithm>
#include <utility>

#include "motion/channels.hpp"
#include "support/text.hpp"

namespace mocapd {

std::optional<SignedAxis> SignedAxis::named(std::string_view name) {
  const bool negative = name.starts_with('-');
  if (negative || name.starts_with('+')) name.remove_prefix(1);
  if (name.size() != 1 || to_lower(name[0]) < 'x' || to_lower(name[0]) > 'z') return std::nullopt;
  return SignedAxis{to_lower(name[0]) - 'x', negative};
}

std::string SignedAxis::name() const { return std::string(negative ? "-" : "") + static_cast<char>('x' + axis); }

Vec3 SignedAxis::vector() const {
  Vec3 unit(0);
  unit[axis] = negative ? -1 : 1;
  return unit;
}

void scale_lengths(Skeleton& skeleton, float factor) {
  skeleton.skin.scale *= factor;
  for (Joint& joint : skeleton.joints) {
    joint.offset *= factor;
    if (joint.end_site) *joint.end_site *= factor;
  }
}

void scale_lengths(Clip& clip, float factor) {
  scale_lengths(clip.skeleton, factor);
  clip.tracks.take_offsets(clip.skeleton);
  clip.tracks.change_positions([&](JointIndex, const Vec3& position) { return position * factor; });
}

void shift_figure(Clip& clip, const Vec3& shift) {
  for (Joint& joint : clip.skeleton.joints) {
    if (joint.parent == kNoJoint) joint.offset += shift;
  }
  clip.tracks.take_offsets(clip.skeleton);
  clip.tracks.change_positions([&](JointIndex joint, const Vec3& position) {
    return clip.skeleton[joint].parent == kNoJoint ? position + shift : position;
  });
}

AxisChange::AxisChange(SignedAxis from, SignedAxis to, bool with_joints)
    : is_none_(from == to), with_joints_(with_joints), turn_(glm::mat3_cast(swing(from.vector(), to.vector()))) {
  for (int axis = 0; axis < 3; ++axis) turn_[axis] = glm::round(turn_[axis]);
}

void AxisChange::apply(Skeleton& skeleton) const {
  if (is_none_) return;
  if (with_joints_) skeleton.skin.turn = glm::quat_cast(turn_) * skeleton.skin.turn;
  for (Joint& joint : skeleton.joints) {
    if (!with_joints_ && joint.parent != kNoJoint) continue;
    joint.offset = turn_ * joint.offset;
    if (joint.is_translated()) gain_channels(joint, kPositionChannels);
    if (!with_joints_) {
      gain_channels(joint, kRotationChannels);
      continue;
    }
    if (joint.end_site) joint.end_site = turn_ * *joint.end_site;
    for (Channel& channel : joint.channels) {
      const Vec3 turned = glm::abs(turn_[axis_of(channel)]);
      if (is_rotation(channel)) channel = rotation_channel(static_cast<int>(turned.y + 2 * turned.z));
    }
  }
}

void AxisChange::apply(const Skeleton& skeleton, Pose& pose) const {
  if (is_none_) return;
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    const auto [position, rotation] = pose[joint];
    if (with_joints_) {
      pose.set(joint, {turn_ * position, Quat(rotation.w, turn_ * vector_part(rotation))});
    } else if (skeleton[joint].parent == kNoJoint) {
      pose.set(joint, {turn_ * position, glm::quat_cast(turn_) * rotation});
    }
  }
}

void AxisChange::apply_to_scales(std::span<Vec3> scales) const {
  if (is_none_ || !with_joints_) return;
  const glm::mat3 exchange(glm::abs(turn_[0]), glm::abs(turn_[1]), glm::abs(turn_[2]));
  for (Vec3& scale : scales) scale = exchange * scale;
}

void AxisChange::apply(Clip& clip) const {
  if (is_none_) return;
  Skeleton skeleton = clip.skeleton;
  apply(skeleton);
  Clip turned =
      map_poses(clip, std::move(skeleton), [&](const Pose& from, Pose& to) { apply(clip.skeleton, to = from); });
  turned.scales = std::move(clip.scales);
  apply_to_scales(turned.scales);
  clip = std::move(turned);
}

void add_offsets_to_positions(Clip& clip) {
  clip.tracks.change_positions([&](JointIndex index, Vec3 position) {
    for (const Channel channel : clip.skeleton[index].channels) {
      if (!is_rotation(channel)) position[axis_of(channel)] += clip.skeleton[index].offset[axis_of(channel)];
    }
    return position;
  });
}

void take_offsets_from_positions(Clip& clip) {
  const std::vector<std::size_t> frames = clip.spread_frames(32);
  for (const JointIndex index : clip.tracks.translated()) {
    Joint& joint = clip.skeleton[index];
    if (joint.parent == kNoJoint || joint.offset != Vec3(0)) continue;
    // Hips that travel under a fixed root are no bone.
    const Vec3 first = clip.tracks.sample(0, index).position;
    const auto keeps_length = [&](std::size_t frame) {
      return glm::distance(clip.tracks.sample(static_cast<double>(frame), index).position, first) <=
             0.25F * glm::length(first);
    };
    if (std::ranges::all_of(frames, keeps_length)) joint.offset = first;
  }
  clip.tracks.take_offsets(clip.skeleton);
}

}  // namespace mocapd
