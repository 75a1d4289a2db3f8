#include "steering/walk/leg_fitting.hpp"

#include <algorithm>

#include "steering/walk/correction.hpp"

namespace mocapd {
namespace {

constexpr float kFullestReach = 0.992F;  ///< Of a leg, unless the capture has it straighter.

// These are metres, for a leg of kStandardLeg.
constexpr float kDeepestDip = 0.1F;
constexpr float kMostLift = 0.02F;  ///< Of a foot that its leg does not quite reach.

float reach_of(const PosedLimb& leg) { return std::max(leg.extension(), kFullestReach) * leg.full_length(); }

/// How far above the ankle a leg of this length would end, if it kept its place on the ground.
float shortfall_of(const PosedLimb& leg, float length, const Vec3& ankle) {
  const Vec3 span = leg.root() - ankle;
  return span.y - std::sqrt(std::max(length * length - span.x * span.x - span.z * span.z, 0.0F));
}

/// The smoothest dip of the pelvis with which both legs all but reach.
std::vector<double> dips_for(const Rig& rig, const BodyMotion& motion, Seconds step) {
  constexpr double kToReach = 3e5;
  constexpr double kToRise = 1e3;
  constexpr int kRounds = 3;
  std::vector<CorrectionCosts<double>> costs(motion.poses.size());
  for (std::size_t frame = 0; frame < costs.size(); ++frame) {
    for (std::size_t side = 0; side < 2; ++side) {
      const PosedLimb leg(rig.skeleton, rig.humanoid->legs[side], motion.poses[frame]);
      const float shortfall = shortfall_of(leg, reach_of(leg), motion.feet[side][frame].ankle.position);
      costs[frame].goal = std::max<double>(costs[frame].goal, std::min(shortfall, kDeepestDip * rig.size()));
    }
  }
  std::vector<double> dips(costs.size());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t frame = 0; frame < costs.size(); ++frame) {
      costs[frame].away = costs[frame].goal > std::max(dips[frame], 0.0) ? kToReach : kToRise;
    }
    dips = fit_correction<double>(costs, step);
  }
  return dips;
}

/// What to add to the knee's flexion. A knee that is solved afresh in each frame snaps as it straightens, though its
/// angle then hardly changes the leg's length, so there it follows a smooth curve instead.
std::vector<double> bends_for(std::span<const PosedLimb> legs, std::span<const FootFrame> feet, Seconds step) {
  constexpr double kToKeepLength = 4e7;  // For a knee that is folded flat.
  std::vector<CorrectionCosts<double>> costs;
  costs.reserve(legs.size());
  for (const PosedLimb& leg : legs) {
    const float flexion =
        leg.flexion_at(std::min(glm::distance(leg.root(), feet[costs.size()].ankle.position), reach_of(leg)));
    // A captured knee that is bent a little backwards is left so, unless the leg has to shorten.
    const float straightest = std::abs(std::min(leg.flexion(), 0.0F));
    const float wanted =
        std::lerp(leg.flexion(), flexion, straightest > 0 ? glm::smoothstep(0.0F, 0.2F, flexion - straightest) : 1);
    costs.push_back(
        {.away = kToKeepLength * std::pow(std::sin(std::max(flexion, 0.1F) / 2), 2), .goal = wanted - leg.flexion()});
  }
  return fit_correction<double>(costs, step);
}

/// A leg that is not quite the right length moves its foot up or down and does not drag it. Its knee turns with it.
void pose_leg(PosedLimb& leg, double bend, Transform ankle, float size, Pose& pose) {
  const Quat turn = yaw_rotation(yaw_between(leg.end().rotation, ankle.rotation) / 2);
  leg.bend(leg.flexion() + static_cast<float>(bend));
  const float shortfall = shortfall_of(leg, leg.length_at(leg.flexion()), ankle.position);
  ankle.position.y += std::clamp(shortfall, -kMostLift * size, kMostLift * size);
  leg.point_at(ankle.position);
  leg.swivel(turn * leg.pole());
  leg.put_back(ankle.rotation, pose);
}

}  // namespace

void fit_legs(const Rig& rig, Seconds step, BodyMotion& motion) {
  const std::vector<double> dips = dips_for(rig, motion, step);
  for (std::size_t frame = 0; frame < dips.size(); ++frame) {
    shift_figure(rig, -kUp * static_cast<float>(dips[frame]), motion.poses[frame]);
  }
  for (std::size_t side = 0; side < 2; ++side) {
    std::vector<PosedLimb> legs;
    legs.reserve(motion.poses.size());
    for (const Pose& pose : motion.poses) legs.emplace_back(rig.skeleton, rig.humanoid->legs[side], pose);
    const std::vector<double> bends = bends_for(legs, motion.feet[side], step);
    for (std::size_t frame = 0; frame < legs.size(); ++frame) {
      pose_leg(legs[frame], bends[frame], motion.feet[side][frame].ankle, rig.size(), motion.poses[frame]);
    }
  }
}

}  // namespace mocapd
