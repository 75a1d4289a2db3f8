#include "motion/grounding.hpp"

#include <algorithm>

namespace mocapd {
namespace {

constexpr std::size_t kPoints = 4;     ///< A toe and a heel on each side.
constexpr float kNearFloor = 0.02F;    ///< Metres above the lowest point within which another shares its work.
constexpr float kPlantedSpeed = 0.3F;  ///< Metres a second.
constexpr double kSmoothing = 0.02;    ///< Seconds on each side.

/// The points that a figure stands on, each lowered by the height at which it stands, so that the floor is at 0.
using Soles = std::array<Vec3, kPoints>;

Soles soles_of(const Skeleton& skeleton, const Pose& pose, const Humanoid& body,
               const std::array<float, 2>& toe_heights, const std::array<float, 2>& ankle_rises, float scale) {
  Soles soles{};
  for (std::size_t side = 0; side < 2; ++side) {
    const Transform ankle = world_transform(skeleton, pose, body.legs[side].ankle);
    soles[2 * side] = (ankle * body.legs[side].toe - kUp * toe_heights[side]) * scale;
    soles[2 * side + 1] = (ankle.position - kUp * (toe_heights[side] + ankle_rises[side])) * scale;
  }
  return soles;
}

std::array<float, 2> ankle_rises_of(const Humanoid& body, float scale = 1) {
  return {body.legs[0].ankle_rise * scale, body.legs[1].ankle_rise * scale};
}

/// As in the rig's own clip, unless that has it in the air or under the floor.
std::array<float, 2> flat_toe_heights(const Capture& rig) {
  std::array<float, 2> heights{};
  for (std::size_t side = 0; side < 2; ++side) {
    const Leg& leg = rig.humanoid->legs[side];
    const float in_t_pose = (world_transform(rig.skeleton(), rig.humanoid->t_pose, leg.ankle) * leg.toe).y;
    heights[side] = std::max(std::min(rig.toe_heights[side], in_t_pose + 0.04F * leg.length), 0.0F);
  }
  return heights;
}

/// Two passes of a moving mean.
void smooth(std::span<Vec3> values, std::size_t radius) {
  for (int pass = 0; pass < 2 && radius > 0; ++pass) {
    const std::vector<Vec3> old(values.begin(), values.end());
    for (std::size_t n = 0; n < old.size(); ++n) {
      const std::size_t reach = std::min({radius, n, old.size() - 1 - n});
      Vec3 sum(0);
      for (std::size_t other = n - reach; other <= n + reach; ++other) sum += old[other];
      values[n] = sum / static_cast<float>(2 * reach + 1);
    }
  }
}

/// How far the hips must move in this frame, given how far they moved in the last.
Vec3 next_shift(const Vec3& shift, const std::array<Soles, 2>& wanted, const std::array<Soles, 2>& got,
                float planted_step, float near_floor) {
  const auto& [wanted_before, wanted_now] = wanted;
  const auto& [got_before, got_now] = got;
  const float lowest = std::ranges::min(wanted_now, {}, &Vec3::y).y;
  Vec3 slip(0);
  float grips = 0.01F;  // So that the shift rests while both feet are in the air.
  float rise = 0;
  float supports = 0;
  for (std::size_t point = 0; point < kPoints; ++point) {
    const Vec3 step = wanted_now[point] - wanted_before[point];
    const float support = std::exp((lowest - wanted_now[point].y) / near_floor);
    const float pace = glm::length(step) / planted_step;
    const float grip = std::sqrt(support) / (1 + pace * pace * pace * pace);
    slip += grip * (got_now[point] - got_before[point] - step);
    grips += grip;
    rise += support * (wanted_now[point].y - got_now[point].y);
    supports += support;
  }
  return {shift.x - slip.x / grips, rise / supports, shift.z - slip.z / grips};
}

}  // namespace

void keep_grounded(Clip& clip, const Capture& source, const Capture& rig, bool same_feet) {
  const std::span<const JointIndex> translated = clip.tracks.translated();
  const auto track = static_cast<std::size_t>(std::ranges::find(translated, rig.pelvis) - translated.begin());
  const float leg = rig.humanoid->leg_length();
  if (track == translated.size() || leg <= 0 || source.humanoid->leg_length() <= 0) return;

  const float scale = leg / source.humanoid->leg_length();
  const std::array<float, 2> rises =
      same_feet ? ankle_rises_of(*source.humanoid, scale) : ankle_rises_of(*rig.humanoid);
  const std::array<float, 2> toe_heights =
      same_feet ? std::array{source.toe_heights[0] * scale, source.toe_heights[1] * scale} : flat_toe_heights(rig);

  std::vector<Vec3> shifts(clip.frames());
  std::array<Soles, 2> wanted{};
  std::array<Soles, 2> got{};
  Pose source_pose(source.skeleton().size());
  Pose pose(clip.skeleton.size());
  const float size = leg / kStandardLeg;
  for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
    source.clip.tracks.sample(static_cast<double>(frame), source_pose);
    clip.tracks.sample(static_cast<double>(frame), pose);
    wanted = {wanted[1], soles_of(source.skeleton(), source_pose, *source.humanoid, source.toe_heights,
                                  ankle_rises_of(*source.humanoid), scale)};
    got = {got[1], soles_of(clip.skeleton, pose, *rig.humanoid, toe_heights, rises, 1)};
    if (frame <= source.first_frame) {
      wanted[0] = wanted[1];
      got[0] = got[1];
    }
    shifts[frame] = next_shift(frame > 0 ? shifts[frame - 1] : Vec3(0), wanted, got,
                               kPlantedSpeed * size / static_cast<float>(clip.rate), kNearFloor * size);
  }
  smooth(std::span(shifts).subspan(source.first_frame),
         static_cast<std::size_t>(std::min(kSmoothing * clip.rate, 32.0)));

  const JointIndex parent = clip.skeleton[rig.pelvis].parent;
  for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
    const Quat above =
        parent == kNoJoint ? kNoRotation : clip.sample_world(static_cast<double>(frame) / clip.rate, parent).rotation;
    clip.tracks.positions(frame)[track] += glm::conjugate(above) * shifts[frame];
  }
}

}  // namespace mocapd
