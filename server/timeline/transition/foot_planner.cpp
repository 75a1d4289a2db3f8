#include "timeline/transition/foot_planner.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "timeline/transition/foot_track.hpp"

namespace mocapd {
namespace {

// Lengths are metres for a leg of kStandardLeg. The weights were tuned on the measures that docs/seams.md gives.

// What shapes a curve. See CurveCosts.
constexpr float kGripStiffness = 1.6e5F;   ///< A planted toe does not move,
constexpr float kFloorStiffness = 6.6e5F;  ///< does not rise,
constexpr float kTiltStiffness = 2.2e4F;   ///< and stays flat.
constexpr float kSpring = 1900;            ///< No offset is larger than it need be.
constexpr float kSoftSpring = 1000;        ///< For a foot that does better to wait for a later swing.
constexpr float kCarrying = 3e5F;          ///< A free foot goes where the blend of its leg takes it.

// An added step.
constexpr std::array<std::size_t, 2> kStepSpans = {9, 13};  ///< A quick one and a slow one.
constexpr float kStepHeight = 0.066F;
constexpr float kHeightToTravel = 2;
constexpr float kCoastingSeconds = 0.1F;  ///< For which a gap in velocity adds to the travel.
constexpr float kClearOfGround = 0.039F;  ///< The foot travels only above this,
constexpr float kRaised = 0.022F;         ///< and bears no weight above this.

// The pelvis comes down for a leg that would be stretched past kEasyReach of its length.
constexpr float kEasyReach = 0.97F;
constexpr float kDeepestDip = 0.12F;
constexpr float kDeepestLiveDip = 0.05F;
constexpr float kDipAcceleration = 2.2F;  ///< Metres a second squared.
constexpr float kSwingingShare = 0.75F;   ///< How much a swinging leg's reach matters, against a planted one's.

constexpr float kRiseAcceleration = 7.2F;  ///< Of a foot that is lifted clear of the floor.

// What chooses among the options, each against the integral of the offset's squared acceleration.
constexpr float kCostOfStep = 30;
constexpr float kCostOfSlide = 6.4e4F;      ///< A metre.
constexpr float kCostOfDip = 1e4F;          ///< A square metre, at each knot.
constexpr float kCostOfOverreach = 2.2e4F;  ///< The same.
constexpr float kCostOfHop = 40;            ///< For each knot at which a step leaves the other foot swinging.
constexpr float kCostOfHover = 1100;        ///< For each knot at which both feet are raised.

/// From 0 to 1. A step is no higher than its gap calls for, so that a small gap gets a small correction.
float step_size_for(const Gap& gap, float size) {
  const float travel = glm::length(across(gap.size, kUp)) + kCoastingSeconds * glm::length(across(gap.rate, kUp));
  return std::min(kHeightToTravel * travel / (kStepHeight * size), 1.0F);
}

/// One way for a foot to cross the seam.
struct Option {
  OffsetCurve travel;
  Knots::Array<float> lift{};
  Knots::Array<float> dip{};  ///< That the leg needs.
  float cost = 0;

  // A bit for each knot.
  std::uint32_t raised = 0;    ///< The foot is well above where it was captured.
  std::uint32_t stepping = 0;  ///< The capture stands on it, but it is raised.
  std::uint32_t standing = 0;  ///< It bears weight.
};

class FootPlanner {
 public:
  FootPlanner(const Knots& knots, const FootTrack& track, const Leg& leg)
      : knots_(knots),
        track_(track),
        leg_(leg),
        size_(leg.length / kStandardLeg),
        step_size_(step_size_for(track.toe_gap, size_)) {
    CurveCosts height;
    CurveCosts tilt;
    for (std::size_t knot = 0; knot < knots.count(); ++knot) {
      const float grip = track.grip_at(knot);
      height.pull_to_capture(knots, knot, kSpring + kFloorStiffness * grip, track.toe_gap);
      height.pull(knot, kCarrying * track.freedom[knot], track.carried[knot]);
      tilt.pull_to_capture(knots, knot, kSpring + kTiltStiffness * grip, track.turn_gap);
    }
    height_ = fit_offset(knots, track.toe_gap, height);
    turn_ = fit_turn(tilt);
    for (std::size_t knot = 0; knot < knots.count(); ++knot) {
      const Vec3& heel = track.toe_to_ankle[knot];
      ankle_swing_[knot] = from_rotation_vector(turn_.at_knot(knots, knot)) * heel - heel;
    }
  }

