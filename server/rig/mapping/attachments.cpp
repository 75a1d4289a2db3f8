#include "rig/mapping/attachments.hpp"

#include <algorithm>
#include <limits>

#include "motion/pose.hpp"

namespace mocapd {
namespace {

using Joints = std::vector<JointIndex>;

class BodyAssembler {
 public:
  BodyAssembler(const Skeleton& skeleton, const JointRoles& roles, const HumanoidMap& landmarks)
      : tree_(skeleton), roles_(roles), map_(landmarks), at_(to_world(skeleton, rest_pose(skeleton)).positions) {}

  std::vector<Attachment> assemble() {
    for (const Side side : kSides) {
      join_limb(Part::Foot, side);
      join_limb(Part::Hand, side);
    }
    find_trunk();
    if (trunk_.empty()) return {};
    if (is_loose(Part::Foot)) hang_legs();
    if (is_loose(Part::Hand)) hang_arms();
    if (fork(Part::Foot) == kNoJoint || fork(Part::Hand) == kNoJoint) return {};
    if (!is_body(hips())) attach(top_of_piece(fork(Part::Hand)), fork(Part::Foot));
    if (hips() == kNoJoint) return {};

    const JointIndex head = map_(Part::Head);
    if (head != kNoJoint && !tree_.descends_from(head, hips())) attach(top_of_piece(head), trunk_.back());
    if (!attachments_.empty()) attach_the_rest();
    return attachments_;
  }

 private:
  bool is_body(JointIndex joint) const { return joint != kNoJoint && !roles_.is_control(joint); }
  /// Where there is a skin, bones that move none of it are only a rig's scaffolding.
  bool is_seen(JointIndex joint) const { return !roles_.has_skin() || roles_.carries_skin(joint); }
  JointIndex fork(Part end) const { return tree_.common_ancestor(map_(end, Side::Left), map_(end, Side::Right)); }
  JointIndex hips() const { return tree_.common_ancestor(fork(Part::Foot), fork(Part::Hand)); }

  /// The joints of a limb that are no controls, from where it parts from its twin down to its end.
  Joints limb(Part end, Side side) const {
    Joints joints = tree_.chain(fork(end), map_(end, side));
    std::erase_if(joints, [&](JointIndex joint) { return !is_body(joint) && joint != map_(end, side); });
    return joints;
  }

  JointIndex top_of_piece(JointIndex joint) const {
    while (is_body(tree_[joint].parent) && !tree_.descends_from(fork(Part::Foot), tree_[joint].parent)) {
      joint = tree_[joint].parent;
    }
    return joint;
  }

  void attach(JointIndex piece, JointIndex base) {
    if (tree_[piece].parent == base || tree_.descends_from(base, piece)) return;
    tree_[piece].parent = base;
    attachments_.push_back({piece, base});
  }

  /// The joint of the body on one side, among those that `will_do`, which is nearest to `joint`.
  template <class Test>
  JointIndex nearest_on(Side side, JointIndex joint, Test will_do) const {
    JointIndex nearest = kNoJoint;
    for (JointIndex other = 0; other < tree_.size(); ++other) {
      if (!is_body(other) || !is_seen(other) || roles_.name(other).side != side || tree_.descends_from(other, joint)) {
        continue;
      }
      const auto distance = [&](JointIndex to) { return glm::distance(at_[to], at_[joint]); };
      if (will_do(other) && (nearest == kNoJoint || distance(other) < distance(nearest))) nearest = other;
    }
    return nearest;
  }

  /// A foot or a hand with no limb above it goes on the nearest chain of its side that leads to no other.
  void join_limb(Part end, Side side) {
    const Joints own = limb(end, side);
    if (own.empty() || own.size() >= 3) return;
    const JointIndex other_end = map_(end == Part::Foot ? Part::Hand : Part::Foot, side);
    const JointIndex anchor = nearest_on(side, own.front(), [&](JointIndex joint) {
      const JointIndex parent = tree_[joint].parent;
      return is_body(parent) && roles_.name(parent).side == side && !tree_.descends_from(other_end, joint) &&
             !tree_.descends_from(joint, other_end);
    });
    if (anchor != kNoJoint) attach(own.front(), anchor);
  }

