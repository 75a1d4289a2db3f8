#include "timeline/transition/limb_curves.hpp"

#include <algorithm>
#include <bit>

#include "support/prefetcher.hpp"

namespace mocapd {
namespace {

LimbControls controls_at(const LimbPlans& plans, std::size_t knot, bool after) {
  const auto offset = [&](const OffsetCurve& curve) { return curve.sides[after ? 1 : 0][knot]; };
  const auto of_limb = [&](const LimbPlan& limb) {
    return LimbControls::OfLimb{offset(limb.shift), limb.bend[knot], limb.pole[knot], limb.pole_share[knot]};
  };
  const auto of_foot = [&](const FootPlan& foot) {
    return LimbControls::OfFoot{offset(foot.shift), foot.freedom[knot], offset(foot.turn), foot.grip[knot]};
  };
  return {.arms = {of_limb(plans.arms[0]), of_limb(plans.arms[1])},
          .legs = {of_limb(plans.legs[0]), of_limb(plans.legs[1])},
          .feet = {of_foot(plans.feet[0]), of_foot(plans.feet[1])},
          .lifts = {plans.feet[0].lift[knot], plans.feet[1].lift[knot]},
          .dip = plans.dip[knot]};
}

}  // namespace

LimbCurves::LimbCurves(const Knots& knots, const LimbPlans& plans) : knots_(knots) {
  rows_.reserve(knots.count() + 3);
  for (std::size_t knot = 0; knot <= knots.seam + 1; ++knot) {
    rows_.push_back(std::bit_cast<Row>(controls_at(plans, knot, false)));
  }
  for (std::size_t knot = knots.seam - 1; knot <= knots.last; ++knot) {
    rows_.push_back(std::bit_cast<Row>(controls_at(plans, knot, true)));
  }
}

const LimbCurves::Row& LimbCurves::row(std::size_t knot, bool after) const {
  // A knot that lies further past the seam has no weight.
  return rows_[after ? std::max(knot, knots_.seam - 1) + 3 : std::min(knot, knots_.seam + 1)];
}

void LimbCurves::sample(SeamTime time, LimbControls& controls) const {
  const SplineWeights weights(knots_, time);
  const auto& [a, b, c, d] = weights.index;
  const std::array rows = {&row(a, time.after), &row(b, time.after), &row(c, time.after), &row(d, time.after)};
  Row sum;
  for (std::size_t n = 0; n < sum.size(); ++n) {
    sum[n] = (*rows[0])[n] * weights.weight[0] + (*rows[1])[n] * weights.weight[1] + (*rows[2])[n] * weights.weight[2] +
             (*rows[3])[n] * weights.weight[3];
  }
  controls = std::bit_cast<LimbControls>(sum);
}

void LimbCurves::prefetch(SeamTime time, Prefetcher& prefetcher) const {
  const SplineWeights weights(knots_, time);
  prefetcher.fetch(std::span(&row(weights.index.front(), time.after), &row(weights.index.back(), time.after) + 1));
}

}  // namespace mocapd