  /// Without an added step, then with one at each time at which it could help.
  std::vector<Option> options() const {
    std::vector<Option> all;
    all.reserve(knots_.count());
    all.push_back(option(std::nullopt, kSpring));
    if (all[0].cost <= kCostOfStep * step_size_) return all;
    all.push_back(option(std::nullopt, kSoftSpring));
    for (const std::size_t longest : kStepSpans) {
      const std::size_t spans = std::min(longest, knots_.last - knots_.first_free());
      for (std::size_t first = knots_.first_free() - 1; first + spans + 1 < knots_.count(); first += longest / 4) {
        const float grip = std::accumulate(&track_.grip[first], &track_.grip[first + spans], 0.0F);
        if (grip > 1) all.push_back(option(Step{first, spans}, kSpring));
      }
    }
    return all;
  }

  FootPlan finish(const Option& chosen) const {
    FootPlan foot{chosen.travel, turn_, chosen.lift, track_.freedom};
    for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
      foot.grip[knot] = (track_.grip[std::max<std::size_t>(knot, 1) - 1] + track_.grip[knot]) / 2;
    }
    foot.braking = track_.braking;
    const Knots::Array<float> clearance = clearance_for(chosen);
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
        foot.shift.sides[side][knot].y = height_.sides[side][knot].y + chosen.lift[knot] + clearance[knot];
      }
    }
    return foot;
  }

 private:
  struct Step {
    std::size_t first;
    std::size_t spans;
  };

  /// Rotation vectors do not add as rotations do, so the gap is corrected until both sides give the same foot.
  OffsetCurve fit_turn(const CurveCosts& costs) const {
    const SplineWeights at_seam(knots_, SeamTime::before_by(0));
    Gap gap = track_.turn_gap;
    for (int round = 0; round < 3; ++round) {
      const Vec3 before = fit_offset(knots_, gap, costs).at(at_seam);
      gap.size = rotation_vector(from_rotation_vector(before) * from_rotation_vector(track_.turn_gap.size)) - before;
    }
    return fit_offset(knots_, gap, costs);
  }

  /// The gentle rise that keeps the foot out of the floor, and a swinging toe from scraping along it.
  Knots::Array<float> clearance_for(const Option& chosen) const {
    const auto toe_at = [&](std::size_t knot) { return track_.toe[knot] + chosen.travel.at_knot(knots_, knot); };
    Knots::Array<float> rise{};
    for (std::size_t knot = 2; knot + 2 < knots_.count(); ++knot) {
      const float speed =
          glm::length(across(toe_at(knot + 1) - toe_at(knot - 1), kUp)) / (2 * static_cast<float>(knots_.step) * size_);
      const float toe = track_.toe[knot].y + height_.at_knot(knots_, knot).y + chosen.lift[knot];
      const float ankle = toe + track_.toe_to_ankle[knot].y + ankle_swing_[knot].y;
      const float lowest_toe =
          std::min(track_.toe[knot].y, track_.toe_floor + kClearOfGround * size_ * glm::smoothstep(0.3F, 1.0F, speed));
      raise_hill(knots_, knot, std::max(lowest_toe - toe, track_.ankle_floor - ankle), kRiseAcceleration, rise);
    }
    return rise;
  }

  Option option(std::optional<Step> step, float spring) const {
    Option result;
    if (step) {
      result.cost = kCostOfStep * step_size_;
      for (std::size_t n = 1; n < step->spans; ++n) {
        const float phase = static_cast<float>(n) / static_cast<float>(step->spans);
        result.lift[step->first + n] = kStepHeight * step_size_ * size_ * 4 * phase * (1 - phase);
      }
    }
    CurveCosts costs;
    Knots::Array<float> grip{};
    for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
      costs.pull_to_capture(knots_, knot, spring, track_.toe_gap);
      costs.pull(knot, kCarrying * track_.freedom[knot], track_.carried[knot]);
    }
    for (std::size_t span = 0; span + 1 < knots_.count(); ++span) {
      const bool clear = result.lift[span] + result.lift[span + 1] > 2 * kClearOfGround * step_size_ * size_;
      grip[span] = clear ? 0 : track_.grip[span];
      costs.moving[span] = kGripStiffness * grip[span];
    }
    result.travel = fit_offset(knots_, track_.toe_gap, costs);
    judge_travel(result, grip);
    judge_stance(result);
    return result;
  }

  void judge_travel(Option& option, const Knots::Array<float>& grip) const {
    const auto step = static_cast<float>(knots_.step);
    for (std::size_t knot = 1; knot + 1 < knots_.count(); ++knot) {
      const Knots::Array<Vec3>& points = option.travel.sides[knot >= knots_.seam ? 1 : 0];
      const Vec3 move = across(points[knot + 1] - points[knot], kUp) / size_;
      const Vec3 swerve = move - across(points[knot] - points[knot - 1], kUp) / size_;
      option.cost +=
          glm::dot(swerve, swerve) / (step * step * step) + kCostOfSlide * grip[knot] * grip[knot] * glm::length(move);
    }
  }

  /// Live changes may come so often that their dips would add up, so what is there already counts.
  float deepest_dip(std::size_t knot) const {
    const float deepest = kDeepestDip * size_;
    return knots_.is_one_sided() ? std::clamp(kDeepestLiveDip * size_ - track_.crouch[knot], 0.0F, deepest) : deepest;
  }

  void judge_stance(Option& option) const {
    const auto rise_at = [&](std::size_t knot) { return height_.at_knot(knots_, knot).y + option.lift[knot]; };
    for (std::size_t knot = 0; knot < knots_.count(); ++knot) {
      const float rise = rise_at(knot);
      const bool raised =
          std::max(rise, (rise + rise_at(std::min(knot + 1, knots_.count() - 1))) / 2) > kRaised * size_;
      const std::uint32_t bit = 1U << knot;
      const float grip = track_.grip_at(knot);
      if (raised) option.raised |= bit;
      if (grip > 0.5F) (raised ? option.stepping : option.standing) |= bit;

      // The pelvis comes down until the leg reaches, as far as it may. The rest is overreach.
      const Vec3 leg = track_.hip_to_ankle[knot] + ankle_swing_[knot] +
                       across(option.travel.at_knot(knots_, knot), kUp) + kUp * rise;
      const float longest = std::max(track_.easy_reach[knot], kEasyReach * leg_.length);
      if (glm::dot(leg, leg) <= longest * longest) continue;
      const float spread = leg.x * leg.x + leg.z * leg.z;
      const float needed = -leg.y - std::sqrt(std::max(longest * longest - spread, 0.0F));
      const float weight = std::lerp(kSwingingShare, 1.0F, grip) * (1 - track_.freedom[knot]);
      const float dip = std::clamp(needed, 0.0F, deepest_dip(knot));
      const float overreach = std::max(glm::length(leg + kUp * dip) - longest, 0.0F);
      option.dip[knot] = dip * weight;
      option.cost +=
          weight * (kCostOfDip * dip * dip + kCostOfOverreach * overreach * (overreach + 0.05F)) / (size_ * size_);
    }
  }

  const Knots& knots_;
  const FootTrack& track_;
  const Leg& leg_;
  float size_;
  float step_size_;
  OffsetCurve height_;
  OffsetCurve turn_;
  Knots::Array<Vec3> ankle_swing_{};  ///< How turning the foot about its toe moves the ankle.
};

