#include "timeline/heading.hpp"

#include <algorithm>

#include "timeline/seam/junction.hpp"

namespace mocapd {
namespace {

constexpr Seconds kStride = 1.3_s;  ///< A little more than two steps of a walk.
constexpr double kWidestSway = to_radians(15);
constexpr double kStraightTurn = to_radians(10);      ///< The most that is taken for no turn at all,
constexpr double kStraightPathTurn = to_radians(25);  ///< unless a long, straight path shows that it is none.

/// A figure that travels this nearly forwards, backwards or sideways is taken to do so exactly.
constexpr double kAskew = to_radians(22);

// Lengths are metres, for a leg of kStandardLeg.
constexpr double kCycleMismatch = 0.015;  ///< Ends that are nearer than this are at the same point of a stride,
constexpr double kOtherMismatch = 0.035;  ///< and those further apart than this are not.

/// 0 for an angle within `slack`, and all of it from one and a half times that. In between there is no jump.
double beyond(double angle, double slack) {
  return std::copysign(std::clamp(3 * (std::abs(angle) - slack), 0.0, std::abs(angle)), angle);
}

/// Far more than a sway is a real turn, which the hips themselves show best.
double as_sway(double angle) {
  return std::copysign(std::clamp(2 * kWidestSway - std::abs(angle), 0.0, std::abs(angle)), angle);
}

/// How well the end of one cut meets the start of another.
struct Meeting {
  double turn = 0;      ///< That continues the first with the second, if they are one motion.
  double mismatch = 0;  ///< What is left between them then.

  /// How far `turn` may be out. Poses that meet exactly leave no doubt, and a centimetre leaves 12 degrees.
  double slack() const { return to_radians(0.1 + 1200 * mismatch); }
};

Meeting meeting_of(const Rig& rig, const Cut& from, const AlignmentPose& exit, const Cut& to,
                   const AlignmentPose& entry) {
  const Junction junction{&rig, &from, &to, continue_from(exit, entry, Match::Facing)};
  const SeamPoses around(junction.motion());
  const AlignmentPose next = alignment_of(rig, around.step_on());
  const Placement step_back = continue_from(exit, next, Match::Facing);

  // Many cycles end a frame before they would start again, so the gap is first put down to time, as far as it can be.
  double gaps = 0;
  double along = 0;
  double steps = 1e-9;
  for (std::size_t n = 0; n < exit.points.size(); ++n) {
    const Vec3 gap = (junction.into * Transform{entry.points[n]}).position - exit.points[n];
    const Vec3 step = (step_back * Transform{next.points[n]}).position - exit.points[n];
    gaps += glm::dot(gap, gap);
    along += glm::dot(gap, step);
    steps += glm::dot(step, step);
  }
  const double most_missing = 1.2 * std::max(1 / (from.clip().rate * from.speed * SeamPoses::kStep), 1.0);
  const double missing = std::clamp(along / steps, -most_missing, most_missing);
  const double squares = std::max(gaps - missing * (2 * along - missing * steps), 0.0);

  // Hips that are caught at the two ends of a sway may match in all but the way that they travel.
  constexpr double kTravelSeconds = 0.15;
  const Gap travel =
      around.position_gap([&](const Pose& pose) { return world_transform(rig.skeleton, pose, rig.pelvis).position; });
  const double veer = around.joins_authored_ends() ? 0 : kTravelSeconds * glm::length(ground_of(travel.rate));
  return {wrap_angle(junction.into.yaw() - missing * step_back.yaw()),
          (std::sqrt(squares / static_cast<double>(exit.points.size())) + veer) / rig.size()};
}

/// The line that best fits the turning of the hips over a stretch of a take.
struct Turning {
  double mean = 0;   ///< From `facing`.
  double slope = 0;  ///< A second.
};

Turning turning_in(const Rig& rig, const Clip& clip, Seconds middle, Seconds span, const Quat& facing) {
  constexpr Seconds kSampleStep = 1.0_s / 16;
  const int samples = std::clamp(static_cast<int>(span / kSampleStep), 21, 256);

  // Yaw is followed step by step, so that a spin does not wrap.
  Turning turning;
  double yaw = 0;
  double spread = 0;
  Quat previous = facing;
  for (int n = 0; n < samples; ++n) {
    const double offset = span.count() * ((n + 0.5) / samples - 0.5);
    const Quat rotation = clip.sample_world(middle + Seconds(offset), rig.girdle).rotation;
    yaw += yaw_between(previous, rotation);
    previous = rotation;
    turning.mean += yaw / samples;
    turning.slope += yaw * offset;
    spread += offset * offset;
  }
  turning.slope = spread > 0 ? turning.slope / spread : 0;
  return turning;
}

bool holds_a_stride(const Take& take) { return take.clip->duration() - take.start >= kStride; }

/// The turn from `facing`, at `time`, onto the line through the stride around it.
/// A line, unlike a mean, is right for a steady turn even at the end of the take.
double steady_sway(const Rig& rig, const Take& take, Seconds time, const Quat& facing) {
  if (!take.headings.empty()) return yaw_between(facing, yaw_rotation(take.heading_at(time)) * rig.forward);
  if (!holds_a_stride(take) || time < take.start) return 0;
  const Seconds middle = std::min(std::max(time, take.start + kStride / 2), take.clip->duration() - kStride / 2);
  const Turning turning = turning_in(rig, *take.clip, middle, kStride, facing);
  return as_sway(wrap_angle(turning.mean + turning.slope * (time - middle).count()));
}

AlignmentPose alignment_at(const Rig& rig, const Take& take, Seconds time) {
  Pose pose(rig.skeleton.size());
  take.clip->sample(time, pose);
  AlignmentPose alignment = alignment_of(rig, pose);
  if (alignment.has_facing()) alignment.to_heading = steady_sway(rig, take, time, alignment.facing);
  return alignment;
}

/// How the pelvis strays from the line between the two ends of a cut.
struct Path {
  double length = 0;  ///< Of that line.
  double widest = 0;  ///< The furthest that it is from there.
  double turn = 0;    ///< Of the arc that encloses as much ground. Its sign means nothing.

