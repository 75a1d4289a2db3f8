#include "motion/skeleton.hpp"

#include <algorithm>
#include <array>

namespace mocapd {

std::string_view name_of(Channel channel) {
  constexpr std::array<std::string_view, 6> kNames = {"Xposition", "Yposition", "Zposition",
                                                      "Xrotation", "Yrotation", "Zrotation"};
  return kNames[static_cast<std::size_t>(channel)];
}

bool Joint::has(Channel channel) const { return std::ranges::find(channels, channel) != channels.end(); }

bool Joint::is_translated() const { return !std::ranges::all_of(channels, is_rotation); }

bool Joint::is_rotated() const { return std::ranges::any_of(channels, is_rotation); }

std::optional<JointIndex> Skeleton::find(std::string_view name) const {
  const auto found = std::ranges::find(joints, name, &Joint::name);
  if (found == joints.end()) return std::nullopt;
  return static_cast<JointIndex>(found - joints.begin());
}

std::vector<std::string> Skeleton::names() const {
  std::vector<std::string> all;
  all.reserve(size());
  for (const Joint& joint : joints) all.push_back(joint.name);
  return all;
}

std::vector<std::vector<JointIndex>> Skeleton::children() const {
  std::vector<std::vector<JointIndex>> all(size());
  for (JointIndex joint = 0; joint < size(); ++joint) {
    if (joints[joint].parent != kNoJoint) all[joints[joint].parent].push_back(joint);
  }
  return all;
}

bool Skeleton::descends_from(JointIndex descendant, JointIndex ancestor) const {
  JointIndex joint = descendant;
  while (joint != kNoJoint && joint != ancestor) joint = joints[joint].parent;
  return joint != kNoJoint;
}

JointIndex Skeleton::common_ancestor(JointIndex a, JointIndex b) const {
  while (a != kNoJoint && !descends_from(b, a)) a = joints[a].parent;
  return a;
}

std::vector<JointIndex> Skeleton::chain(JointIndex ancestor, JointIndex descendant) const {
  std::vector<JointIndex> links;
  for (JointIndex joint = descendant; joint != ancestor && joint != kNoJoint; joint = joints[joint].parent) {
    links.push_back(joint);
  }
  std::ranges::reverse(links);
  return links;
}

float Skeleton::chain_length(JointIndex ancestor, JointIndex descendant) const {
  float length = 0;
  for (const JointIndex link : chain(ancestor, descendant)) length += glm::length(joints[link].offset);
  return length;
}

std::vector<std::size_t> depth_first(const std::vector<JointIndex>& parents) {
  std::vector<std::size_t> stack;
  std::vector<std::vector<std::size_t>> children(parents.size());
  for (std::size_t index = parents.size(); index-- > 0;) {
    (parents[index] == kNoJoint ? stack : children[parents[index]]).push_back(index);
  }
  std::vector<std::size_t> order;
  while (!stack.empty()) {
    order.push_back(stack.back());
    stack.pop_back();
    stack.insert(stack.end(), children[order.back()].begin(), children[order.back()].end());
  }
  return order;
}

}  // namespace mocapd
