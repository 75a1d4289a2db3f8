#include "program/program.hpp"

#include <algorithm>

#include "motion/channels.hpp"

namespace mocapd {
namespace {

/// Gives channels to the joints of a rig's file, which are named here as its anatomy numbers them.
class AnatomyGains {
 public:
  AnatomyGains(const Rig& rig, ChannelGains& gains) : rig_(anatomy_of(rig)), gains_(gains) {}

  void add(const Layer& layer) {
    const Mask& mask = layer.effect->mask;
    if (layer.clip) layer.clip->timeline->add_channels(gains_, {});
    for (const Mask::Member& member : mask.members) {
      const Joint& own = rig_.skeleton[member.joint];
      const Joint& sent = layer.live ? layer.live->retargeter->transfer().skeleton()[member.joint] : own;
      gain(member.joint, sent.channels);
      if (member.joint == mask.trunk) gain(member.joint, kRotationChannels);
    }
    if (mask.has_hips) free(rig_.pelvis);
    for (const JointIndex joint : mask.outside) {
      if (std::ranges::count(rig_.carriers, joint) > 0) free(joint);
    }
    if (!mask.keeps_feet) return;
    for (const Leg& leg : rig_.humanoid->legs) turn(std::array{leg.upper, leg.lower, leg.end});
  }

  void add(const Aim& aim) {
    if (aim.settings.part != AimPart::Head) {
      const Limb& arm = rig_.humanoid->arms[aim.settings.part == AimPart::LeftHand ? 0 : 1];
      return turn(std::array{arm.upper, arm.lower});
    }
    turn(aim.bones->trunk.spine);
    turn(aim.bones->trunk.neck);
    turn(aim.bones->face.eyes);
  }

 private:
  void gain(JointIndex joint, std::span<const Channel> channels) {
    if (joint != kNoJoint) gains_.gain(index_in_file(rig_, joint), channels);
  }

  void turn(std::span<const JointIndex> joints) {
    for (const JointIndex joint : joints) gain(joint, kRotationChannels);
  }

  void free(JointIndex joint) {
    gain(joint, kPositionChannels);
    gain(joint, kRotationChannels);
  }

  const Rig& rig_;
  ChannelGains& gains_;
};

}  // namespace

bool Program::reads_tapes() const {
  const auto follows_target = [](const Aim& aim) {
    return std::ranges::any_of(aim.goals, [](const Aim::Goal& goal) { return goal.tape != nullptr; });
  };
  return base.is_steered_live() ||
         std::ranges::any_of(layers, [](const Layer& layer) { return layer.live.has_value(); }) ||
         std::ranges::any_of(aims, follows_target);
}

void Program::add_channels(ChannelGains& gains) const {
  base.add_channels(gains);
  for (const auto& idle : wander ? std::span(wander->idles) : std::span<const std::shared_ptr<const GaitClip>>()) {
    base.timeline().add_channels_of(*idle->cut().take, gains);
  }
  AnatomyGains anatomy(*rig, gains);
  for (const Layer& layer : layers) {
    if (layer.effect) anatomy.add(layer);
  }
  for (const Aim& aim : aims) anatomy.add(aim);
}

}  // namespace mocapd
