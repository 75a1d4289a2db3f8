#include <algorithm>
#include <future>

#include "client/cpp/mocapctl/frame_printer.hpp"
#include "client/cpp/mocapctl/report.hpp"
#include "client/cpp/src/merger.hpp"
#include "mocapd/client/control_client.hpp"
#include "mock_servers.hpp"
#include "session_harness.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::test {
namespace {

/// A character with one joint, whose name is its id.
client::Description walker(std::uint32_t id) {
  return {.view = id,
          .character = id,
          .name = std::to_string(id),
          .format = client::Format::World,
          .tick_rate = 100,
          .joints = {{.name = "Hips", .value_count = 7}}};
}

client::Frame step_of(std::shared_ptr<const client::Description> rig, std::uint64_t tick) {
  return {.description = std::move(rig),
          .tick = tick,
          .time = std::chrono::milliseconds(10 * tick),
          .values = {0, 0, 0, 0, 0, 0, 1}};
}

}  // namespace

TEST_CASE("The default queue holds four frames of each character, and a capacity that is given is exact") {
  using Options = client::SubscriberOptions;
  const auto [options, characters, held] = GENERATE(
      table<Options, std::uint32_t, std::uint64_t>({{Options{}, 2, 1024},
                                                    {Options{}, 500, 2000},
                                                    {Options{.queue_capacity = 100}, 500, 100},
                                                    {Options{.queue_capacity = 1024, .queue_grows = false}, 500, 1024},
                                                    {Options{.queue_capacity = 100, .queue_grows = true}, 500, 2000}}));
  client::Inbox inbox(options);
  for (std::uint32_t id = 0; id < characters; ++id) inbox.describe(std::make_shared<client::Description>(walker(id)));
  for (std::uint32_t sent = 0; sent < 3000; ++sent) {
    inbox.push(step_of(inbox.description_at(sent % characters), sent / characters), {});
  }
  CHECK(inbox.status().dropped_frames == 3000 - held);
  CHECK(inbox.pop().value().tick == (3000 - held) / characters);
}

TEST_CASE("A crowd shares 256 MiB of history, though each character keeps four frames") {
  // The frames of the one that is followed take 64 KiB and a little more.
  const auto [characters, kept] = GENERATE(table<std::uint32_t, std::uint64_t>({{10, 100}, {256, 15}, {2000, 4}}));
  client::History history(std::chrono::seconds(2));
  for (std::uint32_t id = 1; id < characters; ++id) {
    history.add(std::make_shared<client::Frame>(step_of(std::make_shared<client::Description>(walker(id)), 0)));
  }
  const auto rig = std::make_shared<client::Description>(walker(0));
  for (std::uint64_t tick = 0; tick < 100; ++tick) {
    client::Frame pose = step_of(rig, tick);
    pose.values.resize(16384);
    history.add(std::make_shared<client::Frame>(std::move(pose)));
  }
  CHECK(history.around("0", {}).first->tick == 100 - kept);
}

TEST_CASE("Beyond 131,072 characters, the one that has been quiet longest is forgotten") {
  Harness harness(client::Transport::Tcp);
  // Building each message would take most of the time, so one is given other ids.
  constexpr std::uint8_t mark = 0x1D;
  Bytes message = description({.view = mark * 0x01010101U, .character = mark * 0x01010101U, .parents = {-1}});
  const auto ids = std::ranges::search_n(message, 8, mark);
  REQUIRE_FALSE(ids.empty());
  for (std::uint32_t id = 1; id <= 131'073; ++id) {
    flatbuffers::WriteScalar(ids.data(), id);
    flatbuffers::WriteScalar(ids.data() + 4, id);
    harness.session.receive(message, harness.now);
    if (id == 100) harness.receive({frame({.character = 1, .values = std::vector<float>(9)})});
  }
  const auto descriptions = harness.inbox.descriptions();
  REQUIRE(descriptions.size() == 131'072);
  CHECK(descriptions[0]->character == 1);
  CHECK(descriptions[1]->character == 3);
}

TEST_CASE("Through a broker, the characters of several servers make one crowd") {
  client::Inbox inbox(client::SubscriberOptions{});
  client::Merger merger(inbox, {});
  for (std::uint32_t id = 0; id < 10'000; ++id) {
    client::Description rig = walker(id);
    rig.run_id = 1 + id % 4;
    rig.view = id / 4;
    merger.describe(rig, {});
    merger.take(rig.run_id, {.view = rig.view, .character = rig.view, .frame = step_of(nullptr, 5)}, {});
  }
  CHECK(inbox.descriptions().size() == 10'000);
  CHECK((inbox.status().received_frames == 10'000 && inbox.status().dropped_frames == 0));
}

TEST_CASE("The fragments of a thousand frames may all be under way at once") {
  Harness harness({.transport = client::Transport::Udp});
  harness.receive({description()});
  for (std::size_t third = 0; third < 3; ++third) {
    for (std::uint64_t tick = 0; tick < 1000; ++tick) harness.receive({in_thirds(frame({.tick = tick}), tick)[third]});
  }
  CHECK(harness.take_ticks().size() == 1000);
}

TEST_CASE("A control reply may be larger than a kilobyte for each character of a full server") {
  TcpMock server;
  client::ControlClient control({.address = server.address(), .timeout = patience});
  auto call = std::async(std::launch::async, [&] { return control.call("character.list"); });
  server.accept();
  server.read_line();
  // Parsing so much would take seconds, so the line has a fault at its start, which shows once all of it has been read.
  server.send_line('{' + std::string(std::size_t{33} << 20, 'x'));
  CHECK_THROWS_WITH(call.get(), mentions("the reply is not JSON"));
}

TEST_CASE("mocapctl watch heads each character of a crowd once") {
  std::vector<std::shared_ptr<const client::Description>> rigs(5000);
  for (std::uint32_t id = 0; id < rigs.size(); ++id) rigs[id] = std::make_shared<client::Description>(walker(id));
  ctl::FramePrinter printer(false);
  const auto is_headed = [&](const auto& rig) { return printer.text_for(step_of(rig, 0)).starts_with('#'); };
  CHECK(std::ranges::count_if(rigs, is_headed) == 5000);
  CHECK(std::ranges::count_if(rigs, is_headed) == 0);
}

TEST_CASE("On a terminal, mocapctl top leaves out the characters that would hide the subscribers") {
  ctl::Json reading = ctl::Json::parse(R"({"status": {"characters": []}, "subscribers": [{"address": "desk"}]})");
  for (int id = 0; id < 100; ++id) reading["status"]["characters"].push_back({{"name", "c" + std::to_string(id)}});

  // The summary takes nine lines, the two headings and the gap three, the subscriber one and the count one.
  const std::string view = ctl::top_report(reading, 30);
  CHECK(std::ranges::count(view, '\n') == 30);
  CHECK_THAT(view, mentions("c15 ") && mentions("(84 more characters)") && mentions("desk"));
  CHECK_THAT(ctl::top_report(reading, 8), mentions("c1 ") && mentions("(98 more characters)"));
  CHECK(ctl::top_report(reading, 113) == ctl::top_report(reading));
  CHECK_THAT(ctl::top_report(reading), mentions("c99 ") && !mentions("more"));
}

}  // namespace mocapd::test
