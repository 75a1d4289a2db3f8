#include "program/layers/layer_blend.hpp"

#include <algorithm>

namespace mocapd {
namespace {

void set_in_world(const Skeleton& skeleton, JointIndex joint, const Transform& world, Pose& pose) {
  pose.set(joint, inverse(world_transform(skeleton, pose, skeleton[joint].parent)) * world);
}

/// Like `mixed_as_signed`, but at an even rate through a wide turn too, where that hurries in the middle and would
/// fling a hand. The share is corrected by the first terms of the series for a slerp.
Quat mixed_evenly(const Quat& a, const Quat& b, float share) {
  const float width = 1 - glm::dot(a, b);
  return mixed_as_signed(a, b, share + share * (1 - share) * (1 - 2 * share) * width * (1.0F / 3 + width / 10));
}

void override_members(const Mask& mask, float weight, const Pose& source, Pose& pose) {
  if (weight == 1) {
    for (const Mask::Member& member : mask.members) pose.set(member.joint, source[member.joint]);
    return;
  }
  for (const auto& [joint, neutral, source_neutral] : mask.members) {
    // The way through the middle of a joint's range is the way that a body goes, and unlike the short arc it changes
    // sides only if a joint passes half a turn from there.
    pose.rotations[joint] = mixed_evenly(nearest_to(neutral, pose.rotations[joint]),
                                         nearest_to(source_neutral, source.rotations[joint]), weight);
    pose.positions[joint] += (source.positions[joint] - pose.positions[joint]) * weight;
  }
}

void add_members(const LayerEffect& effect, float weight, const Pose& source, Pose& pose) {
  for (const auto& [joint, neutral, source_neutral] : effect.mask.members) {
    const Quat change = glm::conjugate(nearest_to(source_neutral, effect.reference.rotations[joint])) *
                        nearest_to(source_neutral, source.rotations[joint]);
    pose.rotations[joint] *= mixed_evenly(kNoRotation, change, weight);
    pose.positions[joint] += (source.positions[joint] - effect.reference.positions[joint]) * weight;
  }
}

/// Turns the source's trunk so that it will lie to the figure's heading as it does to its own, whatever the hips do.
void steady_trunk(const Rig& rig, JointIndex trunk, Figure& source, const Figure& figure) {
  // These are cosines of half the angle between the two pairs of hips. Beyond a sway, a figure is bending or lying
  // down, and its trunk has to go with it.
  constexpr float kWidestSway = 0.9537F;  // 35 degrees.
  constexpr float kBending = 0.766F;      // 80 degrees.
  const JointIndex parent = rig.skeleton[trunk].parent;
  const Quat own = glm::conjugate(*source.heading) * world_transform(rig.skeleton, source.pose, parent).rotation;
  const Quat shown = glm::conjugate(*figure.heading) * world_transform(rig.skeleton, figure.pose, parent).rotation;
  const Quat turn = glm::conjugate(shown) * own;
  const float share = glm::smoothstep(kBending, kWidestSway, std::abs(turn.w));
  source.pose.rotations[trunk] = mixed(kNoRotation, turn, share) * source.pose.rotations[trunk];
}

/// Brings the source into the space of the figure's pose: as it stands on the stage, or else onto the figure's spot.
void bring_to(const Rig& rig, const Figure& figure, bool keeps_place, Figure& source) {
  const Placement move = keeps_place ? Placement() : stance_of(rig, figure) * stance_of(rig, source).inverse();
  if (keeps_place && source.origin == figure.origin) return;
  place(rig, (move * Placement().shifted(source.origin)).shifted(-figure.origin), source.pose);
}

void override_roots(const Rig& rig, const Mask& mask, float weight, double turn, const Pose& source, Pose& pose) {
  Transform own = world_transform(rig.skeleton, source, rig.pelvis);
  own.rotation = yaw_rotation(-turn) * own.rotation;
  Transform pelvis = mixed(world_transform(rig.skeleton, pose, rig.pelvis), own, weight);
  pelvis.rotation = yaw_rotation(turn * weight) * pelvis.rotation;
  for (const JointIndex joint : mask.outside) pose.set(joint, mixed(pose[joint], source[joint], weight));
  if (mask.has_hips) set_in_world(rig.skeleton, rig.pelvis, pelvis, pose);
}

/// Adds how the source's hips have risen and tilted. Its travel is left out.
void add_to_hips(const Rig& rig, const LayerEffect& effect, float weight, const Figure& source, Figure& figure) {
  const Transform reference = world_transform(rig.skeleton, effect.reference, rig.pelvis);
  const Transform moved = world_transform(rig.skeleton, source.pose, rig.pelvis);
  const Quat change = glm::conjugate(*source.heading) * moved.rotation * glm::conjugate(reference.rotation);
  Transform pelvis = world_transform(rig.skeleton, figure.pose, rig.pelvis);
  pelvis.position.y += (moved.position.y - reference.position.y) * weight;
  pelvis.rotation =
      *figure.heading * mixed(kNoRotation, change, weight) * glm::conjugate(*figure.heading) * pelvis.rotation;
  set_in_world(rig.skeleton, rig.pelvis, pelvis, figure.pose);
}

/// Where a humanoid's feet are, so that they can be put back once its hips have been moved.
class KeptFeet {
 public:
  KeptFeet(const Rig& rig, const Pose& pose) : rig_(rig) {
    for (std::size_t side = 0; side < 2; ++side) {
      const PosedLimb leg(rig.skeleton, rig.humanoid->legs[side], pose);
      ankles_[side] = leg.end();
      // A knee that went all the way to straight would snap.
      reaches_[side] = leg.full_length() * (1 + leg.extension()) / 2;
    }
  }

