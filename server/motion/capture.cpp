#include "motion/capture.hpp"

#include <algorithm>
#include <utility>

#include "motion/body_measures.hpp"
#include "motion/t_pose.hpp"

namespace mocapd {
namespace {

// As shares of the leg's length, for rigs that do not show where the ball of the foot is.
constexpr float kFootLength = 0.13F;
constexpr float kAnkleRise = 0.06F;

bool is_still(const Clip& clip, JointIndex joint) {
  const Transform first = clip.tracks.sample(0, joint);
  return std::ranges::all_of(clip.spread_frames(64), [&](std::size_t frame) {
    const Transform now = clip.tracks.sample(static_cast<double>(frame), joint);
    return glm::distance(now.position, first.position) < 1e-6F && angle_between(now.rotation, first.rotation) < 1e-5F;
  });
}

/// Some files put a fixed marker at the origin above the hips. It stays where it is when the figure is placed.
/// This gives the first joint from `root` towards `hips`, or down a single line, that is no such marker.
JointIndex first_moving_joint(const Clip& clip, JointIndex root, JointIndex hips) {
  const std::vector<std::vector<JointIndex>> children = clip.skeleton.children();
  JointIndex joint = root;
  while (joint != hips && children[joint].size() == 1 && clip.skeleton[children[joint][0]].is_translated() &&
         is_still(clip, joint)) {
    joint = children[joint][0];
  }
  // A figure that does not move at all has nothing to tell a marker by.
  return hips == kNoJoint && is_still(clip, joint) ? root : joint;
}

std::vector<JointIndex> find_carriers(const Clip& clip, JointIndex pelvis) {
  const Skeleton& skeleton = clip.skeleton;
  JointIndex own_root = pelvis;
  while (skeleton[own_root].parent != kNoJoint) own_root = skeleton[own_root].parent;
  std::vector<JointIndex> carriers = {first_moving_joint(clip, own_root, pelvis)};
  for (JointIndex root = 0; root < skeleton.size(); ++root) {
    if (skeleton[root].parent == kNoJoint && root != own_root) carriers.push_back(root);
  }
  return carriers;
}

Leg describe_leg(const Skeleton& skeleton, const HumanoidMap& map, const Pose& t_world, Side side) {
  Leg leg{map(Part::UpperLeg, side), map(Part::LowerLeg, side), map(Part::Foot, side)};
  leg.hinge = glm::conjugate(t_world.rotations[leg.hip]) * Vec3(1, 0, 0);
  leg.length = glm::distance(t_world.positions[leg.hip], t_world.positions[leg.ankle]);

  const Transform ankle = t_world[leg.ankle];
  const JointIndex toes = map(Part::Toes, side);
  Vec3 to_toe = toes != kNoJoint ? t_world.positions[toes] - ankle.position
                                 : ankle.rotation * skeleton[leg.ankle].end_site.value_or(Vec3(0));
  if (to_toe == Vec3(0)) to_toe.y = -kAnkleRise * leg.length;
  if (to_toe.z < kFootLength * leg.length / 3) to_toe.z = kFootLength * leg.length;
  leg.toe = glm::conjugate(ankle.rotation) * to_toe;
  leg.ankle_rise = -to_toe.y;
  return leg;
}

Humanoid describe_humanoid(const Clip& clip, const HumanoidMap& map, std::size_t first_frame,
                           const std::optional<Pose>& reference) {
  const Skeleton& skeleton = clip.skeleton;
  Humanoid humanoid{map, derive_t_pose(clip, map, first_frame, reference), {}};
  const Pose world = to_world(skeleton, humanoid.t_pose);
  humanoid.legs = {describe_leg(skeleton, map, world, Side::Left), describe_leg(skeleton, map, world, Side::Right)};

  const Leg& leg = humanoid.legs[0];
  const float sole = std::min(lowest_point(skeleton, world, kUp), (world[leg.ankle] * leg.toe).y);
  const JointIndex hips = map(Part::Hips);
  const Quat above = world_transform(skeleton, humanoid.t_pose, skeleton[hips].parent).rotation;
  humanoid.t_pose.positions[hips] -= glm::conjugate(above) * (kUp * sole);
  return humanoid;
}

}  // namespace

Capture make_capture(std::string file_name, Clip clip, std::size_t first_frame, const HumanoidMap& map,
                     const std::optional<Pose>& reference) {
  Capture capture{std::move(file_name), std::move(clip), first_frame};
  capture.missing_bones = map.missing();
  if (capture.missing_bones.empty()) {
    capture.pelvis = map(Part::Hips);
    capture.humanoid = describe_humanoid(capture.clip, map, first_frame, reference);
    capture.toe_heights = standing_toe_heights(capture.clip, *capture.humanoid, first_frame);
  } else {
    capture.pelvis = first_moving_joint(capture.clip, 0, kNoJoint);
  }
  capture.carriers = find_carriers(capture.clip, capture.pelvis);
  return capture;
}

std::array<float, 2> standing_toe_heights(const Clip& clip, const Humanoid& humanoid, std::size_t first_frame) {
  std::array<float, 2> standing{};
  for (std::size_t side = 0; side < 2; ++side) {
    const Leg& leg = humanoid.legs[side];
    std::vector<float> heights;
    for (const std::size_t frame : clip.spread_frames(400, first_frame)) {
      heights.push_back((clip.sample_world(static_cast<double>(frame) / clip.rate, leg.ankle) * leg.toe).y);
    }
    std::ranges::sort(heights);
    // A foot that sinks for a while, as a tracker's may, does not stand down there.
    standing[side] = std::max(heights[heights.size() / 10], std::min(heights[heights.size() / 2], 0.0F));
  }
  // A foot that never comes down would stand about as high as the other, and neither stands far above the floor.
  const float highest = std::min(standing[0], standing[1]) + 0.04F * humanoid.leg_length();
  for (float& height : standing) height = std::min({height, highest, 0.2F * humanoid.leg_length()});
  return standing;
}

}  // namespace mocapd
