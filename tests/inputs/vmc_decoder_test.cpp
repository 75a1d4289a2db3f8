#include "outputs/vmc/vmc_view.hpp"
#include "tests/inputs/decoding.hpp"
#include "tests/inputs/performer.hpp"

namespace mocapd::testing {
namespace {

constexpr Quat kQuarterAboutY{0.70710678F, 0, 0.70710678F, 0};

struct VmcDecoding : Decoding {
  VmcDecoding() : Decoding(make_vmc_decoder()) {}

  void frame(const std::vector<Packet>& messages) {
    take(bundle(messages));
    pause();
  }

  bool is_sent(std::string_view name) const { return last().body->is_sent[joint(name)]; }
};

Packet hips_at(float z) { return vmc_bone("Hips", {0, 1, z}); }

TEST_CASE("VMC comes from Unity's space, and the root carries the hips") {
  VmcDecoding vmc;
  // In Unity this turn takes +Z to +X, which is the figure's right.
  const Quat q = kQuarterAboutY;
  const Packet root = GENERATE_COPY(vmc_root({1, 0, 2}, q),
                                    osc("/VMC/Ext/Root/Pos", "root", {1, 0, 2, q.x, q.y, q.z, q.w, 2, 2, 2, 5, 5, 5}));
  vmc.frame({root, vmc_figure()});
  CHECK(vmc.place_of("Hips") == near(-1, 1, 2));
  CHECK(vmc.in_world("Hips").rotation * Vec3(0, 0, 1) == near(-1, 0, 0));
  CHECK(vmc.place_of("LeftHand") == near(-1, 1.45, 2.7));

  const SenderBody& body = *vmc.last().body;
  CHECK(body.skeleton.size() == 19);
  CHECK(body.skeleton[0].channels.size() == 6);
  CHECK(body.map(Part::Hand, Side::Right) == vmc.joint("RightHand"));
  CHECK(world_transform(body.skeleton, body.t_pose.value(), vmc.joint("LeftHand")).position ==
        Near{{0.7, 1.45, 0}, 0.02F});
}

TEST_CASE("each VMC frame has its own time, wherever that is sent") {
  const bool is_first = GENERATE(true, false);
  const bool is_bundled = GENERATE(true, false);
  VmcDecoding vmc;
  for (const float n : {1.0F, 2.0F, 3.0F}) {
    std::vector<Packet> messages = {vmc_root(), hips_at(n), osc("/VMC/Ext/Hmd/Pos", "serial", {1})};
    messages.insert(is_first ? messages.begin() : messages.end(), {vmc_time(n), vmc_ok(1)});
    for (const Packet& datagram : is_bundled ? std::vector<Packet>{bundle(messages)} : messages) vmc.take(datagram);
  }
  CHECK(vmc.frames.size() == 2);
  vmc.pause();
  REQUIRE(vmc.frames.size() == 3);
  for (const SentFrame& frame : vmc.frames) CHECK(frame.time == Seconds(frame.pose.positions[0].z));
  CHECK_FALSE(vmc.decoder->has_open_frame());
}

TEST_CASE("a time that leads a bundle does not go to a frame that had none") {
  VmcDecoding vmc;
  vmc.take(hips_at(1));
  vmc.frame({vmc_time(2), hips_at(2)});
  REQUIRE(vmc.frames.size() == 2);
  CHECK_FALSE(vmc.frames[0].time);
  CHECK(vmc.frames[1].time == 2_s);
}

TEST_CASE("XR Animator's four datagrams are one frame, and its dropped root is passed on") {
  VmcDecoding vmc;
  for (const float y : {0.0F, -999.0F}) {
    for (const Packet& datagram :
         {vmc_root({0, y, 0}), vmc_figure(), bundle({vmc_blend("happy", y == 0 ? 0.5F : 1), vmc_apply()}), vmc_ok(1)})
      vmc.take(datagram);
  }
  REQUIRE(vmc.frames.size() == 1);
  CHECK(vmc.place_of("Hips") == near(0, 1, 0));
  CHECK(vmc.curve("happy") == 0.5F);
  CHECK_FALSE(vmc.last().time);
  vmc.pause();
  CHECK(vmc.place_of("Hips") == near(0, -998, 0));
}

TEST_CASE("the server's own VMC is read back") {
  TurnedPerformer performer;
  const auto travel = GENERATE(VmcOutputConfig::Travel::Hips, VmcOutputConfig::Travel::Root);
  const auto view = VmcViewMaker({.travel = travel}).make(performer.subject, performer.context);
  VmcDecoding vmc;
  for (const Tick tick : {30, 60}) {
    view->prepare(&performer.workspace, tick, true);
    REQUIRE(view->frame_datagrams().size() > 1);
    for (const Bytes datagram : view->frame_datagrams()) vmc.take(datagram);
  }
  REQUIRE(vmc.frames.size() == 1);
  CHECK(vmc.last().time == 0.5_s);
  CHECK(vmc.last().body->t_pose);
  for (const char* joint : {"Head", "LeftHand", "RightFoot"})
    CHECK(vmc.place_of(joint) == Near{performer.place_of(joint)});
}

TEST_CASE("a VMC sender with no model gives no frames") {
  VmcDecoding vmc;
  vmc.take(bundle({hips_at(1), vmc_ok(1)}));
  vmc.frame({vmc_ok(0), vmc_time(1)});
  vmc.frame({hips_at(2), vmc_ok(0)});
  vmc.frame({vmc_blend("A", 1), vmc_apply()});
  CHECK(vmc.frames.size() == 1);
  vmc.frame(GENERATE(std::vector<Packet>{hips_at(3)}, std::vector{vmc_blend("A", 1), vmc_apply(), vmc_ok(1)}));
  CHECK(vmc.frames.size() == 2);
}

TEST_CASE("expressions wait to be applied, and keep their first spelling") {
  VmcDecoding vmc;
  vmc.frame({vmc_blend("Joy", 0.25F)});
  CHECK(vmc.frames.empty());
  vmc.take(vmc_apply());
  vmc.frame({vmc_blend("JOY", 0.5F), vmc_apply(), vmc_blend("joy", 1), vmc_blend("A", 1)});
  REQUIRE(vmc.frames.size() == 2);
  CHECK_FALSE(vmc.last().body);
  CHECK(vmc.frames[0].pose.curves == std::vector{0.25F});
  CHECK(vmc.frames[1].pose.curves == std::vector{0.5F});
  CHECK(*vmc.last().curve_names == std::vector<std::string>{"Joy"});
  CHECK(vmc.frames[0].curve_names == vmc.frames[1].curve_names);

  for (std::size_t n = 2; n < kMostSentCurves; ++n) vmc.take(vmc_blend(std::to_string(n), 0));
  CHECK_THAT(vmc.offer(vmc_blend("another", 0)), mentions("more than 256"));
}

TEST_CASE("a bad VMC message is reported, and its bone keeps its value") {
  VmcDecoding vmc;
  vmc.frame({vmc_figure()});
  const Packet bad = GENERATE(vmc_bone("Hips", {kNotANumber, 0, 0}), vmc_bone("Hips", {1e30, 0, 0}),
                              vmc_bone("Hips", Vec3(0), {0, 0, 0, 0}), osc("/VMC/Ext/Bone/Pos", "Hips", {1, 2, 3}),
                              osc_text("/VMC/Ext/Bone/Pos"), joined({osc_text("/VMC/Ext/T"), osc_text(",f")}),
                              vmc_blend("A", kNotANumber), vmc_blend("\xff", 1), vmc_time(kNotANumber), letters("junk"),
                              joined({bundle({}), big(400)}));
  CHECK_FALSE(vmc.offer(bundle({bad, vmc_apply(), vmc_ok(1)})).empty());
  vmc.pause();
  CHECK(vmc.frames.size() == 1);
  CHECK_FALSE(vmc.offer(bundle({vmc_bone("Spine", {0, 0.1, 0}), bad})).empty());
  vmc.pause();
  CHECK(vmc.frames.size() == 2);
  CHECK(vmc.place_of("Hips") == near(0, 1, 0));
}

TEST_CASE("bones may be in any case, and the eyes and the jaw hang from the head") {
  VmcDecoding vmc;
  vmc.frame({vmc_figure(), vmc_bone("lefteye", {-0.03, 0.05, 0.1}), vmc_bone("JAW", {0, 0, 0.05}),
             vmc_bone("LastBone", Vec3(0))});
  CHECK(vmc.last().body->skeleton.size() == 21);
  CHECK(vmc.place_of("LeftEye") == near(0.03, 1.65, 0.1));
  CHECK(vmc.last().body->skeleton[vmc.joint("Jaw")].parent == vmc.joint("Head"));
}

TEST_CASE("a thumb may have the names of either version of VRM") {
  using Names = std::pair<std::string, std::string>;
  const Names names =
      GENERATE(Names("leftThumbMetacarpal", "leftThumbProximal"), Names("LeftThumbProximal", "LeftThumbIntermediate"));
  VmcDecoding vmc;
  vmc.frame({vmc_figure(), vmc_bone(names.second, {0, 0, 0.04}), vmc_bone(names.first, {-0.02, 0, 0})});
  CHECK(vmc.place_of("LeftThumbProximal") == near(0.72, 1.45, 0));
  CHECK(vmc.place_of("LeftThumbIntermediate") == near(0.72, 1.45, 0.04));
}

TEST_CASE("bones that are not sent are filled in, and count no offset twice") {
  VmcDecoding vmc;
  SECTION("the avatar has no chest or neck") {
    vmc.frame({hips_at(0), vmc_bone("Spine", {0, 0.1, 0}), vmc_bone("Head", {0, 0.5, 0})});
    CHECK(vmc.place_of("Head") == near(0, 1.6, 0));
  }
  SECTION("the sender tracks only a head") {
    vmc.frame({vmc_root(), vmc_bone("Head", {0, 0.08, 0})});
    CHECK(vmc.place_of("Head") == near(0, 1.52, 0));
    CHECK_FALSE(vmc.is_sent("Hips"));
  }
  CHECK(vmc.is_sent("Head"));
  CHECK_FALSE(vmc.is_sent("Neck"));
  CHECK_FALSE(vmc.is_sent("LeftHand"));
  CHECK(vmc.last().body->skeleton.size() == 17);
  CHECK(vmc.last().body->map.missing().empty());
  CHECK(vmc.last().body->t_pose);
}

TEST_CASE("a sender of rotations alone gets a standard adult who stands") {
  VmcDecoding vmc;
  vmc.frame({vmc_root(), vmc_figure(0)});
  CHECK(vmc.place_of("Hips") == near(0, 0.95, 0));
  CHECK(vmc.place_of("LeftHand") == near(0.7, 1.4, 0));
  CHECK(vmc.place_of("RightFoot") == near(-0.09, 0.08, 0));

  vmc.decoder->forget_sender();
  vmc.frame({vmc_figure(100)});
  CHECK(vmc.place_of("LeftHand") - vmc.place_of("Hips") == near(0.7, 0.45, 0));
}

TEST_CASE("an avatar whose bones all lie along one axis has no T-pose") {
  VmcDecoding vmc;
  vmc.frame({vmc_bone("LeftLowerArm", {0, 0.3, 0}), vmc_bone("LeftHand", {0, 0.25, 0})});
  CHECK_FALSE(vmc.last().body->t_pose);
}

TEST_CASE("a VMC body lasts through noise, but not more bones or another avatar") {
  VmcDecoding vmc;
  for (int frame = 0; frame < 80; ++frame) vmc.frame({vmc_figure(frame % 2 == 0 ? 1 : 1.01F)});
  for (int frame = 0; frame < 80; ++frame) vmc.frame({vmc_figure(frame % 2 == 0 ? 0.7F : 1.3F)});
  vmc.frame({hips_at(0)});
  CHECK(vmc.last().body == vmc.frames[0].body);

  vmc.frame({vmc_figure(), vmc_bone("UpperChest", {0, 0.1, 0})});
  const auto grown = vmc.last().body;
  CHECK(grown->skeleton.size() == 20);

  for (int frame = 0; frame < 29; ++frame) vmc.frame({vmc_figure(0.5F)});
  CHECK(vmc.last().body == grown);
  vmc.frame({vmc_figure(0.5F)});
  CHECK(vmc.last().body->skeleton.size() == 19);
  CHECK(vmc.place_of("Head") == near(0, 0.8, 0));
}

TEST_CASE("a VMC sender that has gone leaves nothing behind") {
  VmcDecoding vmc;
  vmc.frame({vmc_figure(), vmc_blend("A", 1), vmc_apply()});
  vmc.take(bundle({hips_at(1), vmc_ok(0)}));
  vmc.decoder->forget_sender();
  CHECK_FALSE(vmc.decoder->has_open_frame());
  vmc.frame({vmc_blend("O", 1), vmc_apply()});
  CHECK_FALSE(vmc.last().body);
  CHECK(vmc.last().pose.size() == 0);
  CHECK(*vmc.last().curve_names == std::vector<std::string>{"O"});
}

}  // namespace
}  // namespace mocapd::testing
