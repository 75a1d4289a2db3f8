#include "motion/segment_shape.hpp"

#include <algorithm>

namespace mocapd {
namespace {

constexpr float kThickness = 0.12F;        ///< On each side of a bone, as a share of its length.
constexpr float kLeastThickness = 0.004F;  ///< As a share of the figure's reach.
constexpr float kBareLeafLength = 0.3F;    ///< As a share of the bone that leads to it.
constexpr float kMarkerLength = 0.01F;     ///< As a share of the figure's reach.
constexpr float kNoLength = 1e-4F;         ///< The same. Less than this is only rounding.

/// With no end site, a leaf carries on as the bone before it does. One that floats about the root is only a point.
Vec3 bone_of_bare_leaf(const Skeleton& skeleton, const Joint& joint, float reach) {
  const bool is_marker = joint.is_translated() && skeleton[joint.parent].parent == kNoJoint;
  return is_marker ? direction_of(joint.offset) * (kMarkerLength * reach) : joint.offset * kBareLeafLength;
}

/// The far end of a segment is where its line carries on: at a fork, the child with no twin on the other side.
Vec3 bone_to_children(const Skeleton& skeleton, const std::vector<JointIndex>& children,
                      const std::vector<std::size_t>& subtree_sizes) {
  const auto has_twin = [&](JointIndex child) {
    const float length = glm::length(skeleton[child].offset);
    return std::ranges::any_of(children, [&](JointIndex other) {
      return other != child && subtree_sizes[other] == subtree_sizes[child] &&
             std::abs(glm::length(skeleton[other].offset) - length) <= 0.15F * length;
    });
  };
  JointIndex onward = kNoJoint;
  Vec3 sum(0);
  for (const JointIndex child : children) {
    sum += skeleton[child].offset;
    if (!has_twin(child) && (onward == kNoJoint || subtree_sizes[child] > subtree_sizes[onward])) onward = child;
  }
  return onward != kNoJoint ? skeleton[onward].offset : sum / static_cast<float>(children.size());
}

}  // namespace

std::vector<SegmentShape> segment_shapes(const Skeleton& skeleton) {
  const std::vector<std::vector<JointIndex>> children = skeleton.children();
  std::vector<std::size_t> subtree_sizes(skeleton.size(), 1);
  for (JointIndex joint = skeleton.size(); joint-- > 0;) {
    if (skeleton[joint].parent != kNoJoint) subtree_sizes[skeleton[joint].parent] += subtree_sizes[joint];
  }

  const float reach = longest_reach(skeleton);
  std::vector<SegmentShape> shapes(skeleton.size());
  for (JointIndex index = 0; index < skeleton.size(); ++index) {
    const Joint& joint = skeleton[index];
    SegmentShape& shape = shapes[index];
    if (!children[index].empty()) {
      shape.bone = bone_to_children(skeleton, children[index], subtree_sizes);
    } else if (joint.end_site) {
      shape.bone = *joint.end_site;
    } else if (joint.parent != kNoJoint) {
      shape.bone = bone_of_bare_leaf(skeleton, joint, reach);
    }

    shape.low = glm::min(Vec3(0), shape.bone);
    shape.high = glm::max(Vec3(0), shape.bone);
    for (const JointIndex child : children[index]) {
      shape.low = glm::min(shape.low, skeleton[child].offset);
      shape.high = glm::max(shape.high, skeleton[child].offset);
    }
    // The box thickens across the bone, and ends where the bone does.
    const Vec3 along = direction_of(shape.bone);
    const Vec3 sideways = glm::sqrt(glm::max(Vec3(1) - along * along, Vec3(0)));
    const Vec3 margin = sideways * std::max(kThickness * glm::length(shape.bone), kLeastThickness * reach);
    shape.low -= margin;
    shape.high += margin;
  }
  return shapes;
}

std::vector<Vec3> segment_scales(const Skeleton& skeleton) {
  const float reach = longest_reach(skeleton);
  const float of_a_point = reach > 0 ? kMarkerLength * reach : 1;
  std::vector<Vec3> scales;
  for (const SegmentShape& shape : segment_shapes(skeleton)) {
    const float length = glm::length(shape.bone);
    scales.emplace_back(length > kNoLength * reach ? length : of_a_point);
  }
  return scales;
}

float longest_reach(const Skeleton& skeleton) {
  std::vector<float> deepest(skeleton.size());
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    deepest[joint] = glm::length(skeleton[joint].end_site.value_or(Vec3(0)));
  }
  float longest = 0;
  for (JointIndex joint = skeleton.size(); joint-- > 0;) {
    longest = std::max(longest, deepest[joint]);
    const JointIndex parent = skeleton[joint].parent;
    if (parent == kNoJoint) continue;
    const float through = deepest[joint] + glm::length(skeleton[joint].offset);
    longest = std::max(longest, through + deepest[parent]);
    deepest[parent] = std::max(deepest[parent], through);
  }
  return longest;
}

}  // namespace mocapd
