#include "motion/humanoid_map.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

struct LimbParts {
  Part upper, lower, end;
};
constexpr LimbParts kLeg = {Part::UpperLeg, Part::LowerLeg, Part::Foot};
constexpr LimbParts kArm = {Part::UpperArm, Part::LowerArm, Part::Hand};

/// Which finger a name speaks of, or -1.
int finger_of(const JointName& name) {
  if (name.contains_any_of({"inhand", "metacarp", "palm"})) return -1;
  if (name.contains_any_of({"thumb"})) return 0;
  if (name.contains_any_of({"index"})) return 1;
  if (name.contains_any_of({"mid"})) return 2;
  if (name.contains_any_of({"ring"})) return 3;
  if (name.contains_any_of({"pinky", "pinkie", "little"})) return 4;
  const bool numbered = name.stem == "finger" && name.numbers.size() == 2;  // MakeHuman's finger1-1.
  return numbered && name.numbers[0] <= kFingers ? name.numbers[0] - 1 : -1;
}

class Mapper {
 public:
  explicit Mapper(const Skeleton& skeleton) : skeleton_(skeleton), children_(skeleton.children()) {
    for (const Joint& joint : skeleton.joints) names_.emplace_back(joint.name);
  }

  /// `map` holds what is already known. What it lacks is filled in.
  void complete(HumanoidMap& map) const {
    for (const Side side : kSides) {
      fill(map(Part::Foot, side), landmark({"foot", "ankle"}, side));
      fill(map(Part::Hand, side), landmark({"hand", "wrist"}, side));
    }
    const JointIndex pelvis = fork(map, Part::Foot);
    const JointIndex chest = fork(map, Part::Hand);
    if (pelvis != kNoJoint && chest != kNoJoint) fill(map(Part::Hips), skeleton_.common_ancestor(pelvis, chest));
    for (const Side side : kSides) {
      map_limb(map, kLeg, side, pelvis);
      map_limb(map, kArm, side, chest);
      fill(map(Part::Toes, side), toes(map(Part::Foot, side)));
      map_shoulder(map, side, chest);
      map_fingers(map, side);
    }
    if (map(Part::Hips) != kNoJoint && chest != kNoJoint) map_trunk(map, chest);
  }

 private:
  static void fill(JointIndex& slot, JointIndex found) {
    if (slot == kNoJoint) slot = found;
  }

  JointIndex fork(const HumanoidMap& map, Part part) const {
    const JointIndex left = map(part, Side::Left);
    const JointIndex right = map(part, Side::Right);
    return left == kNoJoint || right == kNoJoint ? kNoJoint : skeleton_.common_ancestor(left, right);
  }

  /// The first joint with one of these names, leaving out the handles that animators pose a limb with.
  JointIndex landmark(std::initializer_list<std::string_view> words, std::optional<Side> side) const {
    for (JointIndex joint = 0; joint < names_.size(); ++joint) {
      const JointName& name = names_[joint];
      if (name.side == side && name.is_any_of(words) && !name.stem.starts_with("ik")) return joint;
    }
    return kNoJoint;
  }

  /// Twist joints, the later parts of a bone that is made in parts, and the links that some exporters add.
  bool is_helper(JointIndex joint) const {
    const JointName& name = names_[joint];
    const JointIndex parent = skeleton_[joint].parent;
    const bool later_part = parent != kNoJoint && names_[parent].stem == name.stem &&
                            names_[parent].side == name.side && name.numbers > names_[parent].numbers;
    return later_part || name.contains_any_of({"twist", "roll"}) || skeleton_[joint].name.starts_with("__");
  }

  void map_limb(HumanoidMap& map, const LimbParts& parts, Side side, JointIndex base) const {
    if (base == kNoJoint) return;
    std::vector<JointIndex> links = skeleton_.chain(base, map(parts.end, side));
    if (links.size() < 3) return;
    links.pop_back();
    std::vector<JointIndex> bones = links;
    std::erase_if(bones, [&](JointIndex joint) { return is_helper(joint); });
    if (bones.size() < 2) bones = links;
    fill(map(parts.lower, side), bones.back());
    fill(map(parts.upper, side), bones[bones.size() - 2]);
  }

  void map_shoulder(HumanoidMap& map, Side side, JointIndex chest) const {
    for (const JointIndex joint : skeleton_.chain(chest, map(Part::UpperArm, side))) {
      if (joint != map(Part::UpperArm, side) && !is_helper(joint)) fill(map(Part::Shoulder, side), joint);
    }
  }

  /// A foot with separate toes has no one joint for them.
  JointIndex toes(JointIndex foot) const {
    if (foot == kNoJoint) return kNoJoint;
    std::vector<JointIndex> found = children_[foot];
    std::erase_if(found, [&](JointIndex joint) { return !names_[joint].contains_any_of({"toe", "ball"}); });
    return found.size() == 1 ? found[0] : kNoJoint;
  }

