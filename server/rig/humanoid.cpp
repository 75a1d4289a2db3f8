#include "rig/humanoid.hpp"

#include <algorithm>
#include <limits>

#include "motion/model.hpp"
#include "rig/t_pose.hpp"

namespace mocapd {
namespace {

// As shares of the leg's length, for rigs that do not show the shape of the foot.
constexpr float kFootLength = 0.13F;
constexpr float kToeLength = 0.06F;
constexpr float kAnkleRise = 0.06F;

/// `hinge` is in the world, as the T-pose is.
Limb describe_limb(const Skeleton& skeleton, const HumanoidMap& map, const Pose& t_world, const LimbParts& parts,
                   Side side, const Vec3& hinge) {
  Limb limb{map(parts.upper, side), map(parts.lower, side), map(parts.end, side)};
  limb.hinge = glm::conjugate(t_world.rotations[skeleton[limb.lower].parent]) * hinge;
  limb.length = glm::distance(t_world.positions[limb.upper], t_world.positions[limb.end]);
  return limb;
}

/// A point of a foot, and where it is in the T-pose.
struct FootPoint {
  JointIndex joint;
  Vec3 at;
};

/// The joints and end sites from `ankle` down, and the vertices that they move most.
std::vector<FootPoint> points_of_foot(const Skeleton& skeleton, const Pose& t_world, JointIndex ankle) {
  std::vector<FootPoint> points;
  std::vector<bool> is_below(skeleton.size());
  for (JointIndex joint = ankle; joint < skeleton.size(); ++joint) {
    is_below[joint] = skeleton.descends_from(joint, ankle);
    if (is_below[joint]) points.push_back({joint, t_world[joint] * skeleton[joint].end_site.value_or(Vec3(0))});
  }
  const Skin& skin = skeleton.skin;
  for (const Mesh& mesh : skin.model ? std::span(skin.model->meshes) : std::span<const Mesh>()) {
    for (const Vertex& vertex : mesh.vertices) {
      const std::uint32_t heaviest = vertex.influences.front().joint;
      const JointIndex joint = skin.joint_for(heaviest);
      if (!is_below[joint]) continue;
      const Vec3 in_joint = skin.turn * (inverse(skin.model->bind[heaviest]) * vertex.position) * skin.scale;
      points.push_back({joint, t_world[joint] * in_joint});
    }
  }
  return points;
}

/// The few points that could touch the floor first, however the foot is tilted forwards or rolled.
std::vector<JointPoint> outermost(const std::vector<FootPoint>& points, const Pose& t_world) {
  std::vector<const FootPoint*> chosen;
  for (const float sideways : {-1.5F, -0.5F, 0.0F, 0.5F, 1.5F}) {
    for (const float forwards : {-0.5F, 0.0F, 0.5F, 1.5F, 5.0F}) {
      const auto reach = [&](const FootPoint& point) { return glm::dot(point.at, Vec3(sideways, -1, forwards)); };
      const FootPoint* furthest = &*std::ranges::max_element(points, {}, reach);
      if (std::ranges::find(chosen, furthest) == chosen.end()) chosen.push_back(furthest);
    }
  }
  std::vector<JointPoint> outline;
  outline.reserve(chosen.size());
  for (const FootPoint* point : chosen) outline.push_back({point->joint, inverse(t_world[point->joint]) * point->at});
  return outline;
}

Leg describe_leg(const Skeleton& skeleton, const HumanoidMap& map, const Pose& t_world, Side side) {
  Leg leg{describe_limb(skeleton, map, t_world, kLegParts, side, {1, 0, 0})};
  const Transform ankle = t_world[leg.end];
  const JointIndex toes = map(Part::Toes, side);
  Vec3 to_toe = toes != kNoJoint ? t_world.positions[toes] - ankle.position
                                 : ankle.rotation * skeleton[leg.end].end_site.value_or(Vec3(0));
  if (to_toe == Vec3(0)) to_toe.y = -kAnkleRise * leg.length;
  if (to_toe.z < kFootLength * leg.length / 3) to_toe.z = kFootLength * leg.length;
  leg.toe = glm::conjugate(ankle.rotation) * to_toe;
  leg.ankle_rise = -to_toe.y;

  // The tip is as far forward and as low as any point of the front of the foot.
  const std::vector<FootPoint> points = points_of_foot(skeleton, t_world, leg.end);
  const Vec3 ball = ankle.position + to_toe;
  Vec3 tip = ball;
  for (const auto& [joint, at] : points) {
    if (at.z >= ball.z) tip = {ball.x, std::min(tip.y, at.y), std::max(tip.z, at.z)};
  }
  if (toes != kNoJoint && tip.z - ball.z < kToeLength * leg.length / 4) tip.z += kToeLength * leg.length;
  const JointIndex carrier = toes != kNoJoint ? toes : leg.end;
  leg.tip = {carrier, inverse(t_world[carrier]) * tip};
  leg.tip_drop = ball.y - tip.y;

  leg.sole = outermost(points, t_world);
  leg.sole.push_back({leg.end, leg.toe});
  return leg;
}

/// Whether the figure is on its feet, and not lying, sitting on the floor or kneeling.
bool is_on_its_feet(const Humanoid& humanoid, const Pose& world) {
  return std::ranges::any_of(humanoid.legs, [&](const Leg& leg) {
    const float toe = (world[leg.end] * leg.toe).y;
    return std::min(world.positions[leg.upper].y, world.positions[leg.lower].y) > toe + 0.2F * leg.length;
  });
}

}  // namespace

Humanoid describe_humanoid(const Clip& clip, const HumanoidMap& map, std::size_t first_frame,
                           const std::optional<Pose>& reference) {
  const Skeleton& skeleton = clip.skeleton;
  Humanoid humanoid{map, derive_t_pose(clip, map, first_frame, reference)};
  const Pose world = to_world(skeleton, humanoid.t_pose);
  humanoid.legs = {describe_leg(skeleton, map, world, Side::Left), describe_leg(skeleton, map, world, Side::Right)};
  humanoid.arms = {describe_limb(skeleton, map, world, kArmParts, Side::Left, -kUp),
                   describe_limb(skeleton, map, world, kArmParts, Side::Right, kUp)};

  // A root or a control that hangs apart from the body says nothing of where its soles are.
  float sole = std::numeric_limits<float>::infinity();
  for (const Leg& leg : humanoid.legs) {
    for (const auto& [joint, offset] : leg.sole) sole = std::min(sole, (world[joint] * offset).y);
  }
  shift_joint(skeleton, map(Part::Hips), -kUp * sole, humanoid.t_pose);
  return humanoid;
}

std::array<float, 2> standing_toe_heights(const Clip& clip, const Humanoid& humanoid, std::size_t first_frame) {
  std::array<std::vector<float>, 2> seen;
  for (const std::size_t frame : clip.spread_frames(400, first_frame)) {
    const Pose world = to_world(clip.skeleton, clip.pose_at_frame(frame));
    for (std::size_t side = 0; side < 2 && is_on_its_feet(humanoid, world); ++side) {
      seen[side].push_back((world[humanoid.legs[side].end] * humanoid.legs[side].toe).y);
    }
  }
  if (seen[0].empty()) return {humanoid.legs[0].tip_drop, humanoid.legs[1].tip_drop};

  std::array<float, 2> standing{};
  for (std::size_t side = 0; side < 2; ++side) {
    std::vector<float>& heights = seen[side];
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