  /// The trunk is the longest line of joints that have no side.
  void find_trunk() {
    const auto is_central = [&](JointIndex joint) { return is_body(joint) && !roles_.name(joint).side; };
    float longest = -1;
    for (JointIndex last = 0; last < tree_.size(); ++last) {
      Joints line;
      for (JointIndex joint = last; is_central(joint); joint = tree_[joint].parent) line.push_back(joint);
      const float length = line.empty() ? -1 : tree_.chain_length(line.back(), last);
      const bool is_past_head =
          map_(Part::Head) != kNoJoint && last != map_(Part::Head) && tree_.descends_from(last, map_(Part::Head));
      if (length <= longest || is_past_head || !is_seen(last)) continue;
      longest = length;
      trunk_.assign(line.rbegin(), line.rend());
    }
  }

  /// Whether a pair of limbs meets nowhere, at a control, or at a root that is further off than they are long.
  bool is_loose(Part end) const {
    const Joints left = limb(end, Side::Left);
    if (left.size() < 3 || limb(end, Side::Right).size() < 3) return false;
    return !is_body(fork(end)) ||
           glm::distance(at_[fork(end)], at_[left.front()]) > 0.9F * tree_.chain_length(left.front(), left.back());
  }

  void hang_legs() {
    if (trunk_.size() > 1 && trunk_.front() == fork(Part::Foot)) trunk_.erase(trunk_.begin());
    for (const JointIndex top : {limb(Part::Foot, Side::Left).front(), limb(Part::Foot, Side::Right).front()}) {
      attach(top, trunk_.front());
    }
  }

  void hang_arms() {
    std::array tops = {limb(Part::Hand, Side::Left).front(), limb(Part::Hand, Side::Right).front()};
    const JointIndex chest = nearest_bone({trunk_}, (at_[tops[0]] + at_[tops[1]]) / 2.0F);
    for (const Side side : kSides) {
      const JointIndex top = tops[static_cast<std::size_t>(side)];
      const JointIndex collar = nearest_on(side, top, [&](JointIndex joint) {
        return roles_.name(joint).contains_any_of({"shoulder", "clavicle", "collar"});
      });
      if (collar != kNoJoint) attach(top, collar);
      attach(collar != kNoJoint ? collar : top, chest);
    }
  }

  /// Each joint of a line has a bone that ends at the next. Where two bones meet, the later one is nearer.
  JointIndex nearest_bone(const std::vector<Joints>& lines, const Vec3& point) const {
    JointIndex nearest = kNoJoint;
    float least = std::numeric_limits<float>::infinity();
    for (const Joints& line : lines) {
      for (std::size_t n = 0; n < line.size(); ++n) {
        const Vec3& start = at_[line[n]];
        const Vec3 end = glm::mix(start, at_[line[std::min(n + 1, line.size() - 1)]], 0.99F);
        if (const float distance = distance_to_segment(point, start, end); distance < least) {
          least = distance;
          nearest = line[n];
        }
      }
    }
    return nearest;
  }

  void attach_the_rest() {
    const JointIndex pelvis = hips();
    const JointIndex chest = fork(Part::Hand);
    const JointIndex head = map_(Part::Head) != kNoJoint ? map_(Part::Head) : trunk_.back();
    std::vector<Joints> lines = {tree_.chain(tree_[pelvis].parent, tree_.descends_from(head, pelvis) ? head : chest)};
    for (const Side side : kSides) lines.insert(lines.end(), {limb(Part::Foot, side), limb(Part::Hand, side)});

    Joints loose;
    for (JointIndex joint = 0; joint < tree_.size(); ++joint) {
      const JointIndex parent = tree_[joint].parent;
      const bool is_within_piece = is_body(joint) && is_body(parent) && !tree_.descends_from(pelvis, parent);
      if (!tree_.descends_from(joint, pelvis) && !tree_.descends_from(pelvis, joint) && !is_within_piece) {
        loose.push_back(joint);
      }
    }
    for (const JointIndex joint : loose) {
      // A jaw lies nearer to the neck than to the joint of the head, which is at the back of the skull.
      const JointIndex bone = nearest_bone(lines, at_[joint]);
      const bool is_in_face = bone != chest && tree_.descends_from(bone, chest) && tree_.descends_from(head, bone);
      attach(joint, is_in_face && is_body(joint) ? head : bone);
    }
  }

  Skeleton tree_;  ///< Its parents are those after the attachments so far, so they need not come first.
  const JointRoles& roles_;
  const HumanoidMap& map_;
  std::vector<Vec3> at_;  ///< Each joint in the world, at rest.
  Joints trunk_;
  std::vector<Attachment> attachments_;
};

}  // namespace

std::vector<Attachment> find_attachments(const Skeleton& skeleton, const JointRoles& roles,
                                         const HumanoidMap& landmarks) {
  return BodyAssembler(skeleton, roles, landmarks).assemble();
}

}  // namespace mocapd
