#include "steering/gait/made_stand.hpp"

namespace mocapd {
namespace {

constexpr float kStandingExtension = 0.99F;  ///< Of a leg's full length.
constexpr float kMostRise = 0.08F;           ///< Metres, for a leg of kStandardLeg. A figure that creeps stands low.

Pose mean_pose(const Rig& rig, std::span<const GaitClip> clips, double pace) {
  Pose mean = rest_pose(rig.skeleton);
  Pose pose = mean;
  float total = 0;
  for (const GaitClip& clip : clips) {
    for (std::size_t frame = 0; frame + 1 < clip.frames().size(); ++frame) {
      const GaitFrame& moment = clip.frames()[frame];
      const double unlike = 4 * (glm::length(moment.waypoint.velocity) / pace - 1);
      const float say = (moment.is_usable ? static_cast<float>(std::exp(-unlike * unlike)) : 0) + 1e-9F;
      total += say;
      clip.sample(rig, static_cast<double>(frame), pose);
      for (JointIndex joint = 0; joint < pose.size(); ++joint)
        mean.set(joint, mixed(mean[joint], pose[joint], say / total));
    }
  }
  return mean;
}

}  // namespace

Cut make_stand(const Rig& rig, const Skeleton& skeleton, std::span<const GaitClip> clips, double pace) {
  const Humanoid& body = *rig.humanoid;
  const std::array<float, 2>& toe_heights = clips[0].cut().take->toe_heights;
  Pose pose = mean_pose(rig, clips, pace);
  const auto world = [&](JointIndex joint) { return world_transform(rig.skeleton, pose, joint); };

  std::array<Transform, 2> ankles;
  float rise = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const Leg& leg = body.legs[side];
    const Vec3 hip = world(leg.upper).position;
    const Quat flat = world_transform(rig.skeleton, body.t_pose, leg.end).rotation;
    ankles[side] = {{hip.x, toe_heights[side] + leg.ankle_rise, hip.z - 0.02F * rig.size()},
                    yaw_rotation(yaw_between(flat, world(leg.end).rotation)) * flat};
    const float length = kStandingExtension * PosedLimb(rig.skeleton, leg, pose).full_length();
    rise += (ankles[side].position.y + length - hip.y) / 2;
  }
  shift_figure(rig, kUp * std::min(rise, kMostRise * rig.size()), pose);
  for (std::size_t side = 0; side < 2; ++side) reach(rig.skeleton, body.legs[side], ankles[side], pose);

  const auto clip = std::make_shared<Clip>(Clip{skeleton, 1, Tracks(skeleton, 1), rig.scales});
  clip->tracks.write(0, pose);
  return {std::make_shared<const Take>(Take{rig.file_name, clip, 0_s, toe_heights})};
}

}  // namespace mocapd
