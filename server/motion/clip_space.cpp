#include "motion/clip_space.hpp"

#include <algorithm>
#include <utility>

#include "motion/channels.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// Replaces the skeleton and every pose, and keeps the rest.
void rewrite(Clip& clip, Skeleton skeleton, const std::function<void(const Pose& from, Pose& to)>& convert) {
  Clip rewritten = map_poses(clip, std::move(skeleton), convert);
  rewritten.scales = std::move(clip.scales);
  clip = std::move(rewritten);
}

/// A rotation by quarter turns, as a matrix of exact zeros and ones.
glm::mat3 quarter_turns(SignedAxis from, SignedAxis to) {
  const glm::mat3 turn = glm::mat3_cast(swing(from.vector(), to.vector()));
  return {glm::round(turn[0]), glm::round(turn[1]), glm::round(turn[2])};
}

}  // namespace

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

void scale_lengths(Clip& clip, float factor) {
  for (Joint& joint : clip.skeleton.joints) {
    joint.offset *= factor;
    if (joint.end_site) *joint.end_site *= factor;
  }
  clip.tracks.take_offsets(clip.skeleton);
  for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
    for (Vec3& position : clip.tracks.positions(frame)) position *= factor;
  }
}

void shift_figure(Clip& clip, const Vec3& shift) {
  for (Joint& joint : clip.skeleton.joints) {
    if (joint.parent == kNoJoint) joint.offset += shift;
  }
  clip.tracks.take_offsets(clip.skeleton);
  const std::span<const JointIndex> translated = clip.tracks.translated();
  for (std::size_t track = 0; track < translated.size(); ++track) {
    if (clip.skeleton[translated[track]].parent != kNoJoint) continue;
    for (std::size_t frame = 0; frame < clip.frames(); ++frame) clip.tracks.positions(frame)[track] += shift;
  }
}

void change_up_axis(Clip& clip, SignedAxis from, SignedAxis to, bool with_joints) {
  if (from == to) return;
  const glm::mat3 turn = quarter_turns(from, to);
  const auto turned_axis = [&](Channel channel) { return static_cast<int>(glm::dot(glm::abs(turn[axis_of(channel)]), Vec3(0, 1, 2))); };

  Skeleton skeleton = clip.skeleton;
  for (Joint& joint : skeleton.joints) {
    if (!with_joints && joint.parent != kNoJoint) continue;
    joint.offset = turn * joint.offset;
    if (joint.is_translated()) gain_channels(joint, kPositionChannels);
    if (!with_joints) {
      gain_channels(joint, kRotationChannels);
      continue;
    }
    if (joint.end_site) joint.end_site = turn * *joint.end_site;
    for (Channel& channel : joint.channels) {
      if (is_rotation(channel)) channel = rotation_channel(turned_axis(channel));
    }
  }
  const Transform of_roots{Vec3(0), glm::quat_cast(turn)};
  rewrite(clip, std::move(skeleton), [&](const Pose& old, Pose& pose) {
    for (JointIndex joint = 0; joint < old.size(); ++joint) {
      if (with_joints) {
        pose.set(joint, {turn * old.positions[joint], Quat(old.rotations[joint].w, turn * vector_part(old.rotations[joint]))});
      } else {
        pose.set(joint, clip.skeleton[joint].parent == kNoJoint ? of_roots * old[joint] : old[joint]);
      }
    }
  });
  if (with_joints) {
    const glm::mat3 exchange(glm::abs(turn[0]), glm::abs(turn[1]), glm::abs(turn[2]));
    for (Vec3& scale : clip.scales) scale = exchange * scale;
  }
}

void add_offsets_to_positions(Clip& clip) {
  const std::span<const JointIndex> translated = clip.tracks.translated();
  for (std::size_t track = 0; track < translated.size(); ++track) {
    const Joint& joint = clip.skeleton[translated[track]];
    Vec3 added = joint.offset;
    for (int axis = 0; axis < 3; ++axis) {
      if (!joint.has(position_channel(axis))) added[axis] = 0;
    }
    for (std::size_t frame = 0; frame < clip.frames(); ++frame) clip.tracks.positions(frame)[track] += added;
  }
}

void take_offsets_from_positions(Clip& clip) {
  const std::vector<std::size_t> frames = clip.spread_frames(32);
  for (const JointIndex index : clip.tracks.translated()) {
    Joint& joint = clip.skeleton[index];
    if (joint.parent == kNoJoint || joint.offset != Vec3(0)) continue;
    // Hips that travel under a fixed root are no bone.
    const Vec3 first = clip.tracks.sample(0, index).position;
    const auto keeps_length = [&](std::size_t frame) {
      return glm::distance(clip.tracks.sample(static_cast<double>(frame), index).position, first) <= 0.25F * glm::length(first);
    };
    if (std::ranges::all_of(frames, keeps_length)) joint.offset = first;
  }
  clip.tracks.take_offsets(clip.skeleton);
}

}  // namespace mocapd
