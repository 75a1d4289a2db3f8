#include "timeline/seam/joins.hpp"

#include <algorithm>
#include <limits>

#include "support/parallel.hpp"
#include "timeline/playlist.hpp"

namespace mocapd {
namespace {

/// The size of a blend's offset is mostly that of the gap in position plus this many seconds of the gap in velocity.
constexpr Seconds kLookAhead = 0.172 * Blend::kUsualSeconds;
constexpr Seconds kVelocityWindow = 1.0_s / 60;

constexpr int kGridSteps = 8;  ///< On each side of the middle, at each level of a local search.
constexpr Seconds kCoarseStep = 1.0_s / 30;
constexpr std::size_t kMostCoarseSamples = 2000;
constexpr Seconds kAlike = 0.4_s;  ///< The time within which two joins count as the same.

/// The body's points at one moment, from the point on the ground under the pelvis, on a figure of standard size.
struct JoinSample {
  Seconds time{};
  std::vector<Vec3> now;
  std::vector<Vec3> ahead;  ///< Where they are about to be.
  bool starts_take = false;
  bool ends_take = false;
};

JoinSample join_sample_at(const Rig& rig, const Cut& cut, Seconds time, bool held) {
  const Clip& clip = cut.clip();
  const Seconds before = cut.in_motion(time - kVelocityWindow);
  const Seconds after = std::min(time + kVelocityWindow, clip.duration());
  const auto weight = static_cast<float>(after > before && !held ? kLookAhead * cut.speed / (after - before) : 0);

  Pose local(clip.skeleton.size());
  const auto body_at = [&](Seconds at) {
    clip.sample(at, local);
    return body_points_in(rig, local);
  };
  const std::vector<Vec3> earlier = body_at(before);
  const std::vector<Vec3> later = body_at(after);
  JoinSample sample{time, body_at(cut.in_motion(time))};
  sample.starts_take = time - kVelocityWindow / 2 < cut.take->start;
  sample.ends_take = !held && time + kVelocityWindow / 2 > clip.duration();
  const Vec3 ground = across(world_transform(clip.skeleton, local, rig.pelvis).position, kUp);
  for (std::size_t point = 0; point < sample.now.size(); ++point) {
    sample.now[point] = (sample.now[point] - ground) / rig.size();
    sample.ahead.push_back(sample.now[point] + (later[point] - earlier[point]) * (weight / rig.size()));
  }
  return sample;
}

/// The root mean square of the distances between two sets of points, after the best turn about Y.
double distance_between(const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
  double squares = 0;
  double cosine = 0;
  double sine = 0;
  for (std::size_t point = 0; point < from.size(); ++point) {
    const glm::dvec3 a = from[point];
    const glm::dvec3 b = to[point];
    squares += glm::dot(a, a) + glm::dot(b, b) - 2 * a.y * b.y;
    cosine += a.x * b.x + a.z * b.z;
    sine += a.x * b.z - a.z * b.x;
  }
  squares -= 2 * std::sqrt(cosine * cosine + sine * sine);
  return std::sqrt(std::max(squares, 0.0) / static_cast<double>(from.size()));
}

Join join_of(const JoinSample& out, const JoinSample& in) {
  Join join{out.time, in.time, distance_between(out.ahead, in.ahead)};
  // As in SeamPoses, the velocities at the authored ends of takes count for no more than their poses do.
  if (out.ends_take && in.starts_take) join.cost = std::min(join.cost, 2 * distance_between(out.now, in.now));
  return join;
}

/// The times at which one end of a join may lie.
struct Range {
  const Cut& cut;
  bool held;
  Seconds low;
  Seconds high;

  static Range around(const Cut& cut, bool held, Seconds time, Seconds slack) {
    return {cut, held, std::max(time - slack, std::min(time, cut.take->start)),
            std::min(time + slack, cut.clip().duration())};
  }

