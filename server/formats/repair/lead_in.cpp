#include "formats/repair/lead_in.hpp"

#include <algorithm>

#include "motion/segment_shape.hpp"
#include "rig/body_measures.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kLeastJoints = 5;
constexpr std::size_t kMostFrames = 12;
constexpr float kLeastJump = 0.02F;  ///< From one frame to the next, as a share of the figure's reach.
constexpr float kAbruptness = 3;     ///< How many times as far the joints move in a lead-in as just after it.

enum class TravelUse { Counts, Aside };

/// The mean distance that the joints move from a frame to the next.
float step_after(const Clip& clip, std::size_t frame, TravelUse travel) {
  const Pose from = to_world(clip.skeleton, clip.pose_at_frame(frame));
  const Pose to = to_world(clip.skeleton, clip.pose_at_frame(frame + 1));
  const auto count = static_cast<float>(from.size());
  Vec3 shift(0);
  for (JointIndex joint = 0; travel == TravelUse::Aside && joint < from.size(); ++joint) {
    shift += (to.positions[joint] - from.positions[joint]) / count;
  }
  float sum = 0;
  for (JointIndex joint = 0; joint < from.size(); ++joint) {
    sum += glm::distance(from.positions[joint] + shift, to.positions[joint]);
  }
  return sum / count;
}

/// Whether the joints rush through so many frames, and then all at once move as a take does.
bool rushes_for(const Clip& clip, std::size_t frames, TravelUse travel) {
  float mean = 0;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    mean += step_after(clip, frame, travel) / static_cast<float>(frames);
  }
  const float after = std::max(step_after(clip, frames, travel), step_after(clip, frames + 1, travel));
  return mean > kLeastJump * longest_reach(clip.skeleton) && mean >= kAbruptness * after &&
         step_after(clip, frames - 1, travel) >= kAbruptness * after / 2;
}

std::size_t unturned_joints(const Pose& pose) {
  return static_cast<std::size_t>(
      std::ranges::count_if(pose.rotations, [](const Quat& q) { return angle_between(q, kNoRotation) < 1e-3F; }));
}

bool holds_arms_out(const HumanoidMap& map, const Pose& world) {
  const Vec3 left = left_direction(map, world);
  const auto outward = [&](Side side) {
    return glm::dot(direction_of(span_of(map, world, Part::UpperArm, Part::Hand, side)), left);
  };
  return outward(Side::Left) > 0.9F && outward(Side::Right) < -0.9F;
}

}  // namespace

std::size_t lead_in_frames(const Clip& clip, const HumanoidMap& map) {
  if (clip.frames() < 4 || clip.skeleton.size() < kLeastJoints) return 0;
  const Pose first = clip.pose_at_frame(0);
  const Pose world = to_world(clip.skeleton, first);
  const bool stands_straight = map.missing().empty() && straightness(map, world) > 0.95F;
  if (2 * unturned_joints(first) <= first.size() && !stands_straight) return 0;
  if (rushes_for(clip, 1, TravelUse::Aside)) return 1;

  // A take may well start with a quick move, so more frames are left out only after an unmistakable T-pose.
  if (!stands_straight || (unturned_joints(first) < first.size() && !holds_arms_out(map, world))) return 0;
  for (std::size_t frames = 2; frames <= kMostFrames && 4 * frames <= clip.frames(); ++frames) {
    if (rushes_for(clip, frames, TravelUse::Counts)) return frames;
  }
  return 0;
}

}  // namespace mocapd
