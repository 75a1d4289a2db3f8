#include "steering/walk/matching.hpp"

#include <algorithm>
#include <utility>

#include "steering/gait/features.hpp"

namespace mocapd {
namespace {

constexpr Seconds kBetweenSearches = 0.1_s;
/// A jump has to be this much cheaper than playing on, since each one costs a little of the capture's truth.
constexpr float kCostOfAJump = 0.7F;
constexpr float kShareToBeat = 0.8F;
/// One to so few frames away is no change of motion, and would only stall it.
constexpr double kLeastJump = 8;

class Matcher {
 public:
  Matcher(const Gait& gait, const Route& route) : gait_(gait), route_(route), step_(1_s / gait.rate()) {}

  void begin(const WalkStart& start, std::optional<std::uint64_t> seed) {
    if (route_.idle) {
      time_ = {route_.idle->clip, static_cast<double>(route_.idle->first)};
      is_idling_ = true;
    } else if (start.planner == &gait_ && start.phase >= 0) {
      time_ = gait_.time_at(start.phase);
      has_jumped_ = false;
    } else if (start.pose.size() > 0) {
      time_ = nearest(gait_.index(), features_of(start), 0_s);
    } else {
      const std::vector<FeatureIndex::Entry>& stands = gait_.standing_index().entries();
      time_ = seed ? gait_.time_at(stands[*seed % stands.size()].frame) : gait_.rest();
    }
  }

  /// The frame at `now`, after which it has moved on to the next.
  MatchedFrame next(Seconds now) {
    if (is_idling_ && now + step_ >= route_.idle->duration()) {
      leave_idle(now);
    } else if (!is_idling_ && !is_settled_) {
      choose(now);
    }
    const double tempo = is_idling_ || is_settled_ ? 1 : fit_of(route_, now, captured().waypoint, size()).tempo;
    if (is_settled_ && !goes_on_standing()) direction_ = -direction_;
    const bool is_still = is_settled_ && !goes_on_standing();
    const MatchedFrame frame{time_, is_still ? 0 : direction_ * tempo / time_.clip->step().count(),
                             std::exchange(has_jumped_, false)};
    time_.frame += frame.frames_a_second * step_.count();
    if (!is_idling_) pass_end();
    return frame;
  }

 private:
  double size() const { return gait_.rig().size(); }
  GaitFrame captured() const { return time_.clip->frame_at(time_.frame); }

  Features features_of(const WalkStart& start) const {
    std::array poses = {start.pose, start.before};
    const Placement turn_back = Placement::taking(GroundPoint(0), GroundPoint(0), -start.waypoint.yaw);
    for (Pose& pose : poses) place(gait_.rig(), turn_back, pose);
    return pose_features(gait_.rig(), poses[0], poses[1], start.step);
  }

  Features query_for(const Features& pose, Seconds now) const {
    return with_future(
        pose, [&](Seconds later) { return route_.at(now + later); }, size());
  }

  GaitTime nearest(const FeatureIndex& index, const Features& pose, Seconds now) const {
    return gait_.time_at(index.nearest_frame(query_for(pose, now)));
  }

  void jump_to(const GaitTime& time) {
    time_ = time;
    has_jumped_ = true;
  }

  void leave_idle(Seconds now) {
    Pose pose(gait_.rig().skeleton.size());
    time_.clip->sample(gait_.rig(), time_.frame, pose);
    jump_to(nearest(gait_.index(), pose_features(gait_.rig(), pose, pose, step_), now));
    is_idling_ = false;
  }

  void choose(Seconds now) {
    if (route_.stops && now >= route_.duration() - kSettling / 2) {
      is_settled_ = captured().stands || now >= route_.duration();
      if (is_settled_ && !captured().stands) jump_to(nearest(gait_.standing_index(), gait_.features_at(time_), now));
      if (is_settled_) return;
    }
    if (now < next_search_) return;
    next_search_ = now + kBetweenSearches - step_ / 2;

    const Features& playing = gait_.features_at(time_);
    const Features query = query_for(playing, now);
    const bool must_leave = !time_.clip->frame_at(time_.frame + 4).is_usable;
    const float to_beat = kShareToBeat * squared_distance(query, playing) - kCostOfAJump;
    const FeatureIndex::Match best = must_leave ? gait_.index().nearest(query) : gait_.index().nearest(query, to_beat);
    if (!best.frame) return;
    const GaitTime found = gait_.time_at(*best.frame);
    if (must_leave || found.clip != time_.clip || std::abs(found.frame - time_.frame) > kLeastJump) jump_to(found);
  }

  bool goes_on_standing() const {
    const double ahead = time_.frame + 2 * direction_;
    return (time_.clip->is_seamless() || (ahead >= 0 && ahead <= time_.clip->last())) &&
           time_.clip->frame_at(ahead).stands;
  }

  void pass_end() {
    const GaitClip& clip = *time_.clip;
    if (clip.is_seamless()) {
      time_.frame -= clip.last() * std::floor(time_.frame / clip.last());
    } else if (time_.frame > clip.last()) {
      const GaitTime next = gait_.continuation_of(clip);
      jump_to({next.clip, std::min(next.frame + time_.frame - clip.last(), next.clip->last())});
    }
  }

  const Gait& gait_;
  const Route& route_;
  Seconds step_;

  GaitTime time_;
  Seconds next_search_{};
  double direction_ = 1;
  bool has_jumped_ = true;
  bool is_idling_ = false;
  bool is_settled_ = false;  ///< It has arrived, and keeps to one stretch of standing.
};

}  // namespace

Fit fit_of(const Route& route, Seconds now, const Waypoint& captured, double size) {
  constexpr double kSlight = 0.25;  // Metres a second. Differences between speeds below this are not worth fitting.
  const auto own_velocity = [&](const Waypoint& point) {
    return Placement::taking(GroundPoint(0), GroundPoint(0), -point.yaw) * point.velocity / size;
  };
  const GroundPoint want = own_velocity(route.at(now));
  const GroundPoint have = own_velocity(captured);
  const double speed = (glm::dot(want, have) + kSlight * kSlight) / (glm::dot(have, have) + kSlight * kSlight);

  // A route can change more suddenly than a capture's smoothed waypoints do, so its effort is smoothed alike.
  double wanted_effort = 0;
  for (const auto& [later, share] : {std::pair(-0.2_s, 0.2), {0_s, 0.3}, {0.15_s, 0.3}, {0.3_s, 0.2}}) {
    wanted_effort += share * effort_of(route.at(now + later), size);
  }
  const double effort = (wanted_effort + kSlight / 2) / (effort_of(captured, size) + kSlight / 2);
  const double tempo = std::clamp(std::sqrt(effort), 0.85, 1.18);
  return {tempo, static_cast<float>(std::clamp(speed / tempo, -0.6, 1.25)),
          static_cast<float>(glm::smoothstep(-0.15, 1.0, effort))};
}

std::vector<MatchedFrame> match_route(const Gait& gait, const WalkStart& start, const Route& route, std::size_t frames,
                                      std::optional<std::uint64_t> seed) {
  Matcher matcher(gait, route);
  matcher.begin(start, seed);
  std::vector<MatchedFrame> matched;
  matched.reserve(frames);
  while (matched.size() < frames)
    matched.push_back(matcher.next(Seconds(static_cast<double>(matched.size()) / gait.rate())));
  return matched;
}

}  // namespace mocapd
