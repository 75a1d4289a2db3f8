#include "steering/gait/captured_frames.hpp"

namespace mocapd {

std::vector<CapturedFrame> measure_frames(const Rig& rig, const Cut& cut, std::size_t steps) {
  const auto& [map, t_pose, legs, arms] = *rig.humanoid;
  std::vector<CapturedFrame> all;
  Pose pose(rig.skeleton.size());
  Pose world = pose;
  for (std::size_t frame = 0; frame <= steps; ++frame) {
    cut.clip().sample(between(cut.in, cut.out, static_cast<double>(frame) / static_cast<double>(steps)), pose);
    to_world(rig.skeleton, pose, world);
    const double before = all.empty() ? 0 : all.back().yaw;
    all.push_back({world.positions[rig.pelvis],
                   before + wrap_angle(yaw_between(rig.forward, world.rotations[rig.girdle]) - before),
                   {world[legs[0].end], world[legs[1].end]},
                   {world.positions[arms[0].end], world.positions[arms[1].end]},
                   (world.positions[arms[0].upper] + world.positions[arms[1].upper]) / 2.0F});
  }
  return all;
}

float level_of(const Leg& leg, const Transform& ankle) {
  return std::min((ankle * leg.toe).y, ankle.position.y - leg.ankle_rise);
}

}  // namespace mocapd
