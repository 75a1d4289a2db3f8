#include "timeline/foot_track.hpp"

#include <algorithm>
#include <span>

namespace mocapd {
namespace {

// For a leg of kStandardLeg. Grip fades between the two values of each pair.
constexpr std::array kGripSpeed = {0.35F, 0.6F};    ///< Metres a second, along the ground.
constexpr std::array kGripHeight = {0.06F, 0.12F};  ///< Metres above where the toe stands.

/// A toe that is high and all but still is on a stair or a rung.
constexpr float kPerchedSpeed = 0.08F;

float fade(float value, const std::array<float, 2>& range) {
  const float left = std::clamp((range[1] - value) / (range[1] - range[0]), 0.0F, 1.0F);
  return left * left * left;
}

float grip_between(const Vec3& from, const Vec3& to, float standing, float seconds, float size) {
  if (glm::distance(from, to) < kPerchedSpeed * size * seconds) return 1;
  return fade(glm::length(across(to - from, kUp)) / (seconds * size), kGripSpeed) *
         fade((std::min(from.y, to.y) - standing) / size, kGripHeight);
}

/// A knee eases towards straight only from its least flexion, so one that is allowed to be straight locks, then snaps.
/// At a seam, that is the captures' straightest. A live blend starts from a pose that another may have stretched, so
/// it allows that pose only at first, and then what the capture has at about the same moment.
Knots::Array<float> least_flexion(const Knots& knots, const Knots::Array<float>& flexion) {
  constexpr std::size_t kNearby = 2;  // As far as a knot has a say in a spline.
  constexpr double kUnlockSeconds = 0.2;
  const auto least_in = [&](std::size_t from, std::size_t to) {
    return std::ranges::min(std::span(flexion).subspan(from, to + 1 - from));
  };
  Knots::Array<float> least{};
  least.fill(least_in(0, knots.last));
  if (!knots.is_one_sided()) return least;

  for (std::size_t knot = knots.first_free(); knot <= knots.last; ++knot) {
    const float nearby = least_in(std::max(knot - kNearby, knots.seam + 1), std::min(knot + kNearby, knots.last));
    const double unlocked = glm::smoothstep(0.0, kUnlockSeconds, knots.time(knot - 1).seconds);
    least[knot] = std::lerp(least[knot], nearby, static_cast<float>(unlocked));
  }
  return least;
}

}  // namespace

std::array<FootTrack, 2> track_feet(const SeamMotion& motion, const SeamPoses& around, const SplitOffset& offset,
                                    const Knots& knots) {
  const Skeleton& skeleton = motion.rig.skeleton();
  const std::array<Leg, 2>& legs = motion.rig.humanoid->legs;
  std::array<FootTrack, 2> tracks;
  std::array<Vec3, 2> last_toes{};
  std::array<Knots::Array<float>, 2> flexions{};

  for (std::size_t side = 0; side < 2; ++side) {
    FootTrack& track = tracks[side];
    track.toe_floor = std::min(motion.outgoing.toe_heights[side], motion.incoming.toe_heights[side]);
    track.ankle_floor = track.toe_floor + legs[side].ankle_rise;
    const auto ankle = [&](const Pose& pose) { return world_transform(skeleton, pose, legs[side].ankle); };
    track.toe_gap = around.position_gap([&](const Pose& pose) { return ankle(pose) * legs[side].toe; });
    track.turn_gap = around.rotation_gap([&](const Pose& pose) { return ankle(pose).rotation; });
  }

  Pose pose(skeleton.size());
  for (std::size_t knot = 0; knot < knots.count(); ++knot) {
    const SeamTime time = knots.time(knot);
    const Take& take = time.after ? motion.incoming : motion.outgoing;
    motion.sample(time, pose);
    for (std::size_t side = 0; side < 2; ++side) {
      FootTrack& track = tracks[side];
      const Transform ankle = world_transform(skeleton, pose, legs[side].ankle);
      const Vec3 toe = ankle * legs[side].toe;
      if (knot > 0) {
        track.grip[knot - 1] = grip_between(last_toes[side], toe, take.toe_heights[side],
                                            static_cast<float>(knots.step), legs[side].length / kStandardLeg);
      }
      last_toes[side] = knot == knots.seam ? toe - track.toe_gap.size : toe;
      track.toe[knot] = toe;
      track.toe_to_ankle[knot] = ankle.position - toe;
      track.hip_to_ankle[knot] = ankle.position;
      flexions[side][knot] = knee_flexion(skeleton, legs[side], pose);
      track.toe_floor = std::min(track.toe_floor, toe.y);
      track.ankle_floor = std::min(track.ankle_floor, ankle.position.y);
    }
    offset.apply(time, pose);
    for (std::size_t side = 0; side < 2; ++side) {
      const Vec3 hip = world_transform(skeleton, pose, legs[side].hip).position;
      tracks[side].hip_to_ankle[knot] -= hip;
      tracks[side].easy_reach[knot] = glm::distance(hip, world_transform(skeleton, pose, legs[side].ankle).position);
    }
  }
  for (std::size_t side = 0; side < 2; ++side) tracks[side].least_flexion = least_flexion(knots, flexions[side]);
  return tracks;
}

}  // namespace mocapd
