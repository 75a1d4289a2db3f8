#include "rig/retarget/retarget.hpp"

#include <random>

#include "rig/body_measures.hpp"
#include "rig/mapping/humanoid_mapping.hpp"
#include "rig/mirror.hpp"
#include "rig/retarget/humanoid_transfer.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"

namespace mocapd::testing {
namespace {

Pose world_of(const Clip& clip, std::size_t frame) { return to_world(clip.skeleton, clip.pose_at_frame(frame)); }

/// Stands for a second, then glides along +X and +Z while its left knee and both elbows bend as hinges.
std::shared_ptr<const Capture> exerciser(const Skeleton& skeleton) {
  const Skeleton names = person();
  return animated(skeleton, 2, 30, [&](double seconds, Pose& pose) {
    const auto t = static_cast<float>(std::max(seconds - 1, 0.0));
    pose.positions[0] += Vec3(t, 0, 2 * t);
    pose.rotations[*names.find("LeftLeg")] = glm::angleAxis(t, Vec3(1, 0, 0));
    pose.rotations[*names.find("LeftForeArm")] = glm::angleAxis(t, Vec3(0, -1, 0));
    pose.rotations[*names.find("RightForeArm")] = glm::angleAxis(t / 2, Vec3(0, 1, 0));
    pose.rotations[*names.find("Head")] = yaw_rotation(t);
  });
}

/// The same motion on a rig whose every joint has other axes, so that its zero pose is a heap.
std::shared_ptr<const Capture> with_random_axes(const Capture& capture) {
  std::mt19937 random(3);
  std::normal_distribution<float> normal;
  Skeleton skeleton = capture.skeleton();
  std::vector<Quat> axes;
  for (Joint& joint : skeleton.joints) {
    axes.push_back(glm::normalize(Quat(normal(random), normal(random), normal(random), normal(random))));
    if (joint.parent != kNoJoint) joint.offset = glm::conjugate(axes[joint.parent]) * joint.offset;
    if (joint.end_site) joint.end_site = glm::conjugate(axes.back()) * *joint.end_site;
  }
  return animated(skeleton, 2, 30, [&](double seconds, Pose& pose) {
    Pose world = world_of(capture.clip, static_cast<std::size_t>(std::lround(seconds * 30)));
    for (JointIndex joint = 0; joint < world.size(); ++joint) world.rotations[joint] *= axes[joint];
    to_local(skeleton, world, pose);
  });
}

TEST_CASE("the same joints in other proportions keep their rotations and scale their travel") {
  const auto source = exerciser(person());
  const Clip clip = retarget(*source, *exerciser(person(0.5F))->rig);
  const Pose pose = clip.pose_at_frame(60);
  CHECK(pose.positions[0] == near(0.5, 0.5, 1));
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    CHECK(angle_between(pose.rotations[joint], source->clip.pose_at_frame(60).rotations[joint]) < 1e-5F);
  }
}

TEST_CASE("a rig whose zero pose means nothing takes and gives the same motion") {
  const auto plain = exerciser(person());
  const auto heap = with_random_axes(*plain);
  for (const auto& [source, rig] : {std::pair(plain, heap), std::pair(heap, plain)}) {
    const Pose got = world_of(retarget(*source, *rig->rig), 60);
    const Pose expected = world_of(rig->clip, 60);
    CHECK(widest_gap(got, expected) < 2e-3F);
    for (JointIndex joint = 0; joint < got.size(); ++joint) {
      CHECK(angle_between(got.rotations[joint], expected.rotations[joint]) < 0.01F);
    }
  }
}

TEST_CASE("real captures keep their limbs' directions and hinges on each other's rigs") {
  const bool onto_boxer = GENERATE(true, false);
  const auto source = real_capture(onto_boxer ? "01_01" : "Boxing_Toes");
  const auto rig = real_capture(onto_boxer ? "Boxing_Toes" : "01_01");
  const Clip clip = retarget(*source, *rig->rig);
  const HumanoidMap& map = rig->rig->humanoid->map;

  // The mean axis about which a knee bends, in its thigh's own frame. A twisted thigh would have another.
  const auto knee_hinge = [&](const Clip& of) {
    Vec3 sum(0);
    for (const std::size_t frame : of.spread_frames(50, 1)) {
      const Pose world = world_of(of, frame);
      sum += glm::conjugate(world.rotations[map(Part::UpperLeg)]) *
             glm::cross(span_of(map, world, Part::UpperLeg, Part::LowerLeg, Side::Left),
                        span_of(map, world, Part::LowerLeg, Part::Foot, Side::Left));
    }
    return direction_of(sum);
  };
  CHECK(glm::dot(knee_hinge(clip), knee_hinge(rig->clip)) > std::cos(to_radians(8)));

  for (const std::size_t frame : clip.spread_frames(20, 1)) {
    // The boxer ends on the floor, where an arm that is longer than his has to bend.
    const float wrist = world_of(clip, frame).positions[map(Part::Hand, Side::Right)].y;
    CHECK(wrist > 0);
    for (const auto& [from, to] : kLimbBones) {
      if (from >= Part::UpperArm && wrist < 0.05F) continue;
      CHECK(
          direction_of(span_of(map, world_of(clip, frame), from, to, Side::Right)) ==
          Near{direction_of(span_of(source->rig->humanoid->map, world_of(source->clip, frame), from, to, Side::Right)),
               1e-3F});
    }
  }
}

TEST_CASE("fingers carry over where both rigs have them") {
  const auto with_finger = [](Skeleton skeleton, const std::string& name, const Vec3& bone) {
    const Joint model = skeleton[1];
    const JointIndex hand = map_humanoid(skeleton).map(Part::Hand, Side::Right);
    skeleton.joints.push_back({name + "1", hand, {-0.09, 0, 0}, {}, model.channels});
    skeleton.joints.push_back({name + "2", skeleton.size() - 1, bone, bone, model.channels});
    return skeleton;
  };
  const Skeleton skeleton = with_finger(person(), "RightHandIndex", {-0.04, 0, 0});
  const auto source = animated(skeleton, 0, 1, [&](double, Pose& pose) {
    pose.rotations[skeleton.size() - 2] = glm::angleAxis(glm::radians(90.0F), Vec3(0, 0, 1));
  });
  const auto rig = animated(with_finger(person(1, "x:"), "rIndex", {-0.03, 0, 0.04}), 0, 1, [](double, Pose&) {});
  const Pose world = world_of(retarget(*source, *rig->rig), 0);
  CHECK(world.positions.back() - world.positions[skeleton.size() - 2] == near(0, -0.05, 0));
}

TEST_CASE("what is not a humanoid is refused with the bones that it lacks") {
  CHECK_THROWS_WITH(retarget(*glider(), *exerciser(person())->rig),
                    mentions("it lacks Hips, LeftUpperLeg, LeftLowerLeg"));
}

TEST_CASE("a mirrored clip is the reflection, with left and right swapped") {
  const auto plain = exerciser(person());
  const auto capture = GENERATE(false, true) ? with_random_axes(*plain) : plain;
  const Skeleton& skeleton = capture->skeleton();
  const Clip mirrored = mirror(capture->clip, *capture->rig);
  const Pose before = world_of(capture->clip, 60);
  const Pose after = world_of(mirrored, 60);
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    std::string name = skeleton[joint].name;
    if (name.starts_with("Left")) {
      name.replace(0, 4, "Right");
    } else if (name.starts_with("Right")) {
      name.replace(0, 5, "Left");
    }
    CHECK(after.positions[*skeleton.find(name)] == Near{before.positions[joint] * Vec3(-1, 1, 1), 1e-3F});
  }
  CHECK(widest_gap(world_of(mirror(mirrored, *capture->rig), 60), before) < 1e-4F);
}

TEST_CASE("a rig with no sides cannot be mirrored") {
  CHECK_THROWS_WITH(mirror(glider()->clip, *glider()->rig), mentions("no left and right"));
}

}  // namespace
}  // namespace mocapd::testing
