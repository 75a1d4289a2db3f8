#include "outputs/natnet/natnet_view.hpp"

#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

enum class DescriptionType : std::int32_t { RigidBody = 1, Skeleton = 2 };

constexpr std::size_t kPoseBytes = 38;
constexpr std::size_t kSkeletonHeadBytes = 8;
constexpr std::size_t kMostNameBytes = 255;

/// A bone's id has its skeleton's in the high half of an int32.
constexpr std::int32_t kBoneIdsASkeleton = 65'536;
constexpr CharacterId kMostSkeletonId = 32'767;

void add_description(NatNetWriter& out, const std::string& name, std::int32_t id, std::int32_t parent,
                     const Vec3& offset) {
  out.add_text(cut_to(name, kMostNameBytes));
  out.add<std::int32_t>(id);
  out.add<std::int32_t>(parent);
  out.add_point(offset);
  out.add<std::int32_t>(0);  // It has no markers.
}

void add_pose(NatNetWriter& out, std::int32_t id, const Transform& pose) {
  constexpr std::uint16_t kIsTracked = 1;
  out.add<std::int32_t>(id);
  out.add_point(pose.position);
  out.add_point(vector_part(pose.rotation));
  out.add<float>(pose.rotation.w);
  out.add<float>(0);  // The markers' mean error.
  out.add<std::uint16_t>(kIsTracked);
}

}  // namespace

NatNetView::NatNetView(const Subject& subject, const NatNetOutputConfig& config)
    : View(subject, config.options.rate_divisor),
      skeleton_id_(static_cast<std::int32_t>((subject.character - 1) % kMostSkeletonId + 1)),
      has_local_bones_(config.skeleton_space == NatNetOutputConfig::Space::Local),
      values_(subject.body->skeleton, config.options) {
  for (const Joint& joint : values_.projection().skeleton().joints) {
    numbers_.push_back(static_cast<std::int32_t>(subject.body->skeleton.find(joint.name).value_or(0) + 1));
  }
  const std::size_t pose_bytes = kPoseBytes * numbers_.size();
  if (config.has_rigid_bodies) {
    describe_rigid_bodies(subject.name);
    rigid_bodies_ = {static_cast<std::int32_t>(numbers_.size()), NatNetWriter(pose_bytes)};
    frame_bytes_ += pose_bytes;
  }
  if (config.has_skeletons) {
    describe_skeleton(subject.name);
    skeletons_ = {1, NatNetWriter(kSkeletonHeadBytes + pose_bytes)};
    frame_bytes_ += kSkeletonHeadBytes + pose_bytes;
  }
}

std::int32_t NatNetView::rigid_body_id(JointIndex joint) const {
  return skeleton_id_ * static_cast<std::int32_t>(kIdsACharacter) + numbers_[joint];
}

void NatNetView::describe_rigid_bodies(const std::string& character) {
  const Skeleton& skeleton = values_.projection().skeleton();
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    descriptions_.writer.add<DescriptionType>(DescriptionType::RigidBody);
    add_description(descriptions_.writer, character + "_" + skeleton[joint].name, rigid_body_id(joint), -1, Vec3(0));
    ++descriptions_.count;
  }
}

void NatNetView::describe_skeleton(const std::string& character) {
  const Skeleton& skeleton = values_.projection().skeleton();
  NatNetWriter& out = descriptions_.writer;
  out.add<DescriptionType>(DescriptionType::Skeleton);
  out.add_text(cut_to(character, kMostNameBytes));
  out.add<std::int32_t>(skeleton_id_);
  out.add<std::int32_t>(static_cast<std::int32_t>(skeleton.size()));
  for (JointIndex index = 0; index < skeleton.size(); ++index) {
    const Joint& joint = skeleton[index];
    const std::int32_t parent = joint.parent == kNoJoint ? 0 : numbers_[joint.parent];
    add_description(out, character + "_" + joint.name, numbers_[index], parent, joint.offset);
  }
  ++descriptions_.count;
}

View::Encoded NatNetView::encode(PoseWorkspace& workspace, Tick /*tick*/, bool /*as_datagrams*/) {
  const Pose& pose = values_.pose_of(workspace);
  const Transform origin{values_.projection().shift_to(workspace.figure().origin)};
  if (rigid_bodies_.count > 0) {
    rigid_bodies_.writer.clear();
    for (JointIndex joint = 0; joint < pose.size(); ++joint) {
      add_pose(rigid_bodies_.writer, rigid_body_id(joint), origin * pose[joint]);
    }
  }
  if (skeletons_.count > 0) {
    NatNetWriter& out = skeletons_.writer;
    out.clear();
    out.add<std::int32_t>(skeleton_id_);
    out.add<std::int32_t>(static_cast<std::int32_t>(pose.size()));
    for (JointIndex joint = 0; joint < pose.size(); ++joint) {
      const JointIndex parent = values_.projection().skeleton()[joint].parent;
      const Transform space = has_local_bones_ && parent != kNoJoint ? inverse(pose[parent]) : origin;
      add_pose(out, skeleton_id_ * kBoneIdsASkeleton + numbers_[joint], space * pose[joint]);
    }
  }
  return {};
}

std::shared_ptr<View> NatNetViewMaker::make(const Subject& subject, const StreamContext& /*context*/) const {
  const std::size_t joints = subject.body->skeleton.size();
  if (joints < NatNetView::kIdsACharacter) return std::make_shared<NatNetView>(subject, config_);
  log::warning("{} is not sent as NatNet: its rig has {} joints, and the limit is {}", in_quotes(subject.name), joints,
               NatNetView::kIdsACharacter - 1);
  return nullptr;
}

}  // namespace mocapd
