#include "rig/t_pose.hpp"

#include <algorithm>
#include <utility>

#include "motion/segment_shape.hpp"
#include "rig/body_measures.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kSampledFrames = 240;
constexpr float kBent = 0.35F;               ///< The sine of the least bend that shows a hinge: 20 degrees.
constexpr float kNarrowestShoulders = 0.2F;  ///< Of the leg. Narrower, and the collars point along the spine.
constexpr float kOnTiptoe = 0.96F;           ///< The cosine of 16 degrees. A dancer's foot may never be flatter.
constexpr Vec3 kLeft{1, 0, 0};
constexpr Vec3 kForward{0, 0, 1};

/// Trunks lean a little, but files stand their figures along an axis.
Vec3 snapped_to_axis(const Vec3& direction) {
  const Vec3 nearest = glm::sign(direction) * glm::step(Vec3(0.9F), glm::abs(direction));
  return direction_of(nearest, direction);
}

/// Turns one bone after another, parents first.
class Poser {
 public:
  Poser(const Skeleton& skeleton, const HumanoidMap& map, const std::vector<Pose>& frames, Pose start)
      : skeleton_(skeleton), map_(map), frames_(frames), shapes_(segment_shapes(skeleton)), local_(std::move(start)) {
    for (JointIndex joint = map(Part::Hips) + 1; joint < skeleton.size(); ++joint) {
      local_.positions[joint] = skeleton[joint].offset;
    }
    world_ = to_world(skeleton_, local_);
  }

  /// A starting pose that `was_posed` for the purpose is trusted for its trunk, and nearly so for its feet.
  Pose finish(bool was_posed) {
    stand_upright();
    if (!was_posed) square_trunk();
    for (const Side side : kSides) {
      const Vec3 outward = side == Side::Left ? kLeft : -kLeft;
      straighten({Part::UpperLeg, Part::LowerLeg, Part::Foot}, side, -kUp, -kForward);
      flatten_foot(side, was_posed);
      straighten({Part::UpperArm, Part::LowerArm, Part::Hand}, side, outward, kForward);
      open_hand(side, outward);
    }
    const JointIndex hips = map_(Part::Hips);
    const Transform parent = world_transform(skeleton_, local_, skeleton_[hips].parent);
    local_.positions[hips] = inverse(parent) * Vec3(0);
    return local_;
  }

 private:
  void turn(JointIndex joint, const Quat& in_world) {
    const JointIndex parent = skeleton_[joint].parent;
    const Quat above = parent == kNoJoint ? kNoRotation : world_.rotations[parent];
    local_.rotations[joint] = glm::normalize(glm::conjugate(above) * in_world * world_.rotations[joint]);
    to_world(skeleton_, local_, world_);
  }

  /// Points the bone that ends at `tip`, or the joint's own bone if there is no tip.
  void aim(JointIndex joint, JointIndex tip, const Vec3& direction) {
    const Vec3 bone = tip == kNoJoint ? world_.rotations[joint] * shapes_[joint].bone
                                      : world_.positions[tip] - world_.positions[joint];
    turn(joint, swing(bone, direction));
  }

  void stand_upright() {
    const Vec3 axis = midpoint(map_, world_, Part::UpperArm) - midpoint(map_, world_, Part::Foot);
    turn(map_(Part::Hips), swing(snapped_to_axis(direction_of(axis, kUp)), kUp));
    turn(map_(Part::Hips), roll(kUp, snapped_if_square(left_direction(map_, world_)), kLeft));
  }

  /// Hips that are a few degrees askew in a zero pose are the actor's shape, and not a turn.
  static Vec3 snapped_if_square(const Vec3& left) {
    const Vec3 axis = snapped_to_axis(left);
    return glm::dot(axis, left) > 0.99F ? axis : left;
  }

