#include "inputs/decoders/vmc_bones.hpp"

#include <algorithm>
#include <cassert>

#include "rig/standard_body.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::array<VmcBone, kVmcBones> list_vmc_bones() {
  const std::vector<std::string> essential = HumanoidMap().missing();
  std::array<VmcBone, kVmcBones> bones;
  VmcSlot slot = 0;
  for (const Bone& bone : all_bones()) {
    const bool is_trunk = bone.part <= Part::Head && bone.part != Part::UpperChest;
    const bool is_needed = is_trunk || std::ranges::count(essential, bone.name()) > 0;
    bones[slot++] = {bone.name(), bone, index_of(standard_parent(bone)), standard_position(bone), is_needed};
  }
  const VmcSlot head = vmc_slot_of(Part::Head);
  bones[slot++] = {"LeftEye", std::nullopt, head, {0.03F, 1.6F, 0.08F}};
  bones[slot++] = {"RightEye", std::nullopt, head, {-0.03F, 1.6F, 0.08F}};
  bones[slot++] = {"Jaw", std::nullopt, head, {0, 1.54F, 0.02F}};
  assert(slot == kVmcBones);
  return bones;
}

}  // namespace

const std::array<VmcBone, kVmcBones>& vmc_bones() {
  static const std::array<VmcBone, kVmcBones> bones = list_vmc_bones();
  return bones;
}

VmcSlot vmc_slot_of(Part part, Side side) { return index_of({part, side}); }

std::optional<VmcSlot> find_vmc_slot(std::string_view name) {
  for (VmcSlot slot = 0; slot < kVmcBones; ++slot) {
    if (equal_ignoring_case(name, vmc_bones()[slot].name)) return slot;
  }
  if (equal_ignoring_case(name, "LeftThumbMetacarpal")) return vmc_metacarpal(Side::Left);
  if (equal_ignoring_case(name, "RightThumbMetacarpal")) return vmc_metacarpal(Side::Right);
  return std::nullopt;
}

}  // namespace mocapd
