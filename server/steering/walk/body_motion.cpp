#include "steering/walk/body_motion.hpp"

#include <algorithm>
#include <utility>

#include "steering/walk/stride_pose.hpp"
#include "steering/walk/walk_maker.hpp"

namespace mocapd {
namespace {

constexpr Seconds kSteadying = 1_s;  ///< In which the pelvis loses its sway, as it comes onto a mark.

/// Every StridePose here has the waypoint of its moment at the origin, heading along +Z.
class BodyMover {
 public:
  BodyMover(const Gait& gait, const Route& route)
      : rig_(gait.rig()),
        route_(route),
        scratch_(rest_pose(rig_.skeleton)),
        rest_(rig_),
        shown_(rig_),
        shown_before_(rig_),
        shown_step_(1_s / gait.rate()) {
    gait.rest().clip->sample(rig_, gait.rest().frame, scratch_);
    rest_.take(rig_, scratch_);
  }

  void begin(const WalkStart& start, const MatchedFrame& first) {
    is_from_rest_ = start.pose.size() == 0;
    if (is_from_rest_) return;
    const auto take = [&](const Pose& pose, Seconds time, StridePose& into) {
      scratch_ = pose;
      place(rig_, stance_at(time).inverse(), scratch_);
      into.take(rig_, scratch_);
    };
    take(start.pose, 0_s, shown_);
    take(start.before, -start.step, shown_before_);
    jump(first, 0_s, 0_s, start.step);
  }

  void add_frame(const MatchedFrame& matched, Seconds now, BodyMotion& motion) {
    if (matched.is_jump && now > 0_s) jump(matched, now, now - shown_step_, shown_step_);
    std::swap(shown_, shown_before_);
    const Fit fit = sample(matched, now, now, shown_);
    const std::array levels = {level(shown_, 0), level(shown_, 1)};
    if (offset_) offset_->add_to(shown_, now - jumped_at_);
    if (now == 0_s && is_from_rest_) shown_before_ = shown_;

    const Placement stance = stance_at(now);
    Pose& pose = motion.poses.emplace_back(rig_.skeleton.size());
    shown_.give(rig_, pose);
    place(rig_, stance * steadying(now), pose);

    const GaitFrame captured = matched.time.clip->frame_at(matched.time.frame);
    for (std::size_t side = 0; side < 2; ++side) {
      FootFrame foot{stance * shown_.all[shown_.ankle(side)], captured.feet[side],
                     static_cast<float>(effort_of(route_.at(now), rig_.size()))};
      // An offset must not take a foot into the floor, and one that holds it up keeps it from gripping.
      const float floor = std::min(levels[side], level(rest_, side)) - 0.01F * rig_.size();
      const float height = now == 0_s ? level(shown_, side) : std::max(level(shown_, side), floor);
      foot.ankle.position.y += height - level_of(rig_.humanoid->legs[side], foot.ankle);
      foot.state.grip *= 1 - glm::smoothstep(0.025F, 0.06F, (height - levels[side]) / rig_.size());
      foot.state.turn_rate *=
          fit.vigour * static_cast<float>(matched.frames_a_second * matched.time.clip->step().count());
      motion.feet[side].push_back(foot);
    }
  }

 private:
  static float level(const StridePose& pose, std::size_t side) { return pose.all.positions[pose.ankle(side)].y; }

  Placement stance_at(Seconds time) const { return route_.at(time).stance().shifted(-route_.points[0].position); }

  /// The motion that has `matched` at the time `now`, as it is at another.
  Fit sample(const MatchedFrame& matched, Seconds now, Seconds time, StridePose& pose) {
    const double frame = matched.time.frame + matched.frames_a_second * (time - now).count();
    matched.time.clip->sample(rig_, frame, scratch_);
    pose.take(rig_, scratch_);
    const Waypoint captured = matched.time.clip->frame_at(frame).waypoint;
    if (route_.idle && route_.idle->clip == matched.time.clip) return {};
    const Fit fit = fit_of(route_, time, captured, rig_.size());

    const std::array feet = {pose.all.positions[pose.ankle(0)], pose.all.positions[pose.ankle(1)]};
    if (fit.vigour < 1) pose.mix_towards(rest_, 1 - fit.vigour);
    const GroundPoint travel = Placement::taking(GroundPoint(0), GroundPoint(0), -captured.yaw) * captured.velocity;
    const Vec3 along = direction_of(Vec3(travel.x, 0, travel.y));
    for (std::size_t side = 0; side < 2; ++side) {
      const float swing = glm::dot(feet[side] - rest_.all.positions[rest_.ankle(side)], along);
      pose.all.positions[pose.ankle(side)] += along * (swing * (fit.stride - fit.vigour));
    }
    return fit;
  }

  /// `at` is the time of the last pose that was shown, and `step` how long before it the other was.
  void jump(const MatchedFrame& matched, Seconds now, Seconds at, Seconds step) {
    std::array next = {StridePose(rig_), StridePose(rig_)};
    sample(matched, now, at, next[0]);
    sample(matched, now, at - step, next[1]);
    offset_.emplace(shown_, shown_before_, next[0], next[1], step,
                    matched.is_jump ? JumpOffset::Onset::Gentle : JumpOffset::Onset::AtOnce);
    jumped_at_ = at;
  }

  /// What keeps the pelvis near its route, and at the end brings it exactly onto a mark.
  Placement steadying(Seconds now) const {
    const Transform pelvis = shown_.all[shown_.pelvis()];
    const GroundPoint sway = ground_of(pelvis.position);
    const double widest = kWidestSwayOfWalks * rig_.size();
    const GroundPoint kept = sway * (widest / std::max(glm::length(sway), widest));

    const Seconds end = route_.duration() + kSettling / 2;
    const Seconds from = std::max(end - kSteadying, 0_s);
    const double share = route_.mark.to ? eased((now - from) / (end - from)) : 0;
    if (share == 0) return Placement().shifted(kept - sway);
    const Quat girdle = pelvis.rotation * relative_to(rig_.skeleton, shown_.all, rig_.pelvis, rig_.girdle).rotation;
    return Placement::taking(sway, kept * (1 - share), -share * yaw_between(rig_.forward, girdle));
  }

  const Rig& rig_;
  const Route& route_;
  Pose scratch_;
  StridePose rest_;
  StridePose shown_;
  StridePose shown_before_;
  Seconds shown_step_;
  std::optional<JumpOffset> offset_;
  Seconds jumped_at_{};
  bool is_from_rest_ = false;
};

}  // namespace

BodyMotion move_body(const Gait& gait, const WalkStart& start, const Route& route,
                     std::span<const MatchedFrame> matched) {
  BodyMover mover(gait, route);
  mover.begin(start, matched.front());
  BodyMotion motion;
  motion.poses.reserve(matched.size());
  for (std::size_t frame = 0; frame < matched.size(); ++frame) {
    mover.add_frame(matched[frame], Seconds(static_cast<double>(frame) / gait.rate()), motion);
  }
  return motion;
}

}  // namespace mocapd
