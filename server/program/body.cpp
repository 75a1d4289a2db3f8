#include "program/body.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "motion/channel_gains.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// In the order of `all_bones`. They are made as the program starts, so that looking one up allocates nothing.
const std::vector<std::string> kBoneNames = [] {
  std::vector<std::string> names;
  for (const Bone& bone : all_bones()) names.push_back(bone.name());
  return names;
}();

}  // namespace

std::vector<std::string> Body::curve_names() const {
  std::vector<std::string> names = names_of(skeleton.curves);
  names.insert(names.end(), gained_curves.begin(), gained_curves.end());
  return names;
}

std::optional<JointIndex> Body::find_joint(std::string_view name) const {
  if (const std::optional<JointIndex> joint = skeleton.find(name); joint || !rig->humanoid) return joint;
  for (std::size_t index = 0; index < kBoneNames.size(); ++index) {
    const auto [part, side] = all_bones()[index];
    const JointIndex joint = rig->humanoid->map(part, side);
    if (joint != kNoJoint && equal_ignoring_case(kBoneNames[index], name)) return joint;
  }
  return std::nullopt;
}

JointIndex Body::require_joint(const std::string& name) const {
  if (const std::optional<JointIndex> joint = find_joint(name)) return *joint;
  throw InputError(Fault::InvalidValue, fmt::format("the rig {} has no joint {}; {}", printable(rig_name),
                                                    in_quotes(name), suggestion(name, skeleton.names())));
}

std::shared_ptr<const Body> with_curves(const std::shared_ptr<const Body>& body, std::span<const std::string> curves) {
  std::vector<std::string> all = body->gained_curves;
  for (const std::string& curve : curves) {
    if (all.size() < kMostGainedCurves && std::ranges::count(all, curve) == 0) all.push_back(curve);
  }
  if (all.size() == body->gained_curves.size()) return body;
  return std::make_shared<Body>(Body{body->rig_name, body->rig, body->skeleton, std::move(all)});
}

std::shared_ptr<const Body> with_channels_of(const std::shared_ptr<const Body>& body,
                                             const std::shared_ptr<const Body>& other) {
  if (!body || body->rig != other->rig) return other;
  ChannelGains gains(body->skeleton);
  for (JointIndex joint = 0; joint < body->skeleton.size(); ++joint) gains.gain(joint, other->skeleton[joint].channels);
  if (!gains.any()) return with_curves(body, other->gained_curves);
  const auto& grown = gains.skeleton().joints;
  const bool is_other = std::ranges::equal(grown, other->skeleton.joints, {}, &Joint::channels, &Joint::channels);
  if (is_other && body->gained_curves.empty()) return other;  // A crowd goes on sharing one body.
  return with_curves(std::make_shared<Body>(Body{body->rig_name, body->rig, gains.skeleton(), body->gained_curves}),
                     other->gained_curves);
}

}  // namespace mocapd
