#include "timeline/transition/limb_plan.hpp"

#include <algorithm>

namespace mocapd {
namespace {

// What shapes the curves. See CurveCosts.
constexpr float kFollowing = 1.4e5F;    ///< An end keeps up with the blend to about 3 Hz.
constexpr float kFirmFollowing = 1e6F;  ///< A planned foot is followed more closely.
constexpr float kFreeBend = 1e5F;       ///< A hinge keeps to its range,
constexpr float kFirmBend = 5.3e7F;     ///< and gives a planted leg its length, the more so the more it is bent.

constexpr float kSoftKnee = 0.42F;     ///< Radians. A blend leaves a limb no straighter, unless the capture does.
constexpr float kQuickestSwivel = 15;  ///< Radians a second.

constexpr float kTellingBend = 0.19F;  ///< Radians. A blend that bends a limb by this much shows its twist.

/// How much a limb shortens for a radian of flexion, as a share of its length.
float shortening_at(float flexion) { return std::sin(std::max(flexion, 0.0F) / 2) / 2; }

}  // namespace

LimbPlanner::LimbPlanner(const Skeleton& skeleton, const Limb& limb, const Knots& knots, const KnotPoses& poses,
                         const SeamPoses& around)
    : knots_(knots) {
  blended_.reserve(knots.count());
  for (std::size_t knot = 0; knot < knots.count(); ++knot) {
    const PosedLimb captured(skeleton, limb, poses.captured[knot]);
    captured_end_[knot] = captured.end().position;
    captured_flexion_[knot] = captured.flexion();
    least_flexion_[knot] = std::min(captured.flexion(), kSoftKnee);
    most_flexion_[knot] = std::max(captured.flexion(), kTightestFold);
    blended_.emplace_back(skeleton, limb, poses.blended[knot]);
  }
  end_gap_ = around.position_gap([&](const Pose& pose) { return world_transform(skeleton, pose, limb.end).position; });
}

Knots::Array<Vec3> LimbPlanner::blended_ends() const {
  Knots::Array<Vec3> ends{};
  for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
    PosedLimb limb = blended_[knot];
    limb.bend(std::clamp(limb.flexion(), least_flexion_[knot], most_flexion_[knot]));
    ends[knot] = limb.end().position;
  }
  return ends;
}

LimbPlan LimbPlanner::plan(const Knots::Array<Vec3>& goals, const Knots::Array<float>& firmness,
                           const Vec3& braking) const {
  CurveCosts costs;
  for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
    costs.pull(knot, kFollowing + kFirmFollowing * firmness[knot], goals[knot] - captured_end_[knot]);
  }
  LimbPlan plan{fit_offset(knots_, {end_gap_.size, end_gap_.rate - braking}, costs)};

  Knots::Array<Vec3> ends{};
  for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
    ends[knot] = captured_end_[knot] + plan.shift.at(SplineWeights(knots_, knots_.time(knot)));
  }
  plan.bend = fit_bend(ends, firmness);
  fit_pole(ends, plan);
  return plan;
}

Knots::Array<float> LimbPlanner::fit_bend(const Knots::Array<Vec3>& goals, const Knots::Array<float>& firmness) const {
  Knots::Array<float> wanted{};
  Knots::Array<float> weights{};
  for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
    const PosedLimb& limb = blended_[knot];
    const float free = std::clamp(limb.flexion(), least_flexion_[knot], most_flexion_[knot]);
    // A hinge that the capture itself bends backwards is measured from there, so that it does not flip forwards.
    const float exact = limb.flexion_at(glm::distance(limb.root(), goals[knot])) + 2 * std::min(free, 0.0F);
    const float firm = std::clamp(exact, least_flexion_[knot], most_flexion_[knot]);
    const float slope = shortening_at(firm);
    wanted[knot] = std::lerp(free, firm, firmness[knot]) - limb.flexion();
    weights[knot] = kFreeBend + kFirmBend * firmness[knot] * firmness[knot] * slope * slope;
  }
  return fit_curve(knots_, wanted, weights);
}

void LimbPlanner::fit_pole(const Knots::Array<Vec3>& goals, LimbPlan& plan) const {
  // A capture may flip a limb over in one frame. The pole goes round after it, and so never passes through zero.
  const float most = kQuickestSwivel * static_cast<float>(knots_.step);
  Knots::Array<Vec3> poles{};
  Knots::Array<float> need{};
  for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
    PosedLimb limb = blended_[knot];
    limb.bend(limb.flexion() + plan.bend[knot]);
    const float openness = glm::smoothstep(kOpenLimb[0], kOpenLimb[1], limb.extension());
    limb.point_at(openness == 1 ? goals[knot] : glm::mix(limb.end().position, goals[knot], openness));
    poles[knot] = limb.pole();
    if (knot > 0) {
      const Vec3 axis = direction_of(limb.end().position - limb.root());
      const Vec3 last = direction_of(across(poles[knot - 1], axis), poles[knot]);
      const float turn = std::atan2(glm::dot(glm::cross(last, poles[knot]), axis), glm::dot(last, poles[knot]));
      poles[knot] = glm::angleAxis(std::clamp(turn, -most, most), axis) * last;
    }
    need[knot] = glm::smoothstep(0.0F, kTellingBend, std::abs(limb.flexion() - captured_flexion_[knot]));
  }

  plan.pole = smoothed(knots_, poles);
  if (knots_.is_one_sided()) {  // It has to start on the pole that is on display.
    plan.pole[1] = poles[1];
    plan.pole[0] = 2.0F * poles[1] - plan.pole[2];
  }

  // It counts from the first knot at which the blend changes the flexion to the last.
  const std::size_t first = knots_.is_one_sided() ? 0 : Knots::kPinned;
  for (std::size_t knot = first; knot + Knots::kPinned <= knots_.last; ++knot) {
    const std::span<const float> all(need.data(), knots_.count());
    plan.pole_share[knot] = std::ranges::max(knot < knots_.seam && first > 0 ? all.first(knot + 1) : all.subspan(knot));
  }
}

}  // namespace mocapd
