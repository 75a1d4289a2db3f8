#include "mesh/body_shapes.hpp"

#include <algorithm>

#include "motion/segment_shape.hpp"
#include "rig/body_measures.hpp"

namespace mocapd {
namespace {

constexpr float kTallAs = 1.75F;  ///< Lengths here are metres, for a person of this height.
constexpr double kArmDrop = to_radians(25);
constexpr double kLegSpread = to_radians(9);

float sign_of(Side side) { return side == Side::Left ? 1 : -1; }

class HumanoidSolids {
 public:
  HumanoidSolids(const Skeleton& skeleton, const HumanoidMap& map, const Pose& world)
      : skeleton_(skeleton),
        map_(map),
        world_(world),
        children_(skeleton.children()),
        size_(stature(skeleton, map) / kTallAs) {}

  std::vector<Solid> build() {
    add_trunk();
    add_head();
    for (const Side side : kSides) {
      add_leg(side);
      add_arm(side);
      add_hand(side);
    }
    return solids_;
  }

 private:
  Vec3 at(JointIndex joint) const { return world_.positions[joint]; }
  Vec3 at(Part part, Side side) const { return at(map_(part, side)); }
  JointIndex chest() const {
    return skeleton_.common_ancestor(map_(Part::UpperArm, Side::Left), map_(Part::UpperArm, Side::Right));
  }

  Solid& add(JointIndex joint, const Vec3& start, const Vec3& end, float start_radius, float end_radius,
             const Vec3& stretch = Vec3(1)) {
    return solids_.emplace_back(Solid{joint, start, end, start_radius * size_, end_radius * size_, stretch});
  }

  /// The far end of the chain that starts at a joint.
  Vec3 tip_of(JointIndex joint) const {
    while (!children_[joint].empty()) joint = children_[joint].front();
    return world_[joint] * skeleton_[joint].end_site.value_or(Vec3(0));
  }

  /// From one part to the next, swelling on the way, as a muscle does.
  void add_limb(Part from, Part to, Side side, const Vec3& radii) {
    constexpr float kWidestAt = 0.35F;
    const Vec3 start = at(from, side);
    const Vec3 end = at(to, side);
    const Vec3 widest = glm::mix(start, end, kWidestAt);
    add(map_(from, side), start, widest, radii[0], radii[1]);
    add(map_(from, side), widest, end, radii[1], radii[2]);
  }

  void add_trunk() {
    // The radius from the hips up to the shoulders, and how much wider than deep it is.
    constexpr std::array kRadii = {0.100F, 0.098F, 0.088F, 0.090F, 0.102F, 0.106F, 0.088F};
    const Vec3 low = midpoint(map_, world_, Part::UpperLeg) + kUp * (0.02F * size_);
    const Vec3 high = midpoint(map_, world_, Part::UpperArm) - kUp * (0.035F * size_);
    const float hips = glm::distance(at(Part::UpperLeg, Side::Left), at(Part::UpperLeg, Side::Right)) / size_;
    const float shoulders = glm::distance(at(Part::UpperArm, Side::Left), at(Part::UpperArm, Side::Right)) / size_;
    const float low_width = std::clamp((hips / 2 + 0.055F) / kRadii[0], 1.2F, 1.9F);
    const float high_width = std::clamp((shoulders / 2 - 0.02F) / kRadii[5], 1.2F, 1.9F);

    const JointIndex pelvis = map_(Part::Hips);
    const std::vector<JointIndex> spine = skeleton_.chain(skeleton_.common_ancestor(pelvis, chest()), chest());
    for (std::size_t n = 0; n + 1 < kRadii.size(); ++n) {
      const float share = static_cast<float>(n) / (kRadii.size() - 1);
      const Vec3 start = glm::mix(low, high, share);
      const Vec3 end = glm::mix(low, high, share + 1.0F / (kRadii.size() - 1));
      JointIndex owner = n + 2 == kRadii.size() ? chest() : pelvis;
      for (const JointIndex joint : spine) {
        if (n > 0 && n + 2 < kRadii.size() && at(joint).y <= (start.y + end.y) / 2) owner = joint;
      }
      add(owner, start, end, kRadii.at(n), kRadii.at(n + 1), {std::lerp(low_width, high_width, share), 0.9F, 1})
          .is_trunk = true;
    }
  }

