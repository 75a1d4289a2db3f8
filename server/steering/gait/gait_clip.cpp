#include "steering/gait/gait_clip.hpp"

#include <algorithm>
#include <utility>

#include "steering/gait/usable_frames.hpp"

namespace mocapd {
namespace {

constexpr double kFramesASecond = 30;
constexpr double kSmoothingFrames = 8;  ///< The deviation of a bell that leaves a sixth of a stride's sway.
constexpr Seconds kLongestCycle = 4_s;

// Lengths are metres and speeds metres a second, for a leg of kStandardLeg.
constexpr float kCycleGap = 0.2F;      ///< Between a foot's two ends. A cycle may leave out its closing frame.
constexpr float kSeamlessGap = 0.01F;  ///< The same for one that does not.

/// How far the feet are at the end from where they were at the start, as the hips see them.
float gap_between_ends(const std::vector<CapturedFrame>& all) {
  const auto gap = [&](std::size_t side) {
    const auto from_hips = [&](const CapturedFrame& frame) {
      return yaw_rotation(-frame.yaw) * (frame.ankles[side].position - frame.pelvis);
    };
    return glm::distance(from_hips(all.front()), from_hips(all.back()));
  };
  return std::max({gap(0), gap(1), static_cast<float>(std::abs(all.front().yaw - all.back().yaw))});
}

/// Values for each frame, which carry on past both ends: round and round for a cycle, and otherwise straight on.
template <class Value>
struct Series {
  std::vector<Value> values;
  bool is_cycle = false;

  Value operator[](int index) const {
    const int last = static_cast<int>(values.size()) - 1;
    if (index >= 0 && index <= last) return values[static_cast<std::size_t>(index)];
    const Value travel = values.back() - values.front();
    if (is_cycle) return index < 0 ? (*this)[index + last] - travel : (*this)[index - last] + travel;
    return index < 0 ? 2.0 * values.front() - (*this)[-index] : 2.0 * values.back() - (*this)[2 * last - index];
  }

  Value rate_at(int index, Seconds step) const {
    return ((*this)[index + 1] - (*this)[index - 1]) / (2 * step.count());
  }

