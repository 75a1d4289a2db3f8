#include <future>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "tests/stream/allocation_counter.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/stepped_show.hpp"
#include "tests/support/vmc_sender.hpp"

namespace mocapd::testing {
namespace {

using namespace std::chrono_literals;

TEST_CASE("waking late on every tick causes no drift") {
  const auto [hertz, ticks] = GENERATE(table<double, int>({{1, 100}, {29.97, 2997}, {1000, 100'000}}));
  SteppedShow show({hertz, 1});
  show.clock.oversleep = 300us;
  for (int n = 0; n <= ticks; ++n) show.tick();
  CHECK(show.stats().last_sent == ticks);
  CHECK(show.clock.time == 100s + 300us);
  CHECK(show.stats().late_ticks == 0);
  CHECK(show.stats().lateness.percentile(0.99) == 300us);
}

TEST_CASE("after a stall the loop skips to the present and counts the ticks that it missed") {
  SteppedShow show({100, 1});
  Receiver& receiver = show.subscribe({.options = {Format::World}});
  show.tick();
  show.clock.time += 505ms;
  show.tick();
  show.tick();
  CHECK(ticks_in(receiver.read()) == std::vector<std::uint64_t>{0, 50, 51});
  CHECK(show.stats().late_ticks == 49);
}

TEST_CASE("a server that is always more than a tick late still sends, and still flags a jump") {
  SteppedShow show({100, 1});
  Receiver& receiver = show.subscribe({.options = {Format::World}});
  show.tick();
  receiver.read();
  show.change([](const Playback& playback, FineTick tick) { return playback.sought(tick, 1_s); });
  show.clock.oversleep = 25ms;
  show.tick();
  show.tick();
  const std::vector<Message> frames = receiver.read();
  REQUIRE(frames.size() == 2);
  CHECK(contents(frames[0]).body_as_Frame()->tick() == 3);
  CHECK(contents(frames[0]).body_as_Frame()->jump());
  CHECK_FALSE(contents(frames[1]).body_as_Frame()->jump());
  CHECK(contents(frames[1]).body_as_Frame()->jump_count() == 1);
}

/// Takes a fixed time to encode.
class SlowViews : public ViewMaker {
 public:
  SlowViews(FakeClock& clock, Clock::Time cost, std::uint16_t rate_divisor = 1)
      : clock_(clock), cost_(cost), rate_divisor_(rate_divisor) {}

  std::shared_ptr<View> make(const Subject& subject, const StreamContext& /*context*/) const override {
    return std::make_shared<Slow>(subject, *this);
  }

 private:
  struct Slow : View {
    Slow(const Subject& subject, const SlowViews& its_maker)
        : View(subject, its_maker.rate_divisor_), maker(its_maker) {}

    std::size_t most_frame_bytes() const override { return 0; }
    Encoded encode(PoseWorkspace& /*workspace*/, Tick /*tick*/, bool /*as_datagrams*/) override {
      maker.clock_.time += maker.cost_;
      return {};
    }

    const SlowViews& maker;
  };

  FakeClock& clock_;
  Clock::Time cost_;
  std::uint16_t rate_divisor_;
};

TEST_CASE("a server with too much to do sends every tick that it has time to prepare") {
  const Clock::Time cost = GENERATE(11ms, 19ms, 25ms, 80ms);
  SteppedShow show({100, 1});
  show.subscribe({.maker = std::make_shared<SlowViews>(show.clock, cost)}, true);
  for (int n = 0; n < 200; ++n) show.tick();
  CHECK(show.clock.time <= 202 * cost);
}

TEST_CASE("a view with a rate divisor is sent even if each of its frames takes several ticks to make") {
  SteppedShow show({100, 1});
  show.subscribe({.maker = std::make_shared<SlowViews>(show.clock, 45ms, 10)}, true);
  std::vector<Tick> sent;
  while (show.stats().last_sent < 30) {
    show.tick();
    if (show.stats().last_sent % 10 == 0) sent.push_back(show.stats().last_sent);
  }
  CHECK(sent == std::vector<Tick>{0, 10, 20, 30});
}

TEST_CASE("the tick goes on while the subscriptions are locked and a change has its turn") {
  SteppedShow show({60, 2});
  Receiver& receiver = show.subscribe({.characters = {"1"}});
  show.show().editor.between_changes([&](const Plan&, Tick) {
    const auto locked = show.show().broadcaster.subscriptions();
    auto ticking = std::async(std::launch::async, [&] { show.tick(); });
    if (ticking.wait_for(60s) != std::future_status::ready) std::abort();  // It could never be joined.
  });
  CHECK(ticks_in(receiver.read()) == std::vector<std::uint64_t>{0});
}

TEST_CASE("the tick thread allocates nothing, through seams, loops, edits and a reader that stalls") {
  SteppedShow show({60, 3});
  std::vector<Receiver*> readers;
  for (const Format format : {Format::Segments, Format::Channels, Format::Local, Format::World}) {
    readers.push_back(&show.subscribe({.options = {format}}));
    readers.push_back(&show.subscribe({.options = {format}}, true));
  }
  show.subscribe({.options = {Format::Segments}});
  show.tick();

  std::size_t in_ticks = 0;
  const std::size_t at_start = allocations_so_far();
  for (int n = 0; n < 450; ++n) {
    for (Receiver* reader : readers) REQUIRE_FALSE(reader->read().empty());
    if (n % 100 == 0) show.change([](const Playback& playback, FineTick tick) { return playback.sought(tick, 1_s); });
    if (n % 100 == 50) {
      show.change([](const Playback& playback, FineTick tick) { return playback.cut_to(tick, 1, {}); });
    }
    const std::size_t before = allocations_so_far();
    show.tick();
    in_ticks += allocations_so_far() - before;
  }
  CHECK(in_ticks == 0);
  CHECK(allocations_so_far() > at_start);  // The counter does count.
  CHECK(show.stats().dropped_frames() > 1000);
}

TEST_CASE("the tick thread allocates nothing for layers, aims, targets and a performer who comes and goes") {
  SteppedShow show({.characters = 2, .inputs = {{"suit"}}});
  show.make([](Draft& draft) {
    const Playlist cut{{{.clip = "01_01", .in = 3_s, .out = 4_s}}, true};
    for (const LayerSettings& layer :
         {LayerSettings{.name = "a", .playlist = cut, .mask = BodyRegion::UpperBody, .weight = 0.5},
          LayerSettings{.name = "b", .playlist = cut, .mode = LayerMode::Additive},
          LayerSettings{.name = "c", .input = "suit"}}) {
      draft.set_layer(1, layer, Draft::LayerStart::Afresh);
    }
    draft.set_aim(1, {AimPart::LeftHand, {.target = "ball"}});
    draft.set_aim(2, {AimPart::Head, {.character = "1", .joint = "RightHand"}});
  });
  Receiver& reader = show.subscribe({.options = {Format::World}});
  const VmcSender sender(real_capture("01_01"));
  LiveInput& input = show.show().performers.inputs.front();

  std::size_t in_ticks = 0;
  bool has_had_curves = false;
  for (int n = 0; n < 200; ++n) {
    for (const Packet& packet : n % 100 < 50 ? sender.frame_at(Seconds(2 + n / 60.0)) : std::vector<Packet>()) {
      input.receive(packet, "sender", show.clock.now());
    }
    input.close_frame(show.clock.now());
    show.show().targets.set("ball", {n % 30, 1, 0});
    show.show().do_chores();
    const std::size_t before = allocations_so_far();
    show.tick();
    in_ticks += allocations_so_far() - before;
    for (const Message& message : reader.read()) {
      const wire::Frame* frame = contents(message).body_as_Frame();
      has_had_curves =
          has_had_curves || (frame != nullptr && frame->curves() != nullptr && frame->curves()->Get(0) > 0);
    }
  }
  CHECK(in_ticks == 0);
  CHECK(has_had_curves);  // The performer did show.
}

TEST_CASE("the tick thread allocates nothing for marks, wanderers and a figure that is steered") {
  SteppedShow show({.characters = 0});
  show.make([](Draft& draft) {
    const Playlist marks{{{.mark = {.to = GroundPoint(1, 0)}}, {.mark = {.to = GroundPoint(0, 1)}}}, true};
    draft.create({.name = "a", .playlist = marks, .gait = "walker"});
    draft.create({.name = "b", .gait = "walker", .wander = WanderSettings{.area = {{-3, -3}, {3, 3}}}});
    draft.steer_along(draft.create({.name = "c", .gait = "walker"}), {1, 0});
  });
  Receiver& reader = show.subscribe({.options = {Format::World}});
  show.tick();

  std::size_t in_ticks = 0;
  for (int n = 0; n < 600; ++n) {
    show.show().steering.set_velocity(3, {std::cos(n / 50.0), std::sin(n / 50.0)});
    show.show().do_chores();
    const std::size_t before = allocations_so_far();
    show.tick();
    in_ticks += allocations_so_far() - before;
    REQUIRE_FALSE(reader.read().empty());
  }
  CHECK(in_ticks == 0);
  CHECK(show.show().editor.cast()[3].program->live_walks->newest().later->start > 9_s);  // Walks did follow.
}

TEST_CASE("the tick thread lands cues by itself, and allocates nothing for them") {
  const auto no_calls = std::make_shared<const Json>();
  const CueSheet cues = {{"one", 0.05_s, 5_s, no_calls}, {"two", 0.1_s, 5_s, no_calls}};
  const CueRunner jump = [](Draft& draft, const CueSettings&) {
    draft.change_playback(1, [](const Playback& playback, FineTick tick) { return playback.sought(tick, 1_s); });
  };
  SteppedShow show({.show = ShowConfig{.cues = cues}, .run_cue = jump});
  Receiver& receiver = show.subscribe({.options = {Format::World}});
  show.tick();
  const std::size_t before = allocations_so_far();
  for (int n = 0; n < 10; ++n) show.tick();
  CHECK(allocations_so_far() == before);

  std::vector<std::uint64_t> jumps;
  for (const Message& message : receiver.read()) {
    const wire::Frame* frame = contents(message).body_as_Frame();
    if (frame != nullptr && frame->jump()) jumps.push_back(frame->tick());
  }
  CHECK(jumps == std::vector<std::uint64_t>{3, 6});
}

TEST_CASE("a reader that stops costs a bounded backlog, delays no one, and resumes on whole messages") {
  SteppedShow show({60, 2});
  Receiver& stalled = show.subscribe({.options = {Format::Segments}});
  Receiver& healthy = show.subscribe({.options = {Format::Segments}});
  std::size_t delivered = 0;
  for (int n = 0; n < 500; ++n) {
    show.tick();
    delivered += ticks_in(healthy.read()).size();
  }
  CHECK(delivered == 1000);

  const std::size_t backlog = ticks_in(stalled.read()).size();
  CHECK(backlog < 40);
  show.tick();
  const std::vector<std::uint64_t> resumed = ticks_in(stalled.read());
  CHECK(resumed.back() == 500);
  CHECK(backlog + resumed.size() + show.stats().dropped_frames() == 1002);
}

TEST_CASE("a slow reader of a crowd gets every description once, before that character's frames") {
  SteppedShow show({60, 100});
  Receiver& slow = show.subscribe({.options = {Format::Local}});
  std::map<std::uint32_t, int> described;
  std::set<std::uint32_t> seen;
  for (int n = 0; n < 120; ++n) {
    show.tick();
    if (n % 10 != 9) continue;
    for (const Message& message : slow.read()) {
      if (const auto* description = contents(message).body_as_Description()) {
        REQUIRE(++described[description->view()] == 1);
      }
      if (const auto* frame = contents(message).body_as_Frame()) {
        REQUIRE(described.contains(frame->view()));
        seen.insert(frame->character());
      }
    }
  }
  CHECK(seen.size() == 100);
  CHECK(show.stats().dropped_frames() > 0);
}

}  // namespace
}  // namespace mocapd::testing