  void add_head() {
    const Vec3 shoulders = midpoint(map_, world_, Part::UpperArm);
    const JointIndex neck = map_(Part::Neck) != kNoJoint ? map_(Part::Neck) : chest();
    const JointIndex head = map_(Part::Head) != kNoJoint ? map_(Part::Head) : neck;
    Vec3 centre = (map_(Part::Head) != kNoJoint ? at(head) : shoulders) + Vec3(0, 0.06F, 0.015F) * size_;
    centre.y = std::clamp(centre.y, shoulders.y + 0.2F * size_, shoulders.y + 0.3F * size_);
    add(neck, shoulders, centre - Vec3(0, 0.05F, 0.015F) * size_, 0.052F, 0.043F);
    // An egg with its chin forward, which shows where it looks.
    add(head, centre + Vec3(0, 0.02F, -0.005F) * size_, centre + Vec3(0, -0.06F, 0.035F) * size_, 0.092F, 0.052F,
        {0.86F, 1, 1});
  }

  void add_leg(Side side) {
    add_limb(Part::UpperLeg, Part::LowerLeg, side, {0.078F, 0.074F, 0.051F});
    add_limb(Part::LowerLeg, Part::Foot, side, {0.051F, 0.055F, 0.034F});

    constexpr float kSole = 0.026F;
    const JointIndex foot = map_(Part::Foot, side);
    const JointIndex toes = map_(Part::Toes, side);
    const Vec3 ankle = at(foot);
    Vec3 ball = toes != kNoJoint ? at(toes) : tip_of(foot);
    ball.z = std::clamp(ball.z, ankle.z + 0.1F * size_, ankle.z + 0.16F * size_);
    ball.y = std::min(ball.y + kSole * size_ / 2, ankle.y - 0.02F * size_);
    const Vec3 heel(ankle.x, ball.y + 0.008F * size_, ankle.z - 0.025F * size_);
    const Vec3 broad(1.5F, 1, 1);
    add(foot, ankle, heel, 0.034F, 0.034F);
    add(foot, ankle, ball, 0.034F, kSole, {1.15F, 1, 1});
    add(foot, heel, ball, 0.03F, kSole, {1.3F, 1, 1});
    add(toes != kNoJoint ? toes : foot, ball, ball + Vec3(0, -0.002F, 0.045F) * size_, kSole, 0.023F, broad);
  }

  void add_arm(Side side) {
    const JointIndex collar = map_(Part::Shoulder, side) != kNoJoint ? map_(Part::Shoulder, side) : chest();
    const Vec3 shoulder = at(Part::UpperArm, side);
    add(collar, glm::mix(midpoint(map_, world_, Part::UpperArm), shoulder, 0.35F), shoulder, 0.056F, 0.05F);
    add_limb(Part::UpperArm, Part::LowerArm, side, {0.052F, 0.047F, 0.037F});
    add_limb(Part::LowerArm, Part::Hand, side, {0.037F, 0.04F, 0.027F});
  }

  void add_hand(Side side) {
    constexpr int kMiddleFinger = 2;
    const JointIndex hand = map_(Part::Hand, side);
    const JointIndex knuckle = map_(finger_part(kMiddleFinger, 0), side);
    const Vec3 along = direction_of(at(hand) - at(Part::LowerArm, side), Vec3(sign_of(side), 0, 0)) * size_;
    const Vec3 flat(1, 1, 1.7F);
    if (knuckle == kNoJoint) {
      add(hand, at(hand) + along * 0.035F, at(hand) + along * 0.135F, 0.025F, 0.021F, flat);
      add(hand, at(hand) + along * 0.03F, at(hand) + along * 0.075F + Vec3(0, -0.012F, 0.058F) * size_, 0.017F, 0.012F);
      return;
    }
    add(hand, at(hand) + along * 0.025F, at(knuckle) - along * 0.015F, 0.024F, 0.021F, flat);
    for (int finger = 0; finger < kFingers; ++finger) {
      for (int part = 0; part < kKnuckles; ++part) add_finger_bone(map_(finger_part(finger, part), side));
    }
  }