float cost_together(const Option& a, const Option& b) {
  const std::uint32_t stepping = a.stepping | b.stepping;
  const int hops = std::popcount(stepping & ~(a.standing | b.standing));
  const int hovers = std::popcount(stepping & a.raised & b.raised);
  return a.cost + b.cost + kCostOfHop * static_cast<float>(hops) + kCostOfHover * static_cast<float>(hovers);
}

}  // namespace

std::array<FootPlan, 2> plan_feet(const SeamMotion& motion, const SeamPoses& around, const Knots& knots,
                                  const KnotPoses& poses, Knots::Array<float>& dip) {
  const Rig& rig = motion.rig;
  const std::array tracks = {track_foot(motion, around, knots, poses, 0), track_foot(motion, around, knots, poses, 1)};
  const FootPlanner left(knots, tracks[0], rig.humanoid->legs[0]);
  const FootPlanner right(knots, tracks[1], rig.humanoid->legs[1]);
  const std::vector<Option> left_options = left.options();
  const std::vector<Option> right_options = right.options();

  std::pair best{left_options.data(), right_options.data()};
  float least = std::numeric_limits<float>::infinity();
  for (const Option& a : left_options) {
    for (const Option& b : right_options) {
      if (const float cost = cost_together(a, b); cost < least) {
        least = cost;
        best = {&a, &b};
      }
    }
  }
  for (std::size_t knot = 0; knot < knots.count(); ++knot) {
    raise_hill(knots, knot, std::max(best.first->dip[knot], best.second->dip[knot]), kDipAcceleration, dip);
  }
  return {left.finish(*best.first), right.finish(*best.second)};
}

}  // namespace mocapd
