#include "formats/repair/travel.hpp"

#include <algorithm>
#include <limits>

#include "motion/channels.hpp"
#include "rig/mapping/joint_roles.hpp"

namespace mocapd {
namespace {

// Lengths are shares of the figure's height, and speeds are those a second.
constexpr float kHighestAnkle = 0.1F;    ///< A point that never comes this near the lowest one is no part of a foot.
constexpr float kPlantedHeight = 0.02F;  ///< Above its own lowest, within which a point may be planted.
constexpr float kLeastSpread = 0.02F;    ///< Of the speeds of planted points, even where the ground is still.
constexpr float kWidestSway = 0.3F;      ///< Of a body that stays in place.
constexpr float kSlowestWalk = 0.12F;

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
      steps[frame].push_back({across(to - from, up) * static_cast<float>(clip.rate), 1 / (1 + std::pow(height, 4.0F))});
      from = to;
    }
  }
  return steps;
}

/// The speed along `direction` that this share of the steps are below, with each counting by its lowness.
float quantile_along(FrameSteps& steps, const Vec3& direction, float share) {
  const auto speed = [&](const PointStep& step) { return glm::dot(step.velocity, direction); };
  std::ranges::sort(steps, {}, speed);
  float left = 0;
  for (const PointStep& step : steps) left += step.lowness * share;
  for (const PointStep& step : steps) {
    left -= step.lowness;
    if (left <= 0) return speed(step);
  }
  return 0;
}

/// How the ground moves under the figure around one moment.
///
/// A swinging foot may skim the ground, but never for most of the time, so the median gives the direction. A foot that
/// lands or lifts lags behind the ground and never outruns it, so the speed is taken from among the faster ones.
Vec3 usual_velocity(std::span<const FrameSteps> frames) {
  constexpr float kFasterShare = 0.75F;
  constexpr float kMostOverMedian = 3;
  FrameSteps steps;
  for (const FrameSteps& frame : frames) steps.insert(steps.end(), frame.begin(), frame.end());
  Vec3 median(0);
  for (int axis = 0; axis < 3; ++axis) median[axis] = quantile_along(steps, glm::mat3(1)[axis], 0.5F);
  const Vec3 direction = direction_of(median);
  return direction * std::min(quantile_along(steps, direction, kFasterShare), kMostOverMedian * glm::length(median));
}

/// The velocity of the points that are planted in one frame, or the usual one while there are none.
Vec3 ground_velocity(const FrameSteps& steps, const Vec3& usual) {
  constexpr float kSayOfUsual = 0.02F;  // Against 1 for a point that is planted beyond doubt.
  const float speed = glm::length(usual);
  const float spread = kLeastSpread + speed / 4;
  const float lead = kLeastSpread + speed / 10;

  Vec3 sum(0);
  float total = std::numeric_limits<float>::min();
  float planted = 0;
  for (const auto& [velocity, lowness] : steps) {
    const Vec3 stray = velocity - usual;
    const float unlikeness = glm::dot(stray, stray) / (spread * spread);
    planted += lowness * std::exp(-unlikeness);
    // As a foot rolls from its heel to its toes, the part that lags least is the one that bears it.
    const float say = lowness * std::exp(glm::dot(stray, direction_of(usual)) / lead - unlikeness);
    sum += velocity * say;
    total += say;
  }
  return glm::mix(usual, sum / total, planted / (planted + kSayOfUsual));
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
  constexpr std::size_t kFramesLookedAt = 2400;
  constexpr double kLeastStraightness = 0.7;
  const bool has_legs = survey.map.missing().empty() || survey.four_legged;
  if (!has_legs || !has_steps(clip, survey) || !stays_put(clip, survey)) return false;
  const std::size_t count = std::min(
      {clip.frames() - survey.first_frame, static_cast<std::size_t>(clip.frame_at(kLongestLook)) + 2, kFramesLookedAt});
  const std::vector<glm::dvec3> travel = travel_of(clip, survey, count);
  double path = 0;
  for (std::size_t frame = 1; frame < count; ++frame) path += glm::distance(travel[frame - 1], travel[frame]);
  // A dancer's feet may slide a long way too, but to and fro.
  const double distance = glm::length(travel.back());
  return distance >
         std::max({double{kWidestSway}, kSlowestWalk * clip.time_of(count - 1).count(), kLeastStraightness * path});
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
