#include "formats/repair/hierarchy_recovery.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "motion/channels.hpp"
#include "rig/mapping/joint_name.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kTrialFrames = 48;

// As shares of the figure's size.
constexpr float kAttached = 5e-3F;  ///< A child wanders less than this in its parent's frame.
constexpr float kRigid = 2e-5F;     ///< Less than this is rounding, and needs no position channels.

/// Offsets are rounded to the power of ten below these. Where there are position channels, those keep the exact value.
constexpr float kOffsetStep = 2e-4F;
constexpr float kRigidOffsetStep = 2e-6F;

/// Among parents that fit about equally well, the nearer one wins.
constexpr float kCostOfDistance = 1e-3F;

using Segment = LooseSegments::Segment;
constexpr float kNever = std::numeric_limits<float>::infinity();

Vec3 position_in(const Segment& parent, const Segment& child, std::size_t frame) {
  return glm::conjugate(parent.world[frame].rotation) * (child.world[frame].position - parent.world[frame].position);
}

struct Fit {
  Vec3 offset{0};    ///< The child's mean position in the parent's frame.
  float wander = 0;  ///< Its greatest distance from there.
};

Fit fit(const Segment& parent, const Segment& child, std::size_t trials) {
  const std::size_t frames = child.world.size();
  trials = std::min(trials, frames);
  glm::dvec3 sum(0);
  for (std::size_t n = 0; n < trials; ++n) sum += position_in(parent, child, n * frames / trials);
  Fit result{sum / static_cast<double>(trials)};
  for (std::size_t n = 0; n < trials; ++n) {
    result.wander =
        std::max(result.wander, glm::distance(position_in(parent, child, n * frames / trials), result.offset));
  }
  return result;
}

/// Drops the digits that are only the noise of the file's own rounding.
Vec3 without_noise(const Vec3& offset, double coarsest_step) {
  if (coarsest_step <= 0) return offset;
  const double step = std::pow(10, std::floor(std::log10(coarsest_step)));
  return glm::round(glm::dvec3(offset) / step) * step;
}

float figure_size(const std::vector<Segment>& segments) {
  Vec3 low = segments[0].world[0].position;
  Vec3 high = low;
  for (const Segment& segment : segments) {
    low = glm::min(low, segment.world[0].position);
    high = glm::max(high, segment.world[0].position);
  }
  return std::max({high.x - low.x, high.y - low.y, high.z - low.z});
}

/// costs[parent][child], or kNever where the child is not fixed to that parent.
using Costs = std::vector<std::vector<float>>;

Costs attachment_costs(const std::vector<Segment>& segments, float size) {
  Costs costs(segments.size(), std::vector<float>(segments.size(), kNever));
  for (std::size_t parent = 0; parent < segments.size(); ++parent) {
    for (std::size_t child = 0; child < segments.size(); ++child) {
      if (child == parent || fit(segments[parent], segments[child], 3).wander > kAttached * size) continue;
      const Fit found = fit(segments[parent], segments[child], kTrialFrames);
      if (found.wander > kAttached * size) continue;
      costs[parent][child] = found.wander + kCostOfDistance * glm::length(found.offset);
    }
  }
  return costs;
}

/// The segment that leads to the most others. Of several, the one named as hips, or else the first.
std::size_t choose_root(const std::vector<Segment>& segments, const Costs& costs) {
  std::vector<std::vector<std::size_t>> fixed_to(segments.size());
  for (std::size_t parent = 0; parent < segments.size(); ++parent) {
    for (std::size_t child = 0; child < segments.size(); ++child) {
      if (costs[parent][child] != kNever) fixed_to[parent].push_back(child);
    }
  }
  std::size_t root = 0;
  std::pair<std::size_t, bool> best{0, false};
  for (std::size_t candidate = 0; candidate < segments.size(); ++candidate) {
    std::vector<bool> seen(segments.size());
    std::vector<std::size_t> reached{candidate};
    seen[candidate] = true;
    for (std::size_t next = 0; next < reached.size() && reached.size() < segments.size(); ++next) {
      for (const std::size_t child : fixed_to[reached[next]]) {
        if (!seen[child]) reached.push_back(child);
        seen[child] = true;
      }
    }
    const std::pair score{reached.size(),
                          JointName(segments[candidate].name).is_any_of({"hips", "hip", "pelvis", "root"})};
    if (score > best) {
      best = score;
      root = candidate;
    }
  }
  return root;
}

