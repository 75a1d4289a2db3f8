#include "rig/standard_body.hpp"

#include <algorithm>

namespace mocapd {
namespace {

struct StandardPart {
  Part parent;
  Vec3 position;  ///< Metres, in the world, on the left.
};

/// In the order of Part.
constexpr std::array<StandardPart, 14> kStandardParts = {{
    {Part::Hips, {0, 0.95F, 0}},
    {Part::Hips, {0, 1.05F, 0}},
    {Part::Spine, {0, 1.17F, 0}},
    {Part::Chest, {0, 1.3F, 0}},
    {Part::UpperChest, {0, 1.44F, 0}},
    {Part::Neck, {0, 1.54F, 0}},
    {Part::Hips, {0.09F, 0.9F, 0}},
    {Part::UpperLeg, {0.09F, 0.49F, 0}},
    {Part::LowerLeg, {0.09F, 0.08F, 0}},
    {Part::Foot, {0.09F, 0.02F, 0.13F}},
    {Part::UpperChest, {0.03F, 1.4F, 0}},
    {Part::Shoulder, {0.17F, 1.4F, 0}},
    {Part::UpperArm, {0.45F, 1.4F, 0}},
    {Part::LowerArm, {0.7F, 1.4F, 0}},
}};

StandardPart standard_part(Part part) {
  if (part <= Part::Hand) return kStandardParts[static_cast<std::size_t>(part)];
  const int number = static_cast<int>(part) - static_cast<int>(finger_part(0, 0));
  const int finger = number / kKnuckles;
  const int knuckle = number % kKnuckles;
  const Vec3 base =
      finger == 0 ? Vec3(0.02F, -0.01F, 0.02F) : Vec3(0.09F, 0, 0.05F - 0.02F * static_cast<float>(finger));
  const Vec3 step = finger == 0 ? Vec3(0.025F, 0, 0.025F) : Vec3(0.03F, 0, 0);
  return {knuckle == 0 ? Part::Hand : finger_part(finger, knuckle - 1),
          kStandardParts.back().position + base + step * static_cast<float>(knuckle)};
}

}  // namespace

Bone standard_parent(const Bone& bone) {
  const Part part = standard_part(bone.part).parent;
  return {part, part < Part::UpperLeg ? Side::Left : bone.side};
}

Vec3 standard_position(const Bone& bone) {
  return standard_part(bone.part).position * Vec3(bone.side == Side::Right ? -1 : 1, 1, 1);
}

std::size_t index_of(const Bone& bone) {
  const auto is_it = [&](const Bone& other) {
    return other.part == bone.part && (bone.part < Part::UpperLeg || other.side == bone.side);
  };
  return static_cast<std::size_t>(std::ranges::find_if(all_bones(), is_it) - all_bones().begin());
}

}  // namespace mocapd
