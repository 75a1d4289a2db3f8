// The recorded messages that every client decodes. tests/wire/README.md describes them.

#include <filesystem>
#include <fstream>

#include <nlohmann/json.hpp>

#include "session_harness.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::test {
namespace {

using Expected = nlohmann::json;

struct Recording {
  Bytes bytes;
  Expected expected;
};

std::vector<Recording> recordings_in(const char* folder) {
  std::vector<Recording> recordings;
  for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(MOCAPD_RECORDINGS) / folder)) {
    if (entry.path().extension() != ".json") continue;
    std::ifstream binary(std::filesystem::path(entry.path()).replace_extension(".bin"), std::ios::binary);
    recordings.push_back(
        {Bytes(std::istreambuf_iterator<char>(binary), {}), Expected::parse(std::ifstream(entry.path()))});
  }
  REQUIRE(recordings.size() > 10);
  return recordings;
}

// The library's values, in the form of the expected ones.

Expected plain(const client::Vec3& v) { return {v.x, v.y, v.z}; }
Expected plain(const client::Quat& q) { return {q.x, q.y, q.z, q.w}; }
Expected plain(const std::string& text) { return text.empty() ? Expected() : Expected(text); }

Expected plain(const std::vector<client::Transform>& pose) {
  Expected joints;
  for (const auto& joint : pose) {
    joints.push_back({{"position", plain(joint.position)}, {"rotation", plain(joint.rotation)}});
  }
  return joints;
}

Expected plain(const client::Joint& joint) {
  Expected channels = Expected::array();
  for (const auto channel : joint.channels) channels.push_back(EnumNameChannel(static_cast<wire::Channel>(channel)));
  return {{"name", joint.name},
          {"parent", joint.parent},
          {"offset", plain(joint.offset)},
          {"end_site", joint.end_site ? plain(*joint.end_site) : Expected()},
          {"channels", channels},
          {"bone", plain(joint.bone)},
          {"box", {{"low", plain(joint.box.low)}, {"high", plain(joint.box.high)}}}};
}

Expected plain(const client::Description& rig) {
  Expected joints;
  for (const client::Joint& joint : rig.joints) joints.push_back(plain(joint));
  return {{"run_id", std::to_string(rig.run_id)},
          {"view", rig.view},
          {"character", rig.character},
          {"name", rig.name},
          {"revision", rig.revision},
          {"tick_rate", rig.tick_rate},
          {"metres_per_unit", rig.metres_per_unit},
          {"axes", EnumNameAxes(static_cast<wire::Axes>(rig.axes))},
          {"options",
           {{"format", EnumNameFormat(static_cast<wire::Format>(rig.format))}, {"rate_divisor", rig.rate_divisor}}},
          {"scale_meaning", EnumNameScaleMeaning(static_cast<wire::ScaleMeaning>(rig.scale_meaning))},
          {"joints", joints},
          {"rest_pose", plain(rig.rest_pose)},
          {"t_pose", plain(rig.t_pose)},
          {"epoch_unix_ns", std::to_string(rig.epoch_unix_time.count())},
          {"model", plain(rig.model)}};
}

Expected plain(const client::Frame& pose) {
  Expected result{{"view", pose.description->view},
                  {"tick", pose.tick},
                  {"time_ns", std::to_string(pose.time.count())},
                  {"playhead", pose.playhead},
                  {"pass_index", pose.pass},
                  {"item", pose.item},
                  {"jump", pose.jump},
                  {"jump_count", pose.jump_count}};
  for (std::size_t joint = 0; joint < pose.description->joints.size(); ++joint) {
    const client::Point at = pose.world_position(joint);
    result["world_positions"].push_back({at.x, at.y, at.z});
    result["world_rotations"].push_back(plain(pose.world_rotation(joint)));
  }
  return result;
}

/// Checks every key that `actual` has.
void check_alike(const Expected& actual, const Expected& expected, double tolerance, const std::string& key = "") {
  CAPTURE(key);
  if (actual.is_object()) {
    for (const auto& entry : actual.items()) {
      check_alike(entry.value(), expected.at(entry.key()), tolerance, entry.key());
    }
  } else if (actual.is_array() && key.find("rotation") != std::string::npos && actual.at(0).is_number()) {
    double dot = 0;
    for (std::size_t i = 0; i < 4; ++i) dot += actual.at(i).get<double>() * expected.at(i).get<double>();
    for (std::size_t i = 0; i < 4; ++i) {
      check_alike(actual[i].get<double>() * (dot < 0 ? -1 : 1), expected[i], tolerance);
    }
  } else if (actual.is_array()) {
    REQUIRE(actual.size() == expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) check_alike(actual[i], expected[i], tolerance, key);
  } else if (actual.is_number_float()) {
    CHECK(std::abs(actual.get<double>() - expected.get<double>()) <= tolerance);
  } else {
    CHECK(actual == expected);
  }
}

/// A recording that is older than a field has no such key.
Expected list_in(const Expected& message, const char* key) {
  const Expected list = message.value(key, Expected());
  return list.is_null() ? Expected::array() : list;
}

