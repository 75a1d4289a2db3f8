#include "rig/mapping/bone_naming.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "rig/mapping/landmarks.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// Which finger a name speaks of, or -1.
int finger_of(const JointName& name) {
  // A thumb's metacarpal is the first of its three bones, where a finger's lies in the palm.
  if (name.contains_any_of({"thumb"})) return name.contains_any_of({"inhand", "palm"}) ? -1 : 0;
  if (name.contains_any_of({"inhand", "metacarp", "palm"})) return -1;
  if (name.contains_any_of({"index"})) return 1;
  if (name.contains_any_of({"mid"})) return 2;
  if (name.contains_any_of({"ring"})) return 3;
  if (name.contains_any_of({"pinky", "pinkie", "little"})) return 4;
  const bool numbered = name.stem == "finger" && name.numbers.size() == 2;  // MakeHuman's finger1-1.
  return numbered && name.numbers[0] <= kFingers ? name.numbers[0] - 1 : -1;
}

class BoneNamer {
 public:
  BoneNamer(const Skeleton& skeleton, const JointRoles& roles, HumanoidMap& map, std::vector<std::string>& doubts)
      : skeleton_(skeleton), roles_(roles), children_(skeleton.children()), map_(map), doubts_(doubts) {}

  void name_all() {
    const JointIndex pelvis = fork(Part::Foot);
    const JointIndex chest = fork(Part::Hand);
    if (pelvis != kNoJoint && chest != kNoJoint) map_.fill({Part::Hips}, skeleton_.common_ancestor(pelvis, chest));
    if (pelvis != kNoJoint && roles_.name(pelvis).contains_any_of({"hip", "pelvis"})) map_.fill({Part::Hips}, pelvis);
    for (const Side side : kSides) {
      name_limb(kLegParts, side, pelvis);
      name_limb(kArmParts, side, chest);
      map_.fill({Part::Toes, side}, find_toes(skeleton_, roles_, map_(Part::Foot, side)));
      name_shoulder(side, chest);
      name_fingers(side);
    }
    if (map_(Part::Hips) != kNoJoint && chest != kNoJoint) name_trunk(chest);
  }

 private:
  using Pair = std::pair<JointIndex, JointIndex>;  ///< The upper and the lower joint of a limb.

  JointIndex fork(Part part) const {
    const JointIndex left = map_(part, Side::Left);
    const JointIndex right = map_(part, Side::Right);
    return left == kNoJoint || right == kNoJoint ? kNoJoint : skeleton_.common_ancestor(left, right);
  }

  /// 0 for two equal bones that make up all of the chain from `first` to `end`. Above 1, they are no limb.
  float oddness(const Pair& pair, JointIndex first, JointIndex end) const {
    const float upper = skeleton_.chain_length(pair.first, pair.second);
    const float lower = skeleton_.chain_length(pair.second, end);
    if (upper <= 0 || lower <= 0) return std::numeric_limits<float>::max();
    return std::max(std::abs(std::log(upper / lower)),
                    1.1F * skeleton_.chain_length(first, pair.first) / (upper + lower));
  }

  void name_limb(const LimbParts& parts, Side side, JointIndex base) {
    if (base == kNoJoint) return;
    const JointIndex end = map_(parts.end, side);
    std::vector<JointIndex> links = skeleton_.chain(base, end);
    if (links.size() < 3) return;
    links.pop_back();
    std::vector<JointIndex> bones = links;
    std::erase_if(bones, [&](JointIndex joint) { return roles_.is_helper(joint); });
    if (bones.size() < 2) bones = links;

    // The last two bones are the limb, unless their lengths say otherwise, as where the ulna and the radius are apart.
    Pair best(bones[bones.size() - 2], bones.back());
    const auto odd = [&](const Pair& pair) { return oddness(pair, links.front(), end); };
    if (odd(best) > 1) {
      for (std::size_t lower = bones.size(); lower-- > 1;) {
        for (std::size_t upper = lower; upper-- > 0;) {
          if (const Pair pair(bones[upper], bones[lower]); odd(pair) < odd(best) - 0.01F) best = pair;
        }
      }
    }
    if (odd(best) > 1 && map_(parts.upper, side) == kNoJoint && map_(parts.lower, side) == kNoJoint) {
      doubts_.push_back(fmt::format(
          "{} and {} are taken for the {} and the {}, though their lengths do not suit a limb", quoted(best.first),
          quoted(best.second), Bone{parts.upper, side}.name(), Bone{parts.lower, side}.name()));
    }
    map_.fill({parts.upper, side}, best.first);
    map_.fill({parts.lower, side}, best.second);
  }

