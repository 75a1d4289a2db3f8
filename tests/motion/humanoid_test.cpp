#include "rig/body_measures.hpp"
#include "rig/contacts.hpp"
#include "rig/mapping/humanoid_mapping.hpp"
#include "support/error.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"

namespace mocapd::testing {
namespace {

std::string mapped(const Skeleton& skeleton, const HumanoidMap& map, Part part, Side side = Side::Left) {
  return map(part, side) == kNoJoint ? "-" : skeleton[map(part, side)].name;
}

TEST_CASE("a joint's side and stem are read in any convention") {
  const std::string left = GENERATE("LeftUpLeg", "mixamorig:LeftUpLeg", "UpLeg_L", "l_up_leg", "upleg.L", "Left Up Leg",
                                    "lUpLeg", "leftupleg", "lupleg");
  CHECK(JointName(left).side == Side::Left);
  CHECK(JointName(left).stem == "upleg");
}

TEST_CASE("a name that only starts with l or r has no side") {
  const std::string name = GENERATE("lowerback", "LowerNeck", "root", "ring", "leg", "radius");
  CHECK_FALSE(JointName(name).side);
}

TEST_CASE("bones are named by where they lie, whatever their joints are called") {
  const Skeleton& cmu = real_capture("01_01")->skeleton();
  const Skeleton& boxer = real_capture("Boxing_Toes")->skeleton();
  CHECK(mapped(cmu, map_humanoid(cmu).map, Part::UpperLeg) == "LeftUpLeg");
  CHECK(mapped(cmu, map_humanoid(cmu).map, Part::LowerLeg, Side::Right) == "RightLeg");
  CHECK(mapped(cmu, map_humanoid(cmu).map, Part::Shoulder) == "LeftShoulder");
  CHECK(mapped(boxer, map_humanoid(boxer).map, Part::UpperArm) == "LeftShoulder");
  CHECK(mapped(boxer, map_humanoid(boxer).map, Part::Shoulder) == "LeftCollar");
  CHECK(mapped(boxer, map_humanoid(boxer).map, Part::UpperLeg) == "LeftHip");
  CHECK(mapped(boxer, map_humanoid(boxer).map, Part::UpperChest) == "-");
}

TEST_CASE("naming the feet and hands is enough to map a rig in another language") {
  Skeleton skeleton = person();
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    skeleton[joint].name = "os" + std::string(1, static_cast<char>('a' + joint));
  }
  CHECK(map_humanoid(skeleton).map.missing().size() == 13);

