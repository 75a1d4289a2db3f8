#include "rig/mapping/landmarks.hpp"

#include <algorithm>

#include "motion/pose.hpp"

namespace mocapd {
namespace {

using Words = std::initializer_list<std::string_view>;

/// The joints that pass `test` and hang from no other that does. Where any of them carries the skin, only those.
template <class Test>
std::vector<JointIndex> topmost(const Skeleton& skeleton, const JointRoles& roles, Test test) {
  std::vector<JointIndex> found;
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const auto is_above = [&](JointIndex other) { return skeleton.descends_from(joint, other); };
    if (!roles.is_control(joint) && test(joint) && std::ranges::none_of(found, is_above)) found.push_back(joint);
  }
  const auto is_bare = [&](JointIndex joint) { return !roles.carries_skin(joint); };
  if (!std::ranges::all_of(found, is_bare)) std::erase_if(found, is_bare);
  return found;
}

std::vector<JointIndex> named(const Skeleton& skeleton, const JointRoles& roles, Words words,
                              std::optional<Side> side) {
  return topmost(skeleton, roles, [&](JointIndex joint) {
    return roles.name(joint).side == side && roles.name(joint).is_any_of(words);
  });
}

JointIndex first_of(const std::vector<JointIndex>& joints) { return joints.empty() ? kNoJoint : joints.front(); }

std::vector<JointIndex> toes_below(const Skeleton& skeleton, const JointRoles& roles, JointIndex above) {
  return topmost(skeleton, roles, [&](JointIndex joint) {
    return roles.name(joint).contains_any_of({"toe", "ball"}) && !roles.is_helper(joint) && joint != above &&
           skeleton.descends_from(joint, above);
  });
}

/// An anatomical foot has several joints at the ankle, and the one named for the foot may only twist, or be a marker.
/// The last of them on the way to the toes turns as the whole foot does.
JointIndex true_ankle(const Skeleton& skeleton, const JointRoles& roles, JointIndex foot) {
  constexpr float kSamePlace = 0.1F;  // Of the distance to the toes.
  const JointIndex above = skeleton[foot].parent;
  const JointIndex toes = above == kNoJoint ? kNoJoint : first_of(toes_below(skeleton, roles, above));
  if (toes == kNoJoint || roles.name(toes).side != roles.name(foot).side) return foot;

  const std::vector<Vec3> rest = to_world(skeleton, rest_pose(skeleton)).positions;
  JointIndex ankle = foot;
  for (const JointIndex joint : skeleton.chain(above, toes)) {
    if (glm::distance(rest[joint], rest[foot]) < kSamePlace * glm::distance(rest[toes], rest[foot])) ankle = joint;
  }
  return ankle;
}

JointIndex find_foot(const Skeleton& skeleton, const JointRoles& roles, Side side) {
  std::vector<JointIndex> feet = named(skeleton, roles, {"foot", "ankle", "talus", "talocrural"}, side);
  if (feet.empty()) feet = named(skeleton, roles, {"calcaneus", "calcn", "tarsus"}, side);
  std::ranges::stable_partition(feet, [&](JointIndex foot) {
    return !roles.name(foot).has_any_word_of({"front", "fore"});
  });
  return feet.empty() ? kNoJoint : true_ankle(skeleton, roles, feet.front());
}

}  // namespace

void find_landmarks(const Skeleton& skeleton, const JointRoles& roles, HumanoidMap& map) {
  for (const Side side : kSides) {
    map.fill({Part::Foot, side}, find_foot(skeleton, roles, side));
    map.fill({Part::Hand, side}, first_of(named(skeleton, roles, {"hand", "wrist"}, side)));
  }
  map.fill({Part::Head}, first_of(named(skeleton, roles, {"head"}, std::nullopt)));
}

JointIndex find_toes(const Skeleton& skeleton, const JointRoles& roles, JointIndex foot) {
  if (foot == kNoJoint) return kNoJoint;
  std::vector<JointIndex> found = toes_below(skeleton, roles, foot);
  if (found.empty()) {
    // SMPL and Kinect call the ball of the foot "foot", and other languages have their own words.
    constexpr float kShortestFoot = 0.15F;  // Of the bone above it.
    found = topmost(skeleton, roles, [&](JointIndex joint) {
      return joint != foot && skeleton.descends_from(joint, foot) && !roles.is_helper(joint) &&
             !roles.name(joint).contains_any_of({"heel", "calc", "end", "tip", "nub", "site", "leaf"}) &&
             skeleton.chain_length(foot, joint) > kShortestFoot * glm::length(skeleton[foot].offset);
    });
  }
  return found.size() == 1 ? found.front() : kNoJoint;
}

bool names_four_feet(const Skeleton& skeleton, const JointRoles& roles) {
  return std::ranges::all_of(kSides, [&](Side side) {
    const std::vector<JointIndex> feet = named(skeleton, roles, {"foot", "ankle", "paw", "hoof"}, side);
    const auto is_front = [&](JointIndex foot) { return roles.name(foot).has_any_word_of({"front", "fore", "f"}); };
    return std::ranges::any_of(feet, is_front) && !std::ranges::all_of(feet, is_front);
  });
}

}  // namespace mocapd
