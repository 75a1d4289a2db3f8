#include "formats/repair/travel.hpp"

#include <algorithm>
#include <limits>

#include "motion/channels.hpp"
#include "rig/mapping/joint_roles.hpp"

namespace mocapd {
namespace {

// Lengths are shares of the figure's height, and speeds are those a second.
constexpr float kHighestAnkle = 0.1F;     ///< A point that never comes this near the lowest one is no part of a foot.
constexpr float kPlantedHeight = 0.007F;  ///< Above its own lowest, within which a point may be planted.
constexpr float kPlantedSpread = 0.1F;    ///< From the usual speed of the ground, likewise.
constexpr float kWidestSway = 0.3F;       ///< Of a body that stays in place.
constexpr float kSlowestWalk = 0.12F;
constexpr float kSayOfUsualSpeed = 1e-3F;  ///< Against 1 for a point that is planted beyond doubt.

constexpr Seconds kUsualSpeedReach = 0.6_s;  ///< On each side. It takes in a step of each foot.
constexpr Seconds kLongestLook = 10_s;

/// How one point moves from a frame to the next.
struct PointStep {
  Vec3 velocity{0};   ///< Along the ground.
  float lowness = 0;  ///< 1 if it is as low as it ever comes, and near 0 in the air.
};
using FrameSteps = std::vector<PointStep>;

/// A humanoid's feet and all that is on them. Any limb of another figure may be a leg.
std::vector<JointPoint> possible_feet(const Skeleton& skeleton, const HumanoidMap& map) {
  const JointRoles roles(skeleton);
  const auto may_be_foot = [&](JointIndex joint) {
    if (!map.missing().empty()) return skeleton.chain(kNoJoint, joint).size() > 3;
    return std::ranges::any_of(kSides, [&](Side side) {
      return skeleton.descends_from(joint, map(Part::Foot, side)) || joint == map(Part::Toes, side);
    });
  };
  std::vector<JointPoint> points;
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    if (!may_be_foot(joint) || roles.is_control(joint)) continue;
    points.push_back({joint});
    if (skeleton[joint].end_site) points.push_back({joint, *skeleton[joint].end_site});
  }
  return points;
}

/// The steps of each point that comes down to the ground, for each of `count` frames of the take but the last.
std::vector<FrameSteps> steps_of_feet(const Clip& clip, const Survey& survey, std::size_t count) {
  const Vec3 up = survey.up.vector();
  const auto size = static_cast<float>(survey.height);
  const std::vector<JointPoint> points = possible_feet(clip.skeleton, survey.map);
  const auto place = [&](const JointPoint& point, std::size_t frame) {
    return clip.sample_world(clip.time_of(survey.first_frame + frame), point.joint) * point.offset / size;
  };

  std::vector<float> lowest(points.size(), std::numeric_limits<float>::max());
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (std::size_t frame = 0; frame < count; ++frame) {
      lowest[point] = std::min(lowest[point], glm::dot(place(points[point], frame), up));
    }
  }

  std::vector<FrameSteps> steps(count - 1);
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (lowest[point] > std::ranges::min(lowest) + kHighestAnkle) continue;
    Vec3 from = place(points[point], 0);
    for (std::size_t frame = 0; frame + 1 < count; ++frame) {
      const Vec3 to = place(points[point], frame + 1);
      const float height = (std::max(glm::dot(from, up), glm::dot(to, up)) - lowest[point]) / kPlantedHeight;
      // It falls off slowly, since a captured floor is never quite level.
      steps[frame].push_back(
          {across(to - from, up) * static_cast<float>(clip.rate), 1 / (1 + height * height * height)});
      from = to;
    }
  }
  return steps;
}

/// The median of the low points' velocities. A swinging foot may skim the ground, but never for most of the time.
Vec3 usual_velocity(std::span<const FrameSteps> frames) {
  FrameSteps steps;
  for (const FrameSteps& frame : frames) steps.insert(steps.end(), frame.begin(), frame.end());
  float total = 0;
  for (const PointStep& step : steps) total += step.lowness;

  Vec3 median(0);
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(steps, {}, [axis](const PointStep& step) { return step.velocity[axis]; });
    float below = 0;
    for (auto step = steps.begin(); step != steps.end() && below < total / 2; below += step++->lowness) {
      median[axis] = step->velocity[axis];
    }
  }
  return median;
}

