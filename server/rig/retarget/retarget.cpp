#include "rig/retarget/retarget.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "motion/channels.hpp"
#include "motion/segment_shape.hpp"
#include "rig/body_measures.hpp"
#include "rig/retarget/grounding.hpp"
#include "rig/retarget/humanoid_transfer.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr float kSameDirection = 0.9976F;  ///< The cosine of 4 degrees.

/// For each of the rig's joints, the source's of the same name. Empty unless both have the same tree of names.
std::vector<JointIndex> match_joints(const Skeleton& source, const Skeleton& rig) {
  if (source.size() != rig.size()) return {};
  std::vector<JointIndex> matches;
  for (const Joint& joint : rig.joints) {
    const std::optional<JointIndex> match = source.find(joint.name);
    if (!match || source[*match].parent != (joint.parent == kNoJoint ? kNoJoint : matches[joint.parent])) return {};
    matches.push_back(*match);
  }
  return matches;
}

/// Rigs can share their names and still differ in what a zero rotation means.
bool rest_limbs_agree(const Capture& source, const Rig& rig) {
  if (!source.rig->humanoid || !rig.humanoid) return true;
  const Pose source_rest = to_world(source.skeleton(), rest_pose(source.skeleton()));
  const Pose rig_rest = to_world(rig.skeleton, rest_pose(rig.skeleton));
  for (const Side side : kSides) {
    for (const auto& [from, to] : kLimbBones) {
      if (glm::dot(direction_of(span_of(source.rig->humanoid->map, source_rest, from, to, side)),
                   direction_of(span_of(rig.humanoid->map, rig_rest, from, to, side))) < kSameDirection) {
        return false;
      }
    }
  }
  return true;
}

float travel_scale(const Capture& source, const Rig& rig) {
  const bool legs = source.rig->humanoid && rig.humanoid;
  const float from = legs ? source.rig->humanoid->leg_length() : longest_reach(source.skeleton());
  const float to = legs ? rig.humanoid->leg_length() : longest_reach(rig.skeleton);
  return from > 0 && to > 0 ? to / from : 1;
}

Clip keep_rotations(const Capture& source, const Rig& rig, const std::vector<JointIndex>& matches, float scale) {
  Skeleton skeleton = rig.skeleton;
  std::vector<bool> travels(skeleton.size());
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    gain_channels(skeleton[joint], source.skeleton()[matches[joint]].channels);
    travels[joint] = skeleton[joint].parent == kNoJoint || skeleton.descends_from(rig.pelvis, joint);
    if (travels[joint] && skeleton[joint].is_translated()) gain_channels(skeleton[joint], kPositionChannels);
  }
  if (source.rig->humanoid && rig.humanoid) gain_grounding_channels(rig, skeleton);
  return map_poses(source.clip, skeleton, [&](const Pose& from, Pose& to) {
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      const JointIndex match = matches[joint];
      to.rotations[joint] = from.rotations[match];
      const Vec3 stretch = from.positions[match] - source.skeleton()[match].offset;
      to.positions[joint] = travels[joint] ? from.positions[match] * scale : skeleton[joint].offset + stretch * scale;
    }
  });
}

void require_humanoid(const Rig& either, const Rig& source, const Rig& rig) {
  if (either.humanoid) return;
  throw InputError(
      Fault::RigMismatch,
      fmt::format("{} cannot play on the rig {}: their joints differ, and {} is not a humanoid: it lacks {}",
                  source.file_name, rig.file_name, either.file_name, list_of(either.missing_bones)),
      "clip");
}

/// The source's own scale values where they mean the same on the rig, or else the rig's first.
std::vector<Vec3> scales_on_rig(const Clip& source, const Rig& rig, const std::vector<JointIndex>& matches) {
  if (rig.scales.empty()) return {};
  const std::size_t count = rig.skeleton.size();
  if (matches.empty() || source.skeleton.scale_label != rig.skeleton.scale_label) {
    return rig.scales;
  }
  std::vector<Vec3> scales(source.scales.size());
  for (std::size_t n = 0; n < scales.size(); ++n) scales[n] = source.scales[n - n % count + matches[n % count]];
  return scales;
}

}  // namespace

bool fits_exactly(const Skeleton& source, const Skeleton& rig) {
  return source.scale_label == rig.scale_label &&
         std::ranges::equal(source.joints, rig.joints, [](const Joint& a, const Joint& b) {
           return a.name == b.name && a.parent == b.parent && a.offset == b.offset;
         });
}

Clip retarget(const Capture& source, const Rig& rig, IdleFingers fingers) {
  const std::vector<JointIndex> matches = match_joints(source.skeleton(), rig.skeleton);
  const bool same_joints = !matches.empty() && rest_limbs_agree(source, rig);
  if (!same_joints) {
    require_humanoid(*source.rig, *source.rig, rig);
    require_humanoid(rig, *source.rig, rig);
  }
  const float scale = travel_scale(source, rig);
  Clip clip =
      same_joints ? keep_rotations(source, rig, matches, scale) : transfer_humanoid(source, rig, scale, fingers);
  if (source.rig->humanoid && rig.humanoid) keep_grounded(clip, source, rig, same_joints);
  clip.scales = scales_on_rig(source.clip, rig, matches);
  return clip;
}

}  // namespace mocapd