  /// Takes the lean and the twist out of a trunk that was caught in motion.
  void square_trunk() {
    const auto across_of = [&](Part part) {
      return world_.positions[map_(part, Side::Left)] - world_.positions[map_(part, Side::Right)];
    };
    const JointIndex chest = skeleton_.common_ancestor(map_(Part::Hand, Side::Left), map_(Part::Hand, Side::Right));
    const JointIndex top = skeleton_.descends_from(map_(Part::Head), chest) ? map_(Part::Head) : chest;
    const bool has_collars =
        map_(Part::Shoulder, Side::Left) != kNoJoint && map_(Part::Shoulder, Side::Right) != kNoJoint;
    turn(map_(Part::Hips), swing(across_of(Part::UpperLeg), kLeft));

    const bool collars_apart =
        has_collars && glm::length(across_of(Part::Shoulder)) > 0.05F * glm::length(across_of(Part::UpperArm));
    const Part girdle = collars_apart ? Part::Shoulder : Part::UpperArm;
    const std::vector<JointIndex> line = skeleton_.chain(map_(Part::Hips), top);
    for (std::size_t n = 0; n < line.size(); ++n) {
      const JointIndex tip = n + 1 < line.size() ? line[n + 1] : kNoJoint;
      if (line[n] == chest) turn(chest, roll(kUp, across_of(girdle), kLeft));
      const Vec3 bone = world_.rotations[line[n]] * (tip == kNoJoint ? shapes_[line[n]].bone : skeleton_[tip].offset);
      aim(line[n], tip, across(bone, kLeft));
    }
    if (!has_collars) return;
    const auto collar = [&](Side side) {
      return direction_of(span_of(map_, world_, Part::Shoulder, Part::UpperArm, side));
    };
    const Vec3 mirror(-1, 1, 1);
    const Vec3 mean = collar(Side::Left) + collar(Side::Right) * mirror;
    aim(map_(Part::Shoulder, Side::Left), map_(Part::UpperArm, Side::Left), mean);
    aim(map_(Part::Shoulder, Side::Right), map_(Part::UpperArm, Side::Right), mean * mirror);
  }

  void straighten(const std::array<Part, 3>& parts, Side side, const Vec3& along, const Vec3& bends_towards) {
    const JointIndex upper = map_(parts[0], side);
    const JointIndex lower = map_(parts[1], side);
    aim(upper, lower, along);
    aim(lower, map_(parts[2], side), along);

    Vec3 hinge(0);  // In the upper bone's frame.
    for (const Pose& frame : frames_) {
      const Vec3 normal = glm::cross(direction_of(span_of(map_, frame, parts[0], parts[1], side)),
                                     direction_of(span_of(map_, frame, parts[1], parts[2], side)));
      if (glm::length(normal) > kBent) hinge += glm::conjugate(frame.rotations[upper]) * normal;
    }
    if (glm::length(hinge) > kBent) {
      turn(upper, roll(along, world_.rotations[upper] * hinge, glm::cross(along, bends_towards)));
    }
  }

  /// A foot is flat when its ankle is lowest, as long as the shin above it is upright.
  void flatten_foot(Side side, bool is_nearly_flat) {
    const JointIndex foot = map_(Part::Foot, side);
    std::vector<const Pose*> standing;
    for (const Pose& frame : frames_) {
      if (direction_of(span_of(map_, frame, Part::Foot, Part::LowerLeg, side)).y > 0.85F) standing.push_back(&frame);
    }
    std::ranges::sort(standing, {}, [&](const Pose* frame) { return frame->positions[foot].y; });
    standing.resize((standing.size() + 3) / 4);
    Vec3 up(0);
    for (const Pose* frame : standing) up += glm::conjugate(frame->rotations[foot]) * kUp;
    up = direction_of(world_.rotations[foot] * up, kUp);
    if (!is_nearly_flat || up.y > kOnTiptoe) turn(foot, swing(up, kUp));

    const Vec3 toes = direction_of(world_.rotations[foot] * shapes_[foot].bone);
    if (std::abs(toes.y) < 0.9F && toes != Vec3(0)) turn(foot, roll(kUp, toes, kForward));
  }