  Series smoothed() const {
    constexpr int kReach = 3 * static_cast<int>(kSmoothingFrames);
    static const std::array<double, kReach + 1> bell = [] {
      std::array<double, kReach + 1> weights{};
      for (std::size_t away = 0; away <= kReach; ++away) {
        weights[away] = std::exp(-std::pow(static_cast<double>(away) / kSmoothingFrames, 2) / 2);
      }
      return weights;
    }();
    Series smooth{{}, is_cycle};
    for (int index = 0; std::cmp_less(index, values.size()); ++index) {
      Value sum(0);
      double total = 0;
      for (int away = -kReach; away <= kReach; ++away) {
        const double weight = bell[static_cast<std::size_t>(std::abs(away))];
        sum += (*this)[index + away] * weight;
        total += weight;
      }
      smooth.values.push_back(sum / total);
    }
    return smooth;
  }
};

/// Hips that are carried a little askew still head the way that they travel.
double turn_onto_travel(const GroundPoint& velocity, double yaw, double size) {
  const double askew = wrap_angle(std::atan2(velocity.x, velocity.y) - yaw);
  return askew * glm::smoothstep(0.3, 0.7, glm::length(velocity) / size) *
         (1 - glm::smoothstep(to_radians(20), to_radians(40), std::abs(askew)));
}

std::vector<GaitFrame> follow_hips(const std::vector<CapturedFrame>& all, bool is_cycle, Seconds step, double size) {
  Series<GroundPoint> pelvis{{}, is_cycle};
  for (const CapturedFrame& frame : all) pelvis.values.push_back(ground_of(frame.pelvis));
  const Series<GroundPoint> path = pelvis.smoothed();

  Series<double> yaws{{}, is_cycle};
  for (const CapturedFrame& frame : all) yaws.values.push_back(frame.yaw);
  yaws = yaws.smoothed();
  for (int index = 0; double& yaw : yaws.values) yaw += turn_onto_travel(path.rate_at(index++, step), yaw, size);

  std::vector<GaitFrame> frames;
  for (int index = 0; std::cmp_less(index, all.size()); ++index) {
    const GroundPoint sway = pelvis[index] - path[index];
    const double share = glm::length(sway) / (kWidestSwayOfClips * size) + 1e-9;
    frames.push_back({{.position = pelvis[index] - sway * (std::tanh(share) / share),
                       .velocity = path.rate_at(index, step),
                       .yaw = yaws[index],
                       .turn_rate = yaws.rate_at(index, step)}});
  }
  return frames;
}

/// `pace` is that of the body, since a runner's foot is never quite still.
FootState state_of(const Rig& rig, const Take& take, std::size_t side, const AnkleMotion& ankle, float pace) {
  const Leg& leg = rig.humanoid->legs[side];
  const auto speed_of = [&](const Vec3& point) {
    return glm::length(across(ankle.after * point - ankle.before * point, kUp)) / (ankle.seconds * rig.size());
  };
  const float heel = speed_of(Vec3(0));
  const float ball = speed_of(leg.toe);
  const float height = (level_of(leg, ankle.now) - take.toe_heights[side]) / rig.size();
  return {.grip = (1 - glm::smoothstep(0.15F + 0.1F * pace, 0.45F + 0.3F * pace, std::min(heel, ball))) *
                  (1 - glm::smoothstep(0.06F, 0.12F, height)),
          .pivot = glm::smoothstep(-0.15F, 0.05F, heel - ball),
          .turn_rate = static_cast<float>(yaw_between(ankle.before.rotation, ankle.after.rotation)) / ankle.seconds};
}

}  // namespace

double effort_of(const Waypoint& waypoint, double size) {
  constexpr double kSwingOfFeet = 0.3;  // Metres that they have to go for each radian that the body turns.
  return glm::length(waypoint.velocity) / size + kSwingOfFeet * std::abs(waypoint.turn_rate);
}

GaitClip::GaitClip(const Rig& rig, const Cut& cut) : cut_{cut.take, cut.in_motion(cut.in), cut.out} {
  // A single pose stands for a second.
  const Seconds length = cut_.duration() > 0_s ? cut_.duration() : 1_s;
  const auto steps = static_cast<std::size_t>(std::max(std::round(length.count() * kFramesASecond), 2.0));
  step_ = length / static_cast<double>(steps);

  const std::vector<CapturedFrame> all = measure_frames(rig, cut_, steps);
  const float gap = gap_between_ends(all) / rig.size();
  is_seamless_ = gap < kSeamlessGap;
  frames_ = follow_hips(all, is_seamless_ || (length < kLongestCycle && gap < kCycleGap), step_, rig.size());

  for (std::size_t index = 0; index <= steps; ++index) {
    GaitFrame& frame = frames_[index];
    const std::size_t before = index - std::min<std::size_t>(index, 1);
    const std::size_t after = std::min(index + 1, steps);
    const auto pace = static_cast<float>(glm::length(frame.waypoint.velocity)) / rig.size();
    const float seconds = static_cast<float>(step_.count()) * static_cast<float>(after - before);
    for (std::size_t side = 0; side < 2; ++side) {
      const AnkleMotion ankle{all[before].ankles[side], all[index].ankles[side], all[after].ankles[side], seconds};
      frame.feet[side] = state_of(rig, *cut_.take, side, ankle, pace);
    }
  }
  find_usable_frames(rig, *cut_.take, all, step_, frames_);
}

double GaitClip::within(double frame) const {
  return is_seamless_ ? frame - last() * std::floor(frame / last()) : std::clamp(frame, 0.0, last());
}

GaitFrame GaitClip::frame_at(double frame) const {
  const FramePair pair(within(frame), frames_.size());
  const GaitFrame& from = frames_[pair.before];
  const GaitFrame& to = frames_[pair.after];
  GaitFrame mixed = pair.t < 0.5F ? from : to;
  mixed.waypoint = between(from.waypoint, to.waypoint, step_, pair.t);
  for (std::size_t side = 0; side < 2; ++side) {
    for (const auto part : {&FootState::grip, &FootState::pivot, &FootState::turn_rate}) {
      mixed.feet[side].*part = std::lerp(from.feet[side].*part, to.feet[side].*part, pair.t);
    }
  }
  return mixed;
}

void GaitClip::sample(const Rig& rig, double frame, Pose& pose) const {
  cut_.clip().sample(between(cut_.in, cut_.out, within(frame) / last()), pose);
  place(rig, frame_at(frame).waypoint.stance().inverse(), pose);
}

}  // namespace mocapd