  bool is_straight(double size) const { return widest <= 0.1 * length + 0.03 * size; }

  /// From 0 to 1. Under a couple of metres, a sway looks like an arc and an arc like a sway.
  double proof_of_no_turn(double size) const {
    return glm::smoothstep(1.5, 2.0, length / size) * (1 - glm::smoothstep(to_radians(4), to_radians(12), turn));
  }
};

Path path_of(const Rig& rig, const Cut& cut, const Course& course) {
  constexpr int kSamples = 16;
  const GroundPoint chord = course.exit.position - course.entry.position;
  Path path{glm::length(chord)};
  if (path.length < 1e-6) return path;
  double mean = 0;
  for (int n = 1; n < kSamples; ++n) {
    const Seconds time = between(cut.in, cut.out, static_cast<double>(n) / kSamples);
    const GroundPoint at = ground_of(cut.clip().sample_world(time, rig.pelvis).position) - course.entry.position;
    const double aside = (at.x * chord.y - at.y * chord.x) / path.length;
    path.widest = std::max(path.widest, std::abs(aside));
    mean += aside / kSamples;
  }
  path.turn = 12 * std::abs(mean) / path.length;
  return path;
}

/// The turn that lays the entry's heading along the cut's travel, or square to it, if it is nearly so.
double turn_onto_travel(const Rig& rig, const Course& course) {
  const GroundPoint chord = course.exit.position - course.entry.position;
  const double heading = turn_between(forward_alignment(rig), course.entry, Match::Heading);
  const double askew = std::remainder(std::atan2(chord.x, chord.y) - heading, kPi / 2);
  return askew - beyond(askew, kAskew);
}

}  // namespace

Course course_of(const Rig& rig, const Cut& cut) {
  const Cut once{cut.take, cut.in_motion(cut.in), cut.out};
  Course course{alignment_at(rig, *cut.take, once.in), alignment_at(rig, *cut.take, once.out)};
  if (once.duration() <= 0_s || !cut.take->headings.empty()) return course;
  AlignmentPose& entry = course.entry;

  // The ends of a cycle have the same sway, so they give its turn exactly. Other cuts go by the stride around each end.
  const Meeting ends = meeting_of(rig, once, course.exit, once, entry);
  const double unlike = holds_a_stride(*cut.take) ? glm::smoothstep(kCycleMismatch, kOtherMismatch, ends.mismatch) : 0;
  const double turn = ends.turn + unlike * wrap_angle(turn_between(entry, course.exit, Match::Heading) - ends.turn);
  const Path path = path_of(rig, once, course);
  const double most_slack = std::lerp(kStraightTurn, kStraightPathTurn, path.proof_of_no_turn(rig.size()));
  course.turn = beyond(wrap_angle(turn), std::min(ends.slack(), most_slack));
  course.is_even = unlike < 0.5;

  if (entry.has_facing()) {
    const double mean = turning_in(rig, cut.clip(), (once.in + once.out) / 2, once.duration(), entry.facing).mean;
    entry.to_heading = std::lerp(as_sway(wrap_angle(mean - course.turn / 2)),
                                 entry.to_heading + wrap_angle(turn - course.turn) / 2, unlike);
    if (course.turn == 0 && path.length >= std::lerp(0.1, 0.4, unlike) * rig.size() && path.is_straight(rig.size())) {
      entry.to_heading += turn_onto_travel(rig, course);
      course.is_even = true;
    }
  }
  course.exit.to_heading = wrap_angle(entry.to_heading + course.turn - turn_between(entry, course.exit, Match::Facing));
  return course;
}

Quat heading_at(const Rig& rig, const Cut& cut, const Course& course, Seconds take_time) {
  const Seconds in = cut.in_motion(cut.in);
  const double share = cut.out > in ? std::clamp((take_time - in) / (cut.out - in), 0.0, 1.0) : 0;
  const Quat facing = cut.clip().sample_world(cut.in_motion(take_time), rig.girdle).rotation;
  if (!course.is_even) return yaw_rotation(steady_sway(rig, *cut.take, take_time, facing)) * facing;
  const Quat even = yaw_rotation(course.entry.to_heading + course.turn * share) * course.entry.facing;
  const double sway = yaw_between(facing, even);
  return yaw_rotation(sway - beyond(sway, 3 * kWidestSway)) * facing;
}

HeadingTrack::HeadingTrack(const Rig& rig, const Cut& cut, const Course& course) : start_(cut.in) {
  constexpr double kEntriesASecond = 5;
  constexpr double kMostSteps = 10'000;
  const Seconds length = cut.out - cut.in;
  const auto steps = static_cast<int>(std::min(std::ceil(length.count() * kEntriesASecond), kMostSteps));
  if (steps > 0) rate_ = steps / length.count();
  for (int step = 0; step <= steps; ++step) {
    const Seconds time = between(cut.in, cut.out, step / std::max(1.0, 1.0 * steps));
    headings_.push_back(yaw_rotation(yaw_between(rig.forward, heading_at(rig, cut, course, time))));
  }
}

Quat HeadingTrack::at(Seconds take_time) const {
  const FramePair pair((take_time - start_).count() * rate_, headings_.size());
  return mixed(headings_[pair.before], headings_[pair.after], pair.t);
}

double turn_at_seam(const Rig& rig, const Cut& from, const Course& outgoing, const Cut& to, const Course& incoming) {
  const double by_heading = turn_between(incoming.entry, outgoing.exit, Match::Heading);
  const Meeting meeting = meeting_of(rig, from, outgoing.exit, to, incoming.entry);
  return by_heading + beyond(wrap_angle(meeting.turn - by_heading), meeting.slack());
}

}  // namespace mocapd
