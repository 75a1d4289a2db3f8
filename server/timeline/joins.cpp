#include "timeline/joins.hpp"

#include <algorithm>
#include <limits>

#include "support/parallel.hpp"
#include "timeline/playlist.hpp"

namespace mocapd {
namespace {

/// The size of a blend's offset is mostly that of the gap in position plus this many seconds of the gap in velocity.
constexpr double kLookAhead = 0.172 * Blend::kUsualSeconds;
constexpr double kVelocityWindow = 1.0 / 60;

constexpr int kGridSteps = 8;  ///< On each side of the middle, at each level of a local search.
constexpr double kCoarseStep = 1.0 / 30;
constexpr std::size_t kMostCoarseSamples = 2000;
constexpr double kAlike = 0.4;  ///< Seconds within which two joins count as the same.

/// Where each joint is about to be, from the point on the ground under the pelvis.
struct Outlook {
  double time = 0;
  std::vector<Vec3> joints;
  double squares = 0;
};

Outlook outlook_at(const Capture& rig, const Cut& cut, double time, bool held) {
  const Clip& clip = cut.clip();
  const double before = cut.in_motion(time - kVelocityWindow);
  const double after = std::min(time + kVelocityWindow, clip.duration());
  const auto weight = static_cast<float>(after > before && !held ? kLookAhead * cut.speed / (after - before) : 0);

  Pose local(clip.skeleton.size());
  Pose world(clip.skeleton.size());
  Outlook outlook{time, std::vector<Vec3>(local.size(), Vec3(0))};
  const auto add = [&](double at, float share) {
    clip.sample(at, local);
    to_world(clip.skeleton, local, world);
    for (JointIndex joint = 0; joint < local.size(); ++joint) outlook.joints[joint] += world.positions[joint] * share;
  };
  add(before, -weight);
  add(after, weight);
  add(cut.in_motion(time), 1);
  for (Vec3& joint : outlook.joints) {
    joint -= across(world.positions[rig.pelvis], kUp);
    outlook.squares += glm::dot(glm::dvec3(joint), glm::dvec3(joint));
  }
  return outlook;
}

Join join_of(const Outlook& out, const Outlook& in) {
  double heights = 0;
  double cosine = 0;
  double sine = 0;
  for (std::size_t joint = 0; joint < out.joints.size(); ++joint) {
    const glm::dvec3 a = out.joints[joint];
    const glm::dvec3 b = in.joints[joint];
    heights += a.y * b.y;
    cosine += a.x * b.x + a.z * b.z;
    sine += a.x * b.z - a.z * b.x;
  }
  const double squares = out.squares + in.squares - 2 * (heights + std::sqrt(cosine * cosine + sine * sine));
  return {out.time, in.time, std::sqrt(std::max(squares, 0.0) / static_cast<double>(out.joints.size()))};
}

/// The times at which one end of a join may lie.
struct Range {
  const Cut& cut;
  bool held;
  double low;
  double high;

  static Range around(const Cut& cut, bool held, double time, double slack) {
    return {cut, held, std::max(time - slack, std::min(time, cut.take->start)),
            std::min(time + slack, cut.clip().duration())};
  }

  std::vector<Outlook> outlooks(const Capture& rig, double middle, double step, int steps) const {
    std::vector<Outlook> all;
    for (int n = -steps; n <= steps; ++n) {
      const double time = std::clamp(middle + n * step, low, high);
      if (all.empty() || time != all.back().time) all.push_back(outlook_at(rig, cut, time, held));
    }
    return all;
  }
};

/// Searches on a grid, and again on finer ones around the best, until the step is a frame.
Join refine(const Capture& rig, const Range& outs, const Range& ins, Join best, double shortest_loop) {
  best.cost = join_of(outlook_at(rig, outs.cut, best.out, outs.held), outlook_at(rig, ins.cut, best.in, ins.held)).cost;
  const double frame = 1 / std::max(outs.cut.clip().rate, ins.cut.clip().rate);
  double reach = std::max({best.out - outs.low, outs.high - best.out, best.in - ins.low, ins.high - best.in});
  while (reach > 0) {
    const double step = frame * std::ceil(std::min(reach / kGridSteps, 2 * kCoarseStep) / frame);
    const int steps = static_cast<int>(std::ceil(reach / step));
    const std::vector<Outlook> entries = ins.outlooks(rig, best.in, step, steps);
    for (const Outlook& exit : outs.outlooks(rig, best.out, step, steps)) {
      for (const Outlook& entry : entries) {
        const Join join = join_of(exit, entry);
        if (join.cost < best.cost - 1e-6 && join.out - join.in >= shortest_loop) best = join;
      }
    }
    reach = step > 1.5 * frame ? step : 0;
  }
  return best;
}

std::vector<Outlook> coarse_outlooks(const Capture& rig, const Cut& cut, double& step) {
  const double frames_a_step = std::max(kCoarseStep, (cut.out - cut.in) / kMostCoarseSamples) * cut.clip().rate;
  step = std::ceil(frames_a_step - 1e-6) / cut.clip().rate;
  std::vector<Outlook> all;
  for (int n = 0; cut.in + n * step <= cut.out + 1e-9; ++n) {
    all.push_back(outlook_at(rig, cut, std::min(cut.in + n * step, cut.out), false));
  }
  return all;
}

}  // namespace

double join_cost(const Capture& rig, const Cut& from, const Cut& to) {
  return join_of(outlook_at(rig, from, from.out, from.hold > 0), outlook_at(rig, to, to.in, false)).cost;
}

Join best_join_near(const Capture& rig, const Cut& from, double out_slack, const Cut& to, double in_slack) {
  return refine(rig, Range::around(from, from.hold > 0, from.out, out_slack), Range::around(to, false, to.in, in_slack),
                {from.out, to.in}, -std::numeric_limits<double>::infinity());
}

std::vector<Join> best_joins(const Capture& rig, const Cut& from, const Cut& to, std::size_t count,
                             std::optional<double> shortest_loop) {
  const double shortest = shortest_loop.value_or(-std::numeric_limits<double>::infinity());
  double out_step = 0;
  double in_step = 0;
  const std::vector<Outlook> exits = coarse_outlooks(rig, from, out_step);
  const std::vector<Outlook> entries = coarse_outlooks(rig, to, in_step);

  std::vector<std::vector<Join>> rows(exits.size());
  parallel_for(exits.size(), [&](std::size_t row) {
    for (const Outlook& entry : entries) {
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
      return std::abs(other.out - candidate.out) < kAlike && std::abs(other.in - candidate.in) < kAlike;
    };
    if (std::ranges::any_of(best, alike)) continue;
    best.push_back(refine(rig, Range::around(from, false, candidate.out, out_step),
                          Range::around(to, false, candidate.in, in_step), candidate, shortest));
  }
  std::ranges::stable_sort(best, {}, &Join::cost);
  return best;
}

}  // namespace mocapd