  void name_shoulder(Side side, JointIndex chest) {
    const JointIndex arm = map_(Part::UpperArm, side);
    for (const JointIndex joint : skeleton_.chain(chest, arm)) {
      if (joint != arm && !roles_.is_helper(joint)) map_.fill({Part::Shoulder, side}, joint);
    }
  }

  void name_fingers(Side side) {
    const JointIndex hand = map_(Part::Hand, side);
    if (hand == kNoJoint) return;
    std::array<int, kFingers> knuckles{};
    for (JointIndex joint = hand + 1; joint < skeleton_.size(); ++joint) {
      const int finger = finger_of(roles_.name(joint));
      if (finger < 0 || roles_.is_control(joint) || skeleton_[joint].name.starts_with("__") ||
          !skeleton_.descends_from(joint, hand)) {
        continue;
      }
      int& knuckle = knuckles[static_cast<std::size_t>(finger)];
      if (knuckle < kKnuckles) map_.fill({finger_part(finger, knuckle++), side}, joint);
    }
  }

  /// The end of the line of joints that rises from `joint`, each with no side and passing `test`.
  template <class Test>
  JointIndex top_of_line(JointIndex joint, Test test) const {
    const auto rises = [&](JointIndex child) {
      return !roles_.name(child).side && !roles_.is_control(child) && test(child);
    };
    JointIndex top = kNoJoint;
    while (std::ranges::any_of(children_[joint], rises)) top = joint = *std::ranges::find_if(children_[joint], rises);
    return top;
  }

  /// For rigs that call their head something else. Rigify's is the last of its spine.
  void name_head(JointIndex chest) {
    map_.fill({Part::Head}, top_of_line(chest, [&](JointIndex joint) {
                return roles_.name(joint).contains_any_of({"neck"}) ||
                       roles_.name(joint).stem == roles_.name(chest).stem;
              }));
    if (map_(Part::Head) != kNoJoint) return;
    map_(Part::Head) = top_of_line(chest, [&](JointIndex joint) {
      const JointIndex parent = skeleton_[joint].parent;
      return (parent == chest || children_[parent].size() == 1) &&
             !roles_.name(joint).has_any_word_of({"end", "top", "tip", "nub", "leaf"});
    });
    if (map_(Part::Head) == kNoJoint) return;
    doubts_.push_back(quoted(map_(Part::Head)) + " is taken for the Head only by where it lies");
  }

  void name_trunk(JointIndex chest) {
    name_head(chest);
    std::vector<JointIndex> spine = skeleton_.chain(map_(Part::Hips), chest);
    if (spine.size() > 1 && roles_.name(chest).contains_any_of({"neck"})) {  // 3ds Max hangs the arms from the neck.
      spine.pop_back();
      chest = spine.back();
    }
    if (!spine.empty()) map_.fill({Part::Spine}, spine.front());
    if (spine.size() > 1) map_.fill({Part::Chest}, spine[spine.size() / 2]);
    if (spine.size() > 2) map_.fill({Part::UpperChest}, spine.back());
    if (skeleton_.descends_from(map_(Part::Head), chest)) {
      const std::vector<JointIndex> neck = skeleton_.chain(chest, map_(Part::Head));
      if (neck.size() > 1) map_.fill({Part::Neck}, neck.front());
    }
  }

  std::string quoted(JointIndex joint) const { return in_quotes(skeleton_[joint].name); }

  const Skeleton& skeleton_;
  const JointRoles& roles_;
  std::vector<std::vector<JointIndex>> children_;
  HumanoidMap& map_;
  std::vector<std::string>& doubts_;
};

}  // namespace

void name_bones(const Skeleton& skeleton, const JointRoles& roles, HumanoidMap& map, std::vector<std::string>& doubts) {
  BoneNamer(skeleton, roles, map, doubts).name_all();
}

}  // namespace mocapd
