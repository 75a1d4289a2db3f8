#include "rig/mirror.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "motion/channels.hpp"
#include "motion/segment_shape.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr float kLopsided = 0.04F;  ///< Of the figure's reach. Real actors are well within it.

Vec3 reflected(const Vec3& v) { return {-v.x, v.y, v.z}; }
Quat reflected(const Quat& q) { return {q.w, q.x, -q.y, -q.z}; }

/// For each of some things, the one on the other side, or itself.
class Twins {
 public:
  explicit Twins(std::size_t count) : twins_(count) { std::iota(twins_.begin(), twins_.end(), 0); }

  void pair(std::size_t a, std::size_t b) {
    if (a != kNoJoint && b != kNoJoint && twins_[a] == a && twins_[b] == b) std::swap(twins_[a], twins_[b]);
  }

  /// Those that are still single, and whose names differ only in the side, are paired in the order in which they come.
  std::vector<std::size_t> with_pairs_by_name(const std::vector<std::string>& names) {
    std::map<std::tuple<std::string, std::vector<int>>, std::array<std::vector<std::size_t>, 2>> alike;
    for (std::size_t index = 0; index < names.size(); ++index) {
      const JointName name(names[index]);
      if (name.side && twins_[index] == index) {
        alike[{name.stem, name.numbers}][static_cast<std::size_t>(*name.side)].push_back(index);
      }
    }
    for (const auto& [name, sides] : alike) {
      for (std::size_t n = 0; n < std::min(sides[0].size(), sides[1].size()); ++n) pair(sides[0][n], sides[1][n]);
    }
    return twins_;
  }

 private:
  std::vector<std::size_t> twins_;
};

std::vector<JointIndex> find_twins(const Rig& rig) {
  Twins twins(rig.skeleton.size());
  if (rig.humanoid) {
    for (const Bone& bone : all_bones()) {
      twins.pair(rig.humanoid->map(bone.part, Side::Left), rig.humanoid->map(bone.part, Side::Right));
    }
  }
  return twins.with_pairs_by_name(rig.skeleton.names());
}

/// World rotations in which the figure is its own reflection.
std::vector<Quat> symmetric_pose(const Rig& rig, const std::vector<JointIndex>& twins) {
  const Skeleton& skeleton = rig.skeleton;
  const Pose rest = to_world(skeleton, rest_pose(skeleton));
  const float tolerance = kLopsided * longest_reach(skeleton);
  for (const Vec3& sideways : {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(0, 1, 0)}) {
    const Quat turn = swing(sideways, Vec3(1, 0, 0));
    const auto at = [&](JointIndex joint) { return turn * (rest.positions[joint] - rest.positions[rig.pelvis]); };
    bool sided = false;
    bool symmetric = true;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      if (twins[joint] == joint) continue;
      sided = sided || std::abs(at(joint).x) > tolerance / 4;
      symmetric = symmetric && glm::distance(reflected(at(joint)), at(twins[joint])) < tolerance;
    }
    if (sided && symmetric) return {skeleton.size(), turn};
  }
  if (rig.humanoid) return to_world(skeleton, rig.humanoid->t_pose).rotations;
  throw InputError(Fault::RigMismatch,
                   "the rig " + rig.file_name + " has no left and right joints that match, so it cannot be mirrored",
                   "mirror");
}

/// Joints move as their twins did, so each needs the channels of both, and any axis may become another.
Skeleton with_mirrored_channels(const Skeleton& skeleton, const std::vector<JointIndex>& twins) {
  Skeleton mirrored = skeleton;
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const Joint& twin = skeleton[twins[joint]];
    if (twin.is_translated()) gain_channels(mirrored[joint], kPositionChannels);
    if (twin.is_rotated()) gain_channels(mirrored[joint], kRotationChannels);
  }
  return mirrored;
}

}  // namespace

Clip mirror(const Clip& clip, const Rig& rig) {
  const Skeleton& skeleton = clip.skeleton;
  const std::vector<JointIndex> twins = find_twins(rig);
  const std::vector<Quat> symmetric = symmetric_pose(rig, twins);
  const auto above = [&](JointIndex joint) {
    return skeleton[joint].parent == kNoJoint ? kNoRotation : symmetric[skeleton[joint].parent];
  };

  Skeleton result = with_mirrored_channels(skeleton, twins);
  for (const JointIndex carrier : rig.carriers) {
    gain_channels(result[carrier], kPositionChannels);
    gain_channels(result[carrier], kRotationChannels);
  }
  std::vector<bool> rotates;
  rotates.reserve(result.size());
  for (const Joint& joint : result.joints) rotates.push_back(joint.is_rotated());

  const std::vector<std::size_t> curve_twins =
      Twins(skeleton.curves.size()).with_pairs_by_name(names_of(skeleton.curves));

  Clip mirrored = map_poses(clip, std::move(result), [&](const Pose& from, Pose& to) {
    for (std::size_t curve = 0; curve < curve_twins.size(); ++curve) to.curves[curve] = from.curves[curve_twins[curve]];
    // Each joint's change from the symmetric pose is reflected and given to its twin.
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      const JointIndex twin = twins[joint];
      const Quat change = above(twin) * from.rotations[twin] * glm::conjugate(symmetric[twin]);
      const Vec3 shift = above(twin) * (from.positions[twin] - skeleton[twin].offset);
      to.positions[joint] = skeleton[joint].offset + glm::conjugate(above(joint)) * reflected(shift);
      if (rotates[joint]) to.rotations[joint] = glm::conjugate(above(joint)) * reflected(change) * symmetric[joint];
    }
    for (const JointIndex carrier : rig.carriers) {
      for (JointIndex fixed = skeleton[carrier].parent; fixed != kNoJoint; fixed = skeleton[fixed].parent) {
        to.set(fixed, from[fixed]);
      }
      const Transform world = world_transform(skeleton, from, twins[carrier]);
      const Quat change = world.rotation * glm::conjugate(symmetric[twins[carrier]]);
      to.set(carrier, inverse(world_transform(skeleton, to, skeleton[carrier].parent)) *
                          Transform{reflected(world.position), reflected(change) * symmetric[carrier]});
    }
  });
  mirrored.scales = clip.scales;
  return mirrored;
}

}  // namespace mocapd