/// The mean velocity of the points that are low and move as the ground usually does.
Vec3 ground_velocity(const FrameSteps& steps, const Vec3& usual) {
  const float spread = kPlantedSpread + glm::length(usual) / 2;
  Vec3 sum = usual * kSayOfUsualSpeed;
  float total = kSayOfUsualSpeed;
  for (const auto& [velocity, lowness] : steps) {
    const float stray = glm::distance(velocity, usual) / spread;
    const float say = lowness * std::exp(-stray * stray);
    sum += velocity * say;
    total += say;
  }
  return sum / total;
}

/// For each of `count` frames of the take, how far the figure has to have come, as a share of its height.
std::vector<glm::dvec3> travel_of(const Clip& clip, const Survey& survey, std::size_t count) {
  const std::vector<FrameSteps> steps = steps_of_feet(clip, survey, count);
  const auto reach = static_cast<std::size_t>(clip.frame_at(kUsualSpeedReach)) + 1;
  std::vector<glm::dvec3> travel = {glm::dvec3(0)};
  Vec3 usual(0);
  for (std::size_t frame = 0; frame < steps.size(); ++frame) {
    if (frame % (reach / 4 + 1) == 0) {
      const std::size_t length = std::min(2 * reach, steps.size());
      const std::size_t first = std::min(frame - std::min(frame, reach), steps.size() - length);
      usual = usual_velocity(std::span(steps).subspan(first, length));
    }
    travel.push_back(travel.back() - glm::dvec3(ground_velocity(steps[frame], usual)) / clip.rate);
  }
  return travel;
}

bool stays_put(const Clip& clip, const Survey& survey) {
  constexpr std::size_t kFrames = 16;
  std::vector<Vec3> middles;
  for (const std::size_t frame : clip.spread_frames(kFrames, survey.first_frame)) {
    Vec3 sum(0);
    for (const Vec3& position : to_world(clip.skeleton, clip.pose_at_frame(frame)).positions) sum += position;
    middles.push_back(across(sum, survey.up.vector()) / static_cast<float>(clip.skeleton.size()));
  }
  return std::ranges::all_of(
      middles, [&](const Vec3& middle) { return glm::distance(middle, middles[0]) < kWidestSway * survey.height; });
}

bool has_steps(const Clip& clip, const Survey& survey) {
  return clip.frames() > survey.first_frame + 1 && survey.height > 0;
}

}  // namespace

bool looks_in_place(const Clip& clip, const Survey& survey) {
  constexpr std::size_t kMostFrames = 2400;
  const bool has_legs = survey.map.missing().empty() || survey.four_legged;
  if (!has_legs || !has_steps(clip, survey) || !stays_put(clip, survey)) return false;
  const std::size_t count = std::min(
      {clip.frames() - survey.first_frame, static_cast<std::size_t>(clip.frame_at(kLongestLook)) + 2, kMostFrames});
  const double distance = glm::length(travel_of(clip, survey, count).back());
  return distance > kWidestSway && distance > kSlowestWalk * clip.time_of(count - 1).count();
}

void add_travel_from_feet(Clip& clip, const Survey& survey) {
  if (!has_steps(clip, survey)) return;
  const std::vector<glm::dvec3> travel = travel_of(clip, survey, clip.frames() - survey.first_frame);
  Skeleton skeleton = clip.skeleton;
  for (Joint& joint : skeleton.joints) {
    if (joint.parent == kNoJoint) gain_channels(joint, kPositionChannels);
  }
  std::size_t frame = 0;
  Clip travelling = map_poses(clip, std::move(skeleton), [&](const Pose& from, Pose& to) {
    to = from;
    const Vec3 shift = travel[frame - std::min(frame, survey.first_frame)] * survey.height;
    for (JointIndex joint = 0; joint < to.size(); ++joint) {
      if (clip.skeleton[joint].parent == kNoJoint) to.positions[joint] += shift;
    }
    ++frame;
  });
  travelling.scales = std::move(clip.scales);
  clip = std::move(travelling);
}

}  // namespace mocapd
