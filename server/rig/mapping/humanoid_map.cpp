#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

std::string Bone::name() const {
  constexpr std::array kParts = {"Hips",     "Spine", "Chest", "UpperChest", "Neck",     "Head",     "UpperLeg",
                                 "LowerLeg", "Foot",  "Toes",  "Shoulder",   "UpperArm", "LowerArm", "Hand"};
  constexpr std::array kFingerNames = {"Thumb", "Index", "Middle", "Ring", "Little"};
  constexpr std::array kKnuckleNames = {"Proximal", "Intermediate", "Distal"};
  const auto index = static_cast<std::size_t>(part);
  if (part < Part::UpperLeg) return kParts[index];
  const std::string prefix = side == Side::Left ? "Left" : "Right";
  if (part <= Part::Hand) return prefix + kParts[index];
  return prefix + kFingerNames[(index - kParts.size()) / kKnuckles] +
         kKnuckleNames[(index - kParts.size()) % kKnuckles];
}

const std::vector<Bone>& all_bones() {
  static const std::vector<Bone> bones = [] {
    std::vector<Bone> list;
    const auto add = [&](Part first, Part end, Side side) {
      for (int part = static_cast<int>(first); part < static_cast<int>(end); ++part) {
        list.push_back({static_cast<Part>(part), side});
      }
    };
    add(Part::Hips, Part::UpperLeg, Side::Left);
    for (const Side side : kSides) add(Part::UpperLeg, finger_part(kFingers, 0), side);
    return list;
  }();
  return bones;
}

HumanoidMap::HumanoidMap() { joints_.fill(kNoJoint); }

std::vector<std::string> HumanoidMap::missing() const {
  std::vector<std::string> names;
  for (const Bone& bone : all_bones()) {
    const bool essential = bone.part == Part::Hips || (bone.part >= Part::UpperLeg && bone.part <= Part::Foot) ||
                           (bone.part >= Part::UpperArm && bone.part <= Part::Hand);
    if (essential && (*this)(bone.part, bone.side) == kNoJoint) names.push_back(bone.name());
  }
  return names;
}

HumanoidMap HumanoidMap::renumbered(std::span<const JointIndex> numbers) const {
  HumanoidMap map;
  map.is_from_vrm = is_from_vrm;
  for (std::size_t n = 0; n < joints_.size(); ++n) {
    if (joints_[n] != kNoJoint) map.joints_[n] = numbers[joints_[n]];
  }
  return map;
}

}  // namespace mocapd
