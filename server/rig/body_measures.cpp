#include "rig/body_measures.hpp"

#include <algorithm>

#include "rig/rehanging.hpp"
#include "rig/t_pose.hpp"

namespace mocapd {
namespace {

// In standard tables of body proportions, as shares of the stature.
constexpr float kAnkleToHead = 0.85F;
constexpr float kAnkleToShoulders = 0.78F;

bool stands_on_all_fours(const HumanoidMap& map, const Pose& world) {
  const Vec3 legs = direction_of(midpoint(map, world, Part::Foot) - midpoint(map, world, Part::UpperLeg));
  const Vec3 arms = direction_of(midpoint(map, world, Part::Hand) - midpoint(map, world, Part::UpperArm));
  return glm::dot(legs, arms) > 0.7F && std::abs(glm::dot(legs, trunk_direction(map, world))) < 0.6F;
}

/// Both bones of a limb, as the mean of the two sides.
float limb_length(const Skeleton& skeleton, const HumanoidMap& map, const LimbParts& parts) {
  const Pose rest = to_world(skeleton, rest_pose(skeleton));
  float sum = 0;
  for (const Side side : kSides) {
    const JointIndex upper = map(parts.upper, side);
    const JointIndex end = map(parts.end, side);
    sum += skeleton.descends_from(end, upper) ? skeleton.chain_length(upper, end)
                                              : glm::length(span_of(map, rest, parts.upper, parts.lower, side)) +
                                                    glm::length(span_of(map, rest, parts.lower, parts.end, side));
  }
  return sum / 2;
}

}  // namespace

Vec3 midpoint(const HumanoidMap& map, const Pose& world, Part part) {
  return (world.positions[map(part, Side::Left)] + world.positions[map(part, Side::Right)]) / 2.0F;
}

Vec3 span_of(const HumanoidMap& map, const Pose& world, Part from, Part to, Side side) {
  return world.positions[map(to, side)] - world.positions[map(from, side)];
}

Vec3 trunk_direction(const HumanoidMap& map, const Pose& world) {
  return direction_of(midpoint(map, world, Part::UpperArm) - midpoint(map, world, Part::UpperLeg), kUp);
}

Vec3 left_direction(const HumanoidMap& map, const Pose& world) {
  return direction_of(
      world.positions[map(Part::UpperLeg, Side::Left)] - world.positions[map(Part::UpperLeg, Side::Right)],
      Vec3(1, 0, 0));
}

float straightness(const HumanoidMap& map, const Pose& world) {
  const Vec3 down = -trunk_direction(map, world);
  float sum = 0;
  for (const Side side : kSides) {
    sum += glm::dot(down, direction_of(span_of(map, world, Part::UpperLeg, Part::LowerLeg, side)));
    sum += glm::dot(down, direction_of(span_of(map, world, Part::LowerLeg, Part::Foot, side)));
  }
  return sum / 4;
}

float leg_length(const Skeleton& skeleton, const HumanoidMap& map) { return limb_length(skeleton, map, kLegParts); }

float stature(const Skeleton& skeleton, const HumanoidMap& map) {
  if (!map.attachments.empty()) {
    const Rehanging body(skeleton, map.attachments);
    return stature(body.skeleton(), map.renumbered(body.body_indices()));
  }
  const bool has_head = map(Part::Head) != kNoJoint;
  const JointIndex top =
      has_head ? map(Part::Head) : skeleton.common_ancestor(map(Part::Hand, Side::Left), map(Part::Hand, Side::Right));
  const JointIndex base = skeleton.descends_from(top, map(Part::Spine)) ? map(Part::Spine) : map(Part::Hips);
  const Pose rest = to_world(skeleton, rest_pose(skeleton));
  const float trunk =
      glm::distance(midpoint(map, rest, Part::UpperLeg), rest.positions[base]) + skeleton.chain_length(base, top);
  return (leg_length(skeleton, map) + trunk) / (has_head ? kAnkleToHead : kAnkleToShoulders);
}

bool is_four_legged(const Clip& clip, const HumanoidMap& map) {
  const auto on_all_fours = [&](const Pose& local) { return stands_on_all_fours(map, to_world(clip.skeleton, local)); };
  const std::vector<std::size_t> frames = clip.spread_frames(32);
  const auto seen = static_cast<std::size_t>(
      std::ranges::count_if(frames, [&](std::size_t frame) { return on_all_fours(clip.pose_at_frame(frame)); }));

  // An animal may rear or lie down, so one such frame is enough to confirm what the rest pose shows.
  const Pose rest = rest_pose(clip.skeleton);
  if (on_all_fours(rest)) return seen > 0;
  if (is_standing(clip.skeleton, map, rest)) return false;

  // The rest pose says nothing, so only its build tells it from a person who crawls, whose arms and back are shorter.
  constexpr float kAnimalBuild = 1.6F;
  const Pose world = to_world(clip.skeleton, clip.pose_at_frame(frames.back()));
  const float back = glm::distance(midpoint(map, world, Part::UpperArm), midpoint(map, world, Part::UpperLeg));
  return 4 * seen >= frames.size() &&
         limb_length(clip.skeleton, map, kArmParts) + back > kAnimalBuild * leg_length(clip.skeleton, map);
}

}  // namespace mocapd
