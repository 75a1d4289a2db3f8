#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "motion/skeleton.hpp"
#include "rig/mapping/joint_name.hpp"

namespace mocapd {

/// The parts of a humanoid, as game engines name them. From UpperLeg on there is one on each side.
/// Five fingers of three parts each follow Hand; `finger_part` gives them.
enum class Part {
  Hips,
  Spine,
  Chest,
  UpperChest,
  Neck,
  Head,
  UpperLeg,
  LowerLeg,
  Foot,
  Toes,
  Shoulder,
  UpperArm,
  LowerArm,
  Hand
};

inline constexpr int kFingers = 5;   ///< Thumb, index, middle, ring, little.
inline constexpr int kKnuckles = 3;  ///< Proximal, intermediate, distal.
inline constexpr std::array kSides = {Side::Left, Side::Right};

constexpr Part finger_part(int finger, int knuckle) {
  return static_cast<Part>(static_cast<int>(Part::Hand) + 1 + finger * kKnuckles + knuckle);
}

struct Bone {
  Part part = Part::Hips;
  Side side = Side::Left;  ///< Left for the parts that have no side.

  /// Such as `Hips` or `LeftIndexProximal`.
  std::string name() const;
};

/// Every bone, parents first.
const std::vector<Bone>& all_bones();

/// A joint that moves with another than its parent, as a foot does with its shin though it hangs from an IK control.
struct Attachment {
  JointIndex joint = kNoJoint;
  JointIndex anchor = kNoJoint;
};

/// The three joints of a leg or an arm.
struct LimbParts {
  Part upper;
  Part lower;
  Part end;
};

inline constexpr LimbParts kLegParts = {Part::UpperLeg, Part::LowerLeg, Part::Foot};
inline constexpr LimbParts kArmParts = {Part::UpperArm, Part::LowerArm, Part::Hand};

/// Which joint of a skeleton is which bone of a humanoid.
class HumanoidMap {
 public:
  HumanoidMap();

  /// kNoJoint if the skeleton has no such bone.
  JointIndex operator()(Part part, Side side = Side::Left) const { return joints_[slot(part, side)]; }
  JointIndex& operator()(Part part, Side side = Side::Left) { return joints_[slot(part, side)]; }

  /// Sets a bone, unless it has a joint already.
  void fill(const Bone& bone, JointIndex joint) {
    if ((*this)(bone.part, bone.side) == kNoJoint) (*this)(bone.part, bone.side) = joint;
  }

  /// The names of the bones that a humanoid cannot do without and that this map lacks: the hips and the limbs.
  std::vector<std::string> missing() const;

  /// The same bones, with no attachments, where each joint has the index that `numbers` gives it.
  HumanoidMap renumbered(std::span<const JointIndex> numbers) const;

  /// Empty if the skeleton's own tree is that of a body. See Rehanging.
  std::vector<Attachment> attachments;

  /// It is a VRM or VRMA file's own table, so the skeleton's rest pose is a T-pose that faces +Z.
  bool is_from_vrm = false;

 private:
  static constexpr std::size_t kParts = static_cast<std::size_t>(finger_part(kFingers, 0));
  static std::size_t slot(Part part, Side side) {
    return static_cast<std::size_t>(part) + (part >= Part::UpperLeg && side == Side::Right ? kParts : 0);
  }

  std::array<JointIndex, 2 * kParts> joints_{};
};

/// Joint names by bone name. An empty joint name leaves the bone out.
using BoneOverrides = std::map<std::string, std::string>;

}  // namespace mocapd