/// The same frame in the `Local` format, made from its `local_pose`.
client::Frame made_local(const client::Frame& pose) {
  client::Description rig = *pose.description;
  rig.format = client::Format::Local;
  client::Frame local = pose;
  local.origin = {};
  local.values.clear();
  auto joint = rig.joints.begin();
  for (const auto& [at, turn] : pose.local_pose()) {
    joint->first_value = local.values.size();
    joint->value_count = 7;
    ++joint;
    local.values.insert(local.values.end(), {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w});
  }
  local.description = std::make_shared<client::Description>(std::move(rig));
  return local;
}

void check_frame(const client::Frame& pose, const Expected& expected, double tolerance) {
  const double rounding = 1e-7 * std::hypot(pose.origin.x, pose.origin.y, pose.origin.z);  // The origin is now a float.
  check_alike(plain(made_local(pose)), expected, tolerance + rounding);
  check_alike(plain(pose), expected, tolerance);
  if (expected["rotations"].is_null()) check_alike(pose.values, expected["values"], tolerance);
  CHECK(pose.curves == list_in(expected, "curves").get<std::vector<float>>());
  CHECK((pose.show_time ? Expected(*pose.show_time) : Expected()) == expected.value("show_time", Expected()));
  const std::string state = EnumNamePlayState(static_cast<wire::PlayState>(pose.state));
  CHECK(state == (expected["state"].is_string() ? expected["state"].get<std::string>() : ""));
  CHECK((pose.contacts.left_foot ? 1 : 0) + (pose.contacts.right_foot ? 2 : 0) == expected["contacts"].get<int>() % 4);
}

/// The messages that a session keeps to itself.
void check_reply(const client::ServerMessage::Body& body, const Expected& expected) {
  const std::string type = expected["type"];
  if (type == "Welcome") {
    const auto& [server, terms, lapse, knows_vicinity] = std::get<client::Welcome>(body);
    check_alike(
        {{"run_id", std::to_string(server.run_id)},
         {"server_version", server.version},
         {"tick_rate", server.tick_rate},
         {"lapse_ms", lapse.count()},
         {"epoch_unix_ns", std::to_string(server.epoch_unix_time.count())},
         {"options", {{"metres_per_unit", terms.metres_per_unit}, {"packed_rotations", terms.packed_rotations}}}},
        expected, 0);
  }
  if (type == "Challenge") CHECK(expected["cookie"] == std::to_string(std::get<client::Challenge>(body).cookie));
  if (type == "Error") CHECK(expected["message"] == std::get<client::Refusal>(body).reason);
  if (type == "Pong") CHECK(expected["sent_ns"] == std::to_string(std::get<client::Pong>(body).sent.count()));
  if (type == "Farewell") CHECK(expected["characters"] == Expected(std::get<client::Farewell>(body).characters));
  if (type == "Unknown") CHECK(std::holds_alternative<client::SignOfLife>(body));
}

}  // namespace

TEST_CASE("The recorded messages say what they are expected to") {
  for (const Recording& recording : recordings_in("valid")) {
    INFO(recording.expected["about"]);
    const double tolerance = recording.expected["tolerance"];
    Harness harness(client::SubscriberOptions{.transport = client::Transport::Listen});  // It takes any options.
    client::Splitter splitter;
    splitter.append(recording.bytes);
    for (const Expected& entry : recording.expected["messages"]) {
      const client::ByteView message = splitter.next().value();
      harness.now += std::chrono::seconds(1);
      harness.session.receive(message, harness.now);
      check_reply(client::decode(message).value().body, entry);

      const Expected& expected = entry.contains("joined") && !entry["joined"].is_null() ? entry["joined"] : entry;
      if (expected["type"] == "Frame") check_frame(harness.inbox.pop().value(), expected, tolerance);
      if (expected["type"] != "Description") continue;
      const auto rigs = harness.inbox.descriptions();
      const auto rig = std::ranges::find(rigs, expected["view"].get<std::uint32_t>(), &client::Description::view);
      REQUIRE(rig != rigs.end());
      check_alike(plain(**rig), expected, tolerance);
      CHECK(Expected((*rig)->curves) == list_in(expected, "curves"));
      CHECK(Expected((*rig)->humanoid) == list_in(expected, "humanoid"));
    }
    CHECK_FALSE(splitter.next());
  }
}

TEST_CASE("The recorded faults end a session, and give no frame") {
  for (const Recording& recording : recordings_in("malformed")) {
    INFO(recording.expected["about"]);
    Harness harness(client::Transport::Tcp, client::Format::World);
    try {
      harness.receive({recording.bytes});
      // A message that is cut short shows only when the connection ends.
      CHECK(recording.expected["about"] == "The stream ends within a frame.");
    } catch (const client::Failure& failure) {
      CHECK((failure.fault == client::Fault::Malformed || failure.fault == client::Fault::WrongPort));
    }
    CHECK(harness.inbox.status().subscribed == (recording.expected["good_messages"] >= 1));
    CHECK(harness.inbox.descriptions().size() == (recording.expected["good_messages"] >= 2 ? 1U : 0U));
    CHECK_FALSE(harness.inbox.pop());
  }
}

}  // namespace mocapd::test
