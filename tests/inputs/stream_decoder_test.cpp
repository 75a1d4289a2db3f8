#include "tests/inputs/decoding.hpp"
#include "tests/inputs/performer.hpp"
#include "tests/inputs/stream_packets.hpp"
#include "wire/frame_view.hpp"

namespace mocapd::testing {
namespace {

struct StreamDecoding : Decoding {
  explicit StreamDecoding(const std::string& subject = "") : Decoding(make_stream_decoder(subject)) {}

  void hear(const Publisher& publisher) {
    take(publisher.description());
    take(publisher.frame());
  }
};

TEST_CASE("the server's own stream is read back in every format, set of axes and unit") {
  const ViewOptions options{.format = GENERATE(Format::Segments, Format::Channels, Format::Local, Format::World),
                            .axes = GENERATE(Axes::Default, Axes::Unity, Axes::Unreal, Axes::Blender),
                            .metres_per_unit = GENERATE(1.0, 0.01),
                            .packed_rotations = GENERATE(false, true)};
  const bool is_left_handed = options.axes == Axes::Unity || options.axes == Axes::Unreal;
  if (options.has_euler_angles() && (is_left_handed || options.packed_rotations)) return;
  CAPTURE(options.format, options.axes, options.metres_per_unit, options.packed_rotations);

  TurnedPerformer performer;
  FrameView view(performer.subject, options, performer.context);
  view.allow_datagrams();
  view.prepare(&performer.workspace, 30, true);
  StreamDecoding stream;
  const std::span<const Bytes> pieces = view.description_datagrams();
  REQUIRE(pieces.size() > 2);
  std::for_each(pieces.rbegin(), pieces.rend(), [&](Bytes piece) { stream.take(piece); });
  for (const Bytes piece : view.frame_datagrams()) stream.take(piece);

  const SenderBody& body = *stream.last().body;
  const Humanoid& humanoid = performer.program.rig->humanoid.value();
  CHECK(widest_gap(to_world(body.skeleton, stream.last().pose), performer.workspace.world()) < 3e-4F);
  CHECK(stream.place_of("LeftHand") - stream.place_of("LeftForeArm") == near(0, 0.25, 0));
  CHECK(widest_gap(to_world(body.skeleton, body.t_pose.value()),
                   to_world(performer.program.rig->skeleton, humanoid.t_pose)) < 1e-4F);
  for (const auto& [part, side] : all_bones()) CHECK(body.map(part, side) == humanoid.map(part, side));
  CHECK(stream.last().time == 0.5_s);
}

TEST_CASE("a frame in Unreal's axes and centimetres has its origin added") {
  StreamDecoding stream;
  // The base is turned a quarter from +X to +Y, which is to the figure's right.
  stream.hear({.axes = wire::Axes::Unreal,
               .metres_per_unit = 0.01,
               .joints = {{"base"}, {"tip", 0, {100, 0, 0}}},
               .curves = {"jawOpen"},
               .values = {300, 0, 100, 0, 0, 1, 1, 100, 0, 0, 0, 0, 0, 1},
               .curve_values = {0.25F},
               .origin = {1000, 2000}});
  CHECK(stream.place_of("base") == near(-20, 1, 13));
  CHECK(stream.place_of("tip") == near(-21, 1, 13));
  CHECK(stream.last().body->skeleton[1].offset == near(0, 0, 1));
  CHECK_FALSE(stream.last().body->map.missing().empty());
  CHECK_FALSE(stream.last().body->t_pose);
  CHECK(stream.curve("jawOpen") == 0.25F);
  CHECK(stream.last().time == 1.5_s);
}

TEST_CASE("a position channel replaces one axis of an offset") {
  StreamDecoding stream;
  stream.hear(
      {.format = wire::Format::Channels,
       .joints = {{"base", -1, {1, 2, 3}, {wire::Channel::Yrotation, wire::Channel::Yposition}}, {"tip", 0, {0, 0, 1}}},
       .values = {90, 5}});
  CHECK(stream.place_of("tip") == near(2, 5, 3));
}

TEST_CASE("a stream may have curves and no joints") {
  StreamDecoding stream;
  stream.hear({.joints = {}, .curves = {"aa"}, .values = {}, .curve_values = {1}});
  CHECK_FALSE(stream.last().body);
  CHECK(stream.curve("aa") == 1);
}

TEST_CASE("a stream's bones are those that it names, or else are found by the joints' names") {
  const bool names_bones = GENERATE(false, true);
  Publisher publisher{.joints = {}, .values = {}};
  for (const Joint& joint : person().joints) {
    const Vec3& p = joint.offset;
    publisher.joints.push_back({names_bones ? std::to_string(publisher.joints.size()) : joint.name,
                                static_cast<std::int32_t>(joint.parent),
                                {p.x, p.y, p.z}});
    publisher.values.insert(publisher.values.end(), {p.x, p.y, p.z, 0, 0, 0, 1});
  }
  if (names_bones) {
    publisher.humanoid = {"Hips",          "LeftUpperLeg",  "LeftLowerLeg", "LeftFoot",     "",         "RightUpperLeg",
                          "RightLowerLeg", "RightFoot",     "Tail",         "Spine",        "Chest",    "Neck",
                          "Head",          "LeftShoulder",  "LeftUpperArm", "LeftLowerArm", "LeftHand", "RightShoulder",
                          "RightUpperArm", "RightLowerArm", "RightHand"};
  }
  StreamDecoding stream;
  stream.hear(publisher);
  const HumanoidMap& map = stream.last().body->map;
  CHECK(map.missing().empty());
  CHECK(map(Part::LowerArm, Side::Right) == 19);
  CHECK(map(Part::Toes) == (names_bones ? kNoJoint : 4));
}

TEST_CASE("a stream's body lasts as long as its view and its run") {
  StreamDecoding stream;
  const Publisher first;
  CHECK_THAT(stream.offer(first.frame()), mentions("before its description"));
  stream.hear(first);
  stream.hear(first);
  stream.decoder->forget_sender();
  stream.take(first.frame());
  stream.decoder->forget_sender();
  stream.hear(first);
  REQUIRE(stream.frames.size() == 4);
  CHECK(stream.last().body == stream.frames[0].body);

  const Publisher next = GENERATE(Publisher{.run_id = 8}, Publisher{.view = 2});
  CHECK_THAT(stream.offer(next.frame()), mentions("before its description"));
  stream.hear(next);
  CHECK(stream.last().body != stream.frames[0].body);
  CHECK(stream.last().curve_names == stream.frames[0].curve_names);
}

TEST_CASE("one character of a stream is followed") {
  const Publisher ada;
  const Publisher bob{.view = 2, .character = 2, .name = "bob", .origin = {5, 0}};
  SECTION("the first, until it leaves") {
    StreamDecoding stream;
    stream.hear(ada);
    stream.hear(bob);
    CHECK(stream.frames.size() == 1);
    if (GENERATE(true, false)) {
      stream.take(encode_farewell(std::array{1U}, ada.run_id));
    } else {
      stream.decoder->forget_sender();
    }
    stream.hear(bob);
    CHECK(stream.place_of("base") == near(5, 1, 0));
  }
  SECTION("the subject") {
    StreamDecoding stream("bob");
    CHECK_THAT(stream.offer(ada.description()), mentions("\"ada\""));
    CHECK_THAT(stream.offer(ada.frame()), mentions("\"bob\""));
    stream.hear(bob);
    stream.hear(ada);
    CHECK(stream.frames.size() == 1);
    CHECK(stream.place_of("base") == near(5, 1, 0));
  }
}

TEST_CASE("a bad description is refused, and its frames say why") {
  const auto check = [](const Publisher& publisher, const std::string& reason) {
    StreamDecoding stream;
    CHECK_THAT(stream.offer(publisher.description()), mentions(reason));
    CHECK_THAT(stream.offer(publisher.frame()), mentions(reason));
  };
  check({.joints = {{"a", 0}}}, "after its parent");
  check({.joints = {{"a", -2}}}, "after its parent");
  check({.joints = {{"a"}, {"a"}}}, "two joints");
  check({.joints = {{""}}}, "1 to 255 bytes");
  check({.joints = {{"a", -1, {kNotANumber, 0, 0}}}}, "offset");
  check({.joints = {{"a", -1, {1001, 0, 0}}}}, "offset");
  check({.joints = {{"a", -1, {}, std::vector(4, wire::Channel::Xrotation)}}}, "repeated channel");
  check({.joints = std::vector<PublishedJoint>(1025)}, "1024 joints");
  check({.joints = {}}, "no joints");
  check({.curves = std::vector<std::string>(257)}, "256 curves");
  check({.metres_per_unit = 0}, "metres_per_unit");
  check({.format = wire::Format{9}}, "format");
  check({.t_pose = std::vector<wire::Transform>(1)}, "for each joint");
  check({.t_pose = std::vector<wire::Transform>(2)}, "zero quaternion");
  check({.humanoid = {"Hips"}}, "for each joint");
  check({.humanoid = {"Hips", "Hips"}}, "two joints");
  check({.humanoid = {"Spine", "Hips"}}, "is not below");

  Publisher chain{.joints = {}};
  for (int joint = 0; joint < 129; ++joint) chain.joints.push_back({std::to_string(joint), joint - 1});
  check(chain, "128 joints");
}

TEST_CASE("a bad frame of a stream is refused") {
  StreamDecoding stream;
  stream.take(Publisher().description());
  CHECK_THAT(stream.offer(Publisher{.values = {1}}.frame()), mentions("1 value, but its description needs 14"));
  CHECK_THAT(stream.offer(Publisher{.values = std::vector(14, kNotANumber)}.frame()), mentions("\"base\""));
  CHECK_THAT(stream.offer(Publisher{.curve_values = {1}}.frame()), mentions("1 curve"));
  CHECK_THAT(stream.offer(Publisher{.origin = {1e300, 0}}.frame()), mentions("origin"));
  CHECK_THAT(stream.offer(vmc_figure()), mentions("not a message"));
  const Publisher packed{.view = 2, .packed_rotations = true, .values = std::vector(6, 0.0F)};
  stream.take(packed.description());
  CHECK_THAT(stream.offer(packed.frame()), mentions("0 packed words"));
  CHECK(stream.frames.empty());
}

TEST_CASE("fragments are joined within limits") {
  StreamDecoding stream;
  const Publisher publisher;
  stream.take(publisher.description());
  const auto half = [&](std::uint64_t id, std::size_t index) { return publisher.halves(id, publisher.frame())[index]; };
  for (std::uint64_t id = 0; id <= 16; ++id) stream.take(half(id, 1));
  stream.take(half(1, 1));
  stream.take(half(1, 0));
  CHECK(stream.frames.size() == 1);
  stream.take(half(0, 0));  // Its other half was pushed out.
  CHECK(stream.frames.size() == 1);

  CHECK_THAT(stream.offer(publisher.fragment(20, 2, 2, {1})), mentions("index"));
  CHECK_THAT(stream.offer(publisher.fragment(20, 0, 4097, {1})), mentions("4096"));
  CHECK_THAT(stream.offer(publisher.fragment(20, 0, 1, half(1, 0))), mentions("do not make a message"));
  for (std::uint16_t index = 0; index < 17; ++index) stream.take(publisher.fragment(21, index, 99, Packet(60'000)));
  CHECK_THAT(stream.offer(publisher.fragment(21, 17, 99, Packet(60'000))), mentions("1048576 bytes"));
}

}  // namespace
}  // namespace mocapd::testing