  void open_hand(Side side, const Vec3& outward) {
    const JointIndex hand = map_(Part::Hand, side);
    const auto knuckle = [&](int finger, int number) {
      return number < kKnuckles ? map_(finger_part(finger, number), side) : kNoJoint;
    };
    const JointIndex index = knuckle(1, 0);
    const JointIndex little = knuckle(4, 0);
    const JointIndex finger_ahead = knuckle(2, 0) != kNoJoint ? knuckle(2, 0) : index;
    // A thumb does not lie along its hand, so a hand that has nothing else stays in line with the forearm as it is.
    if (finger_ahead != kNoJoint || knuckle(0, 0) == kNoJoint) aim(hand, finger_ahead, outward);
    if (index != kNoJoint && little != kNoJoint) {
      turn(hand, roll(outward, world_.positions[index] - world_.positions[little], kForward));
    }
    for (int finger = 0; finger < kFingers; ++finger) {
      for (int number = 0; number < kKnuckles && knuckle(finger, number) != kNoJoint; ++number) {
        aim(knuckle(finger, number), knuckle(finger, number + 1), finger == 0 ? outward + kForward : outward);
      }
    }
  }

  const Skeleton& skeleton_;
  const HumanoidMap& map_;
  const std::vector<Pose>& frames_;  ///< In the world.
  std::vector<SegmentShape> shapes_;
  Pose local_;
  Pose world_;
};

/// The mean of the straightest quarter of the frames, so that a glance or a sway in one of them does not last.
Pose straightest_pose(const Skeleton& skeleton, const HumanoidMap& map, std::vector<Pose> frames) {
  const auto uprightness = [&](const Pose& world) { return straightness(map, world) + trunk_direction(map, world).y; };
  std::ranges::sort(frames, std::greater(), uprightness);
  frames.resize((frames.size() + 3) / 4);

  Pose mean(skeleton.size());
  Pose local(skeleton.size());
  to_local(skeleton, frames[0], mean);
  for (const Pose& world : std::span(frames).subspan(1)) {
    to_local(skeleton, world, local);
    for (JointIndex joint = map(Part::Hips) + 1; joint < skeleton.size(); ++joint) {
      const Quat& rotation = local.rotations[joint];
      mean.rotations[joint] += glm::dot(mean.rotations[joint], rotation) < 0 ? -rotation : rotation;
    }
  }
  for (Quat& rotation : mean.rotations) rotation = glm::normalize(rotation);
  return mean;
}

}  // namespace

bool is_standing(const Skeleton& skeleton, const HumanoidMap& map, const Pose& local) {
  const Pose world = to_world(skeleton, local);
  const Vec3 shoulders =
      world.positions[map(Part::UpperArm, Side::Left)] - world.positions[map(Part::UpperArm, Side::Right)];
  const float width = glm::dot(shoulders, left_direction(map, world));
  return straightness(map, world) > 0.85F && width > 0.9F * glm::length(shoulders) &&
         width > kNarrowestShoulders * leg_length(skeleton, map);
}

Pose with_level_trunk(const Skeleton& skeleton, const HumanoidMap& map, Pose calibration) {
  if (!is_standing(skeleton, map, rest_pose(skeleton))) return calibration;
  for (const JointIndex top :
       {map(Part::Head), skeleton.common_ancestor(map(Part::Hand, Side::Left), map(Part::Hand, Side::Right))}) {
    for (const JointIndex joint : skeleton.chain(kNoJoint, top)) calibration.rotations[joint] = kNoRotation;
  }
  return calibration;
}

Pose derive_t_pose(const Clip& clip, const HumanoidMap& map, std::size_t first_frame,
                   const std::optional<Pose>& reference) {
  const Skeleton& skeleton = clip.skeleton;
  std::vector<Pose> frames;
  for (const std::size_t frame : clip.spread_frames(kSampledFrames, first_frame)) {
    frames.push_back(to_world(skeleton, clip.pose_at_frame(frame)));
  }
  Pose start = reference.value_or(rest_pose(skeleton));
  const bool stands = reference || is_standing(skeleton, map, start);
  if (!stands) start = straightest_pose(skeleton, map, frames);
  return Poser(skeleton, map, frames, std::move(start)).finish(stands);
}

}  // namespace mocapd