  void map_fingers(HumanoidMap& map, Side side) const {
    const JointIndex hand = map(Part::Hand, side);
    if (hand == kNoJoint) return;
    std::array<int, kFingers> knuckles{};
    for (JointIndex joint = hand + 1; joint < names_.size(); ++joint) {
      const int finger = finger_of(names_[joint]);
      if (finger < 0 || skeleton_[joint].name.starts_with("__") || !skeleton_.descends_from(joint, hand)) continue;
      int& knuckle = knuckles[static_cast<std::size_t>(finger)];
      if (knuckle < kKnuckles) fill(map(finger_part(finger, knuckle++), side), joint);
    }
  }

  /// The end of the line of joints that rises from the chest, for rigs that call their head something else.
  JointIndex top_of_neck(JointIndex joint) const {
    const auto is_neck = [&](JointIndex child) {
      return !names_[child].side && names_[child].contains_any_of({"neck"});
    };
    JointIndex top = kNoJoint;
    while (std::ranges::any_of(children_[joint], is_neck)) {
      top = joint = *std::ranges::find_if(children_[joint], is_neck);
    }
    return top;
  }

  void map_trunk(HumanoidMap& map, JointIndex chest) const {
    fill(map(Part::Head), landmark({"head"}, std::nullopt));
    fill(map(Part::Head), top_of_neck(chest));
    std::vector<JointIndex> spine = skeleton_.chain(map(Part::Hips), chest);
    if (spine.size() > 1 && names_[chest].contains_any_of({"neck"})) {  // 3ds Max hangs the arms from the neck.
      spine.pop_back();
      chest = spine.back();
    }
    if (!spine.empty()) fill(map(Part::Spine), spine.front());
    if (spine.size() > 1) fill(map(Part::Chest), spine[spine.size() / 2]);
    if (spine.size() > 2) fill(map(Part::UpperChest), spine.back());
    if (skeleton_.descends_from(map(Part::Head), chest)) {
      const std::vector<JointIndex> neck = skeleton_.chain(chest, map(Part::Head));
      if (neck.size() > 1) fill(map(Part::Neck), neck.front());
    }
  }

  const Skeleton& skeleton_;
  std::vector<std::vector<JointIndex>> children_;
  std::vector<JointName> names_;
};

Bone bone_named(const std::string& name) {
  std::vector<std::string> known;
  for (const Bone& bone : all_bones()) {
    if (equal_ignoring_case(known.emplace_back(bone.name()), name)) return bone;
  }
  throw InputError(Fault::UnknownKey, "is not a humanoid bone; " + suggestion(name, known), name);
}

/// The nearest bone above this one that every humanoid has.
Bone bone_above(const Bone& bone) {
  if (bone.part > Part::Hand) return {Part::Hand, bone.side};
  const bool starts_a_line = bone.part <= Part::UpperLeg || bone.part == Part::Shoulder || bone.part == Part::UpperArm;
  return starts_a_line ? Bone{} : Bone{static_cast<Part>(static_cast<int>(bone.part) - 1), bone.side};
}

/// Drops each bone that does not hang from the one above it. With overrides in play that is an error.
void keep_ordered(const Skeleton& skeleton, HumanoidMap& map, bool overridden) {
  for (const Bone& bone : all_bones()) {
    const Bone above = bone_above(bone);
    const JointIndex ancestor = map(above.part, above.side);
    JointIndex& joint = map(bone.part, bone.side);
    if (bone.part == Part::Hips || joint == kNoJoint || ancestor == kNoJoint) continue;
    if (joint != ancestor && skeleton.descends_from(joint, ancestor)) continue;
    if (overridden) {
      throw InputError(Fault::InvalidValue,
                       fmt::format("{} is not below {}, which is the {}", in_quotes(skeleton[joint].name),
                                   in_quotes(skeleton[ancestor].name), above.name()),
                       bone.name());
    }
    joint = kNoJoint;
  }
}

}  // namespace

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

HumanoidMap map_humanoid(const Skeleton& skeleton, const BoneOverrides& overrides) {
  HumanoidMap map;
  std::vector<Bone> left_out;
  for (const auto& [bone_name, joint_name] : overrides) {
    const Bone bone = bone_named(bone_name);
    if (joint_name.empty()) {
      left_out.push_back(bone);
    } else if (const std::optional<JointIndex> joint = skeleton.find(joint_name)) {
      map(bone.part, bone.side) = *joint;
    } else {
      throw InputError(
          Fault::InvalidValue,
          fmt::format("no joint is named {}; {}", in_quotes(joint_name), suggestion(joint_name, skeleton.names())),
          bone_name);
    }
  }
  Mapper(skeleton).complete(map);
  for (const Bone& bone : left_out) map(bone.part, bone.side) = kNoJoint;
  keep_ordered(skeleton, map, !overrides.empty());
  return map;
}

}  // namespace mocapd