  void put_back(Pose& pose) const {
    float drop = 0;
    for (std::size_t side = 0; side < 2; ++side) {
      const Vec3 span = world_point(rig_.skeleton, pose, {rig_.humanoid->legs[side].upper}) - ankles_[side].position;
      const float level = glm::length(across(span, kUp));
      const float least = reaches_[side] / 4;
      const float highest = std::sqrt(std::max(reaches_[side] * reaches_[side] - level * level, least * least));
      drop = std::max(drop, span.y - highest);
    }
    shift_joint(rig_.skeleton, rig_.pelvis, -kUp * drop, pose);
    for (std::size_t side = 0; side < 2; ++side) reach(rig_.skeleton, rig_.humanoid->legs[side], ankles_[side], pose);
  }

 private:
  const Rig& rig_;
  std::array<Transform, 2> ankles_;
  std::array<float, 2> reaches_{};
};

}  // namespace

Placement stance_of(const Rig& rig, const Figure& figure) {
  return Placement::taking(GroundPoint(0), figure.position(rig), yaw_between(kNoRotation, *figure.heading));
}

void blend_joints(const Rig& rig, const Layer& layer, float weight, double turn, Figure& source, Figure& figure) {
  const Mask& mask = layer.effect->mask;
  std::optional<KeptFeet> feet;
  if (mask.keeps_feet) feet.emplace(rig, figure.pose);

  if (layer.settings->mode == LayerMode::Additive) {
    if (mask.has_hips) add_to_hips(rig, *layer.effect, weight, source, figure);
    add_members(*layer.effect, weight, source.pose, figure.pose);
  } else {
    if (mask.trunk != kNoJoint) steady_trunk(rig, mask.trunk, source, figure);
    if (mask.has_hips || !mask.outside.empty()) {
      bring_to(rig, figure, layer.takeover.has_value(), source);
      override_roots(rig, mask, weight, turn, source.pose, figure.pose);
    }
    override_members(mask, weight, source.pose, figure.pose);
  }
  if (feet) feet->put_back(figure.pose);

  // A foot that the layer moves counts as down only when it is all the layer's, and that knows where the floor is.
  figure.contacts &= static_cast<Contacts>(~mask.feet);
  if (!layer.takeover) return;
  if (weight == 1) figure.contacts |= static_cast<Contacts>(source.contacts & mask.feet);
  *figure.heading *= yaw_rotation(turn * weight);
}

void blend_curves(const Layer& layer, float weight, std::span<const float> values, Figure& figure) {
  const LayerEffect& effect = *layer.effect;
  const bool is_added = layer.settings->mode == LayerMode::Additive;
  for (const CurveSum& sum : effect.curves) {
    float& value = figure.pose.curves[sum.curve];
    value += (sum.of(values) - (is_added ? sum.of(effect.reference.curves) : value)) * weight;
  }
  for (std::size_t index = 0; index < effect.passed_curves.size(); ++index) {
    const auto& [source, key] = effect.passed_curves[index];
    const std::size_t place = figure.find_gained_curve(key, index);
    if (place == kMostGainedCurves) continue;
    if (place == figure.gained_curves.size()) figure.gained_curves.push_back({key});
    float& value = figure.gained_curves[place].value;
    value += (values[source] - (is_added ? effect.reference.curves[source] : value)) * weight;
  }
}

}  // namespace mocapd