  std::vector<JoinSample> samples(const Rig& rig, Seconds middle, Seconds step, int steps) const {
    std::vector<JoinSample> all;
    for (int n = -steps; n <= steps; ++n) {
      const Seconds time = std::clamp(middle + n * step, low, high);
      if (all.empty() || time != all.back().time) all.push_back(join_sample_at(rig, cut, time, held));
    }
    return all;
  }
};

/// Searches on a grid, and again on finer ones around the best, until the step is a frame.
Join refine(const Rig& rig, const Range& outs, const Range& ins, Join best, Seconds shortest_loop) {
  best.cost =
      join_of(join_sample_at(rig, outs.cut, best.out, outs.held), join_sample_at(rig, ins.cut, best.in, ins.held)).cost;
  const Seconds frame = std::min(outs.cut.clip().time_of(1), ins.cut.clip().time_of(1));
  Seconds reach = std::max({best.out - outs.low, outs.high - best.out, best.in - ins.low, ins.high - best.in});
  while (reach > 0_s) {
    const Seconds step = frame * std::ceil(std::min(reach / kGridSteps, 2 * kCoarseStep) / frame);
    const int steps = static_cast<int>(std::ceil(reach / step));
    const std::vector<JoinSample> entries = ins.samples(rig, best.in, step, steps);
    for (const JoinSample& exit : outs.samples(rig, best.out, step, steps)) {
      for (const JoinSample& entry : entries) {
        const Join join = join_of(exit, entry);
        if (join.cost < best.cost - 1e-6 && join.out - join.in >= shortest_loop) best = join;
      }
    }
    reach = step > 1.5 * frame ? step : 0_s;
  }
  return best;
}

std::vector<JoinSample> coarse_samples(const Rig& rig, const Cut& cut, Seconds& step) {
  const double frames_a_step = cut.clip().frame_at(std::max(kCoarseStep, (cut.out - cut.in) / kMostCoarseSamples));
  step = Seconds(std::ceil(frames_a_step - 1e-6) / cut.clip().rate);
  std::vector<JoinSample> all;
  for (int n = 0; cut.in + n * step <= cut.out + 1e-9_s; ++n) {
    all.push_back(join_sample_at(rig, cut, std::min(cut.in + n * step, cut.out), false));
  }
  return all;
}

}  // namespace

double join_cost(const Rig& rig, const Cut& from, const Cut& to) {
  return join_of(join_sample_at(rig, from, from.out, from.hold > 0_s), join_sample_at(rig, to, to.in, false)).cost;
}

Join best_join_near(const Rig& rig, const Cut& from, Seconds out_slack, const Cut& to, Seconds in_slack) {
  return refine(rig, Range::around(from, from.hold > 0_s, from.out, out_slack),
                Range::around(to, false, to.in, in_slack), {from.out, to.in}, -kForever);
}

std::vector<Join> best_joins(const Rig& rig, const Cut& from, const Cut& to, std::size_t count,
                             std::optional<Seconds> shortest_loop) {
  const Seconds shortest = shortest_loop.value_or(-kForever);
  Seconds out_step{};
  Seconds in_step{};
  const std::vector<JoinSample> exits = coarse_samples(rig, from, out_step);
  const std::vector<JoinSample> entries = coarse_samples(rig, to, in_step);

  std::vector<std::vector<Join>> rows(exits.size());
  parallel_for(exits.size(), [&](std::size_t row) {
    for (const JoinSample& entry : entries) {
      if (exits[row].time - entry.time >= shortest) rows[row].push_back(join_of(exits[row], entry));
    }
  });
  std::vector<Join> candidates;
  for (const std::vector<Join>& row : rows) {
    for (std::size_t n = 0; n < row.size(); ++n) {
      const bool dips =
          (n == 0 || row[n].cost <= row[n - 1].cost) && (n + 1 == row.size() || row[n].cost <= row[n + 1].cost);
      if (dips) candidates.push_back(row[n]);
    }
  }
  std::ranges::stable_sort(candidates, {}, &Join::cost);

  std::vector<Join> best;
  for (const Join& candidate : candidates) {
    if (best.size() == count) break;
    const auto alike = [&](const Join& other) {
      return std::chrono::abs(other.out - candidate.out) < kAlike && std::chrono::abs(other.in - candidate.in) < kAlike;
    };
    if (std::ranges::any_of(best, alike)) continue;
    best.push_back(refine(rig, Range::around(from, false, candidate.out, out_step),
                          Range::around(to, false, candidate.in, in_step), candidate, shortest));
  }
  std::ranges::stable_sort(best, {}, &Join::cost);
  return best;
}

}  // namespace mocapd