/// Grows a tree from the root, always by the cheapest attachment. A segment that has none hangs from the root.
std::vector<JointIndex> choose_parents(const Costs& costs, std::size_t root, std::size_t& unattached) {
  const std::size_t count = costs.size();
  std::vector<JointIndex> parents(count, root);
  std::vector<float> cheapest(count, kNever);
  std::vector<std::size_t> waiting;
  std::vector<bool> has_parent(count);
  for (std::size_t child = 0; child < count; ++child) {
    if (child != root) waiting.push_back(child);
    has_parent[child] = std::ranges::any_of(costs, [&](const auto& row) { return row[child] != kNever; });
  }
  for (std::size_t joined = root; !waiting.empty();) {
    for (const std::size_t child : waiting) {
      if (costs[joined][child] >= cheapest[child]) continue;
      cheapest[child] = costs[joined][child];
      parents[child] = joined;
    }
    const auto next = std::ranges::min_element(
        waiting, {}, [&](std::size_t child) { return std::pair<float, bool>(cheapest[child], has_parent[child]); });
    joined = *next;
    waiting.erase(next);
    if (cheapest[joined] == kNever) ++unattached;
  }
  parents[root] = kNoJoint;
  return parents;
}

std::vector<Vec3> gather_scales(const std::vector<Segment>& segments, const std::vector<std::size_t>& order) {
  const bool constant = std::ranges::all_of(segments, [](const Segment& segment) {
    return std::ranges::all_of(segment.scales, [&](const Vec3& scale) { return scale == segment.scales[0]; });
  });
  std::vector<Vec3> scales;
  for (std::size_t frame = 0; frame < (constant ? 1 : segments[0].scales.size()); ++frame) {
    for (const std::size_t segment : order) scales.push_back(segments[segment].scales[frame]);
  }
  return scales;
}

}  // namespace

RecoveredClip recover_hierarchy(const LooseSegments& loose) {
  const std::vector<Segment>& segments = loose.segments;
  const std::size_t frames = segments[0].world.size();
  const float size = figure_size(segments);
  const Costs costs = attachment_costs(segments, size);
  const std::size_t root = choose_root(segments, costs);

  RecoveredClip recovered;
  const std::vector<JointIndex> parents = choose_parents(costs, root, recovered.unattached);
  const std::vector<std::size_t> order = depth_first(parents);

  Clip& clip = recovered.clip;
  for (const std::size_t segment : order) {
    Joint& joint = clip.skeleton.joints.emplace_back(Joint{.name = segments[segment].name});
    bool translated = true;
    if (const JointIndex parent = parents[segment]; parent != kNoJoint) {
      const Fit found = fit(segments[parent], segments[segment], frames);
      joint.parent = static_cast<JointIndex>(std::ranges::find(order, parent) - order.begin());
      translated = found.wander > kRigid * size;
      joint.offset = without_noise(found.offset, (translated ? kOffsetStep : kRigidOffsetStep) * size);
    }
    if (translated) gain_channels(joint, kPositionChannels);
    gain_channels(joint, kRotationChannels);
  }
  clip.skeleton.scale_label = loose.scale_label;
  clip.rate = loose.rate;
  clip.scales = gather_scales(segments, order);

  clip.tracks = tracks_from_world(clip.skeleton, frames, [&](std::size_t frame, Pose& world) {
    for (JointIndex joint = 0; joint < order.size(); ++joint) world.set(joint, segments[order[joint]].world[frame]);
  });
  return recovered;
}

}  // namespace mocapd