  void add_finger_bone(JointIndex joint) {
    if (joint == kNoJoint) return;
    Vec3 end = children_[joint].empty() ? tip_of(joint) : at(children_[joint].front());
    if (end == at(joint)) end += (at(joint) - at(skeleton_[joint].parent)) * 0.7F;
    add(joint, at(joint), end, 0.0095F, 0.0085F);
  }

  const Skeleton& skeleton_;
  const HumanoidMap& map_;
  const Pose& world_;
  std::vector<std::vector<JointIndex>> children_;
  float size_;
  std::vector<Solid> solids_;
};

}  // namespace

float Solid::distance_to(const Vec3& point) const {
  const Vec3 offset = (point - start) / stretch;
  const Vec3 axis = (end - start) / stretch;
  const float square = glm::dot(axis, axis);
  const float share = square > 0 ? std::clamp(glm::dot(offset, axis) / square, 0.0F, 1.0F) : 0;
  return glm::length(offset - axis * share) - std::lerp(start_radius, end_radius, share);
}

std::vector<Solid> plain_solids(const Skeleton& skeleton, const Pose& world) {
  const float reach = longest_reach(skeleton) > 0 ? longest_reach(skeleton) : 1;
  const std::vector<SegmentShape> shapes = segment_shapes(skeleton);
  const std::vector<std::vector<JointIndex>> children = skeleton.children();

  // A bone is as thick as its box, and thicker for all that hangs from it, as a branch is.
  std::vector<float> carried(skeleton.size());
  for (JointIndex joint = skeleton.size(); joint-- > 0;) {
    carried[joint] += glm::length(shapes[joint].bone);
    if (skeleton[joint].parent != kNoJoint) carried[skeleton[joint].parent] += carried[joint];
  }
  const auto radius_at = [&](JointIndex joint) {
    const float by_box = 0.12F * glm::length(shapes[joint].bone);
    return std::clamp(std::max(by_box, 0.04F * std::sqrt(carried[joint] * reach)), 0.006F * reach, 0.07F * reach);
  };

  std::vector<Solid> solids;
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const Vec3 start = world.positions[joint];
    const float radius = radius_at(joint);
    const std::size_t before = solids.size();
    for (const JointIndex child : children[joint]) {
      const bool is_marker =
          skeleton[child].is_translated() && children[child].empty() && skeleton[joint].parent == kNoJoint;
      if (!is_marker) {
        solids.push_back(
            {joint, start, world.positions[child], std::min(radius, 1.5F * radius_at(child)), radius_at(child)});
      }
    }
    if (solids.size() > before) continue;
    solids.push_back({joint, start, children[joint].empty() ? world[joint] * shapes[joint].bone : start,
                      children[joint].empty() ? radius : 0.01F * reach,
                      children[joint].empty() ? 0.7F * radius : 0.01F * reach});
  }
  return solids;
}

Pose fitting_pose(const Skeleton& skeleton, const HumanoidMap& map, Pose t_pose) {
  const auto swing_out = [&](JointIndex joint, double angle) {
    const Quat above = world_transform(skeleton, t_pose, skeleton[joint].parent).rotation;
    const Quat turn = glm::angleAxis(static_cast<float>(angle), Vec3(0, 0, 1));
    t_pose.rotations[joint] = glm::conjugate(above) * turn * above * t_pose.rotations[joint];
  };
  for (const Side side : kSides) {
    swing_out(map(Part::UpperArm, side), -sign_of(side) * kArmDrop);
    swing_out(map(Part::UpperLeg, side), sign_of(side) * kLegSpread);
    swing_out(map(Part::Foot, side), -sign_of(side) * kLegSpread);
  }
  return t_pose;
}

std::vector<Solid> humanoid_solids(const Skeleton& skeleton, const HumanoidMap& map, const Pose& world) {
  return HumanoidSolids(skeleton, map, world).build();
}

}  // namespace mocapd