  const HumanoidMap map =
      map_humanoid(skeleton, {{"LeftFoot", "osd"}, {"RightFoot", "osh"}, {"LeftHand", "osq"}, {"RightHand", "osu"}})
          .map;
  CHECK(map.missing().empty());
  CHECK(mapped(skeleton, map, Part::Hips) == "osa");
  CHECK(mapped(skeleton, map, Part::LowerLeg, Side::Right) == "osg");
  CHECK(mapped(skeleton, map, Part::UpperArm) == "oso");
}

TEST_CASE("an override that does not fit is refused by name") {
  CHECK_THROWS_WITH(map_humanoid(person(), {{"LeftFot", "Hips"}}), mentions("did you mean \"LeftFoot\""));
  CHECK_THROWS_WITH(map_humanoid(person(), {{"LeftFoot", "LeftFut"}}), mentions("no joint is named \"LeftFut\""));
  CHECK_THROWS_WITH(map_humanoid(person(), {{"LeftLowerLeg", "RightLeg"}}), mentions("is not below"));
}

TEST_CASE("the derived T-pose has straight legs and level arms, though the zero pose splays") {
  const auto capture = real_capture(GENERATE("01_01", "Boxing_Toes"));
  const HumanoidMap& map = capture->rig->humanoid->map;
  const Pose world = to_world(capture->skeleton(), capture->rig->humanoid->t_pose);
  for (const auto& [side, x] : {std::pair(Side::Left, 1.0), std::pair(Side::Right, -1.0)}) {
    CHECK(direction_of(span_of(map, world, Part::UpperLeg, Part::LowerLeg, side)) == near(0, -1, 0));
    CHECK(direction_of(span_of(map, world, Part::LowerLeg, Part::Foot, side)) == near(0, -1, 0));
    CHECK(direction_of(span_of(map, world, Part::UpperArm, Part::Hand, side)) == near(x, 0, 0));
    CHECK(direction_of(span_of(map, world, Part::Foot, Part::Toes, side)).z > 0.7F);
  }
  CHECK(lowest_point(capture->skeleton(), world, kUp) == Approx(0).margin(1e-5));
}

TEST_CASE("a zero pose whose collars point up is no guide to the T-pose, and nor is a twisted frame") {
  Skeleton skeleton = person();
  for (const char* arm : {"LeftArm", "RightArm"}) skeleton[*skeleton.find(arm)].offset = {0, 0.15, 0};
  const auto capture = animated(skeleton, 0, 1, [&](double, Pose& pose) {
    pose.rotations[*skeleton.find("Chest")] = yaw_rotation(0.3) * glm::angleAxis(0.1F, Vec3(0, 0, 1));
    pose.rotations[*skeleton.find("LeftShoulder")] = glm::angleAxis(glm::radians(-90.0F), Vec3(0, 0, 1));
    pose.rotations[*skeleton.find("RightShoulder")] = glm::angleAxis(glm::radians(90.0F), Vec3(0, 0, 1));
  });
  CHECK(to_world(skeleton, capture->rig->humanoid->t_pose).positions[*skeleton.find("Head")] == near(0, 1.6, 0));
  CHECK(to_world(skeleton, capture->rig->humanoid->t_pose).positions[*skeleton.find("LeftArm")] == near(0.2, 1.45, 0));
}

TEST_CASE("a foot is in contact while it is low and slow") {
  const Skeleton skeleton = person();
  const auto capture = animated(skeleton, 4, 60, [&](double seconds, Pose& pose) {
    if (seconds >= 1 && seconds < 2) pose.rotations[*skeleton.find("LeftLeg")] = glm::angleAxis(1.5F, Vec3(1, 0, 0));
    if (seconds >= 3) pose.positions[0].z = static_cast<float>(2 * (seconds - 3));
  });
  const std::vector<Contacts> contacts =
      detect_contacts(capture->clip, *capture->rig->humanoid, capture->rig->toe_heights);
  CHECK(contacts[30] == 3);
  CHECK(contacts[90] == 2);
  CHECK(contacts[150] == 3);
  CHECK(contacts[210] == 0);
}

TEST_CASE("a leg reaches its goal by bending the knee forward") {
  const auto capture = animated(person(), 0, 1, [](double, Pose&) {});
  const Skeleton& skeleton = capture->skeleton();
  const Leg& leg = capture->rig->humanoid->legs[0];
  Pose pose = rest_pose(skeleton);

  SECTION("within reach") {
    const Transform goal{{0.1, 0.35, 0}, yaw_rotation(0.5)};
    reach(skeleton, leg, goal, pose);
    const Pose world = to_world(skeleton, pose);
    CHECK(world.positions[leg.end] == near(0.1, 0.35, 0));
    CHECK(angle_between(world.rotations[leg.end], goal.rotation) < 1e-4F);
    // The triangle has sides of 0.45, 0.43 and 0.6.
    CHECK(world.positions[leg.lower] == near(0.1, 0.95 - 0.314667, 0.321691));
  }
  SECTION("out of reach, where it points without stretching") {
    reach(skeleton, leg, {{0.1, 0.95, 5}}, pose);
    CHECK(to_world(skeleton, pose).positions[leg.end] == near(0.1, 0.95, 0.88));
  }
  SECTION("where it already is, even with the leg straight") {
    const Pose before = to_world(skeleton, pose);
    reach(skeleton, leg, before[leg.end], pose);
    CHECK(widest_gap(to_world(skeleton, pose), before) < 1e-3F);
  }
  SECTION("from a knee that a blend has bent backwards") {
    pose.rotations[leg.lower] = glm::angleAxis(-0.4F, Vec3(1, 0, 0));
    CHECK(PosedLimb(skeleton, leg, pose).flexion() == Approx(-0.4));
    reach(skeleton, leg, {{0.1, 0.35, 0}}, pose);
    CHECK(to_world(skeleton, pose).positions[leg.lower] == near(0.1, 0.95 - 0.314667, 0.321691));
  }
  SECTION("at the hip itself") {
    reach(skeleton, leg, {{0.1, 0.95, 0}}, pose);
    CHECK(glm::distance(to_world(skeleton, pose).positions[leg.end], Vec3(0.1, 0.95, 0)) ==
          Approx(0.1537).margin(1e-3));
  }
}

}  // namespace
}  // namespace mocapd::testing
