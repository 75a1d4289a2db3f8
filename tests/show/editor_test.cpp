#include <random>

#include "support/cancellation.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/stepped_show.hpp"

namespace mocapd::testing {
namespace {

class EventLog : public EventListener {
 public:
  void on_event(const Event& event) override { events.push_back(event); }

  template <class What>
  std::vector<Tick> ticks_of() const {
    std::vector<Tick> ticks;
    for (const Event& event : events) {
      if (std::holds_alternative<What>(event.what)) ticks.push_back(event.tick);
    }
    return ticks;
  }

  std::vector<Event> events;
};

std::vector<const wire::Frame*> frames_in(const std::vector<Message>& messages) {
  std::vector<const wire::Frame*> frames;
  for (const Message& message : messages) {
    if (const wire::Frame* frame = contents(message).body_as_Frame()) frames.push_back(frame);
  }
  return frames;
}

std::uint64_t udp_frames(const SteppedShow& show) {
  const Traffic& udp = show.stats().traffic.at(static_cast<std::size_t>(Transport::Udp));
  return udp.frames + udp.dropped_frames;
}

/// The values of the frames of the next tick.
std::vector<float> next_values(SteppedShow& show, Receiver& receiver) {
  show.play(1);
  std::vector<float> values;
  for (const std::vector<Message> messages = receiver.read(); const wire::Frame* frame : frames_in(messages)) {
    values.insert(values.end(), frame->values()->begin(), frame->values()->end());
  }
  return values;
}

TEST_CASE("a change shows on the very tick that its receipt gives, and its event has that tick") {
  SteppedShow show({});
  Receiver& receiver = show.subscribe({});
  const auto log = std::make_shared<EventLog>();
  show.show().follower.subscribe(log);
  show.play(5);
  const std::optional<Tick> at_tick = GENERATE(std::optional<Tick>(), 2, 9, 80);
  const Receipt receipt = show.change(paused_now, at_tick);
  CHECK(receipt.tick == std::max<Tick>(at_tick.value_or(0), 5));
  CHECK(receipt.late_ticks == (at_tick == 2 ? 3 : 0));
  CHECK(receipt.scheduled.has_value() == (at_tick > 5));

  for (Tick tick = 5; tick < 90; ++tick) {
    receiver.read();
    show.play(1);
    const std::vector<Message> messages = receiver.read();
    REQUIRE((frames_in(messages).at(0)->state() == wire::PlayState::Paused) == (tick >= receipt.tick));
  }
  CHECK(log->ticks_of<event::TransportChanged>() == std::vector{receipt.tick});
}

TEST_CASE("items are told as they start, on the ticks on which they do") {
  SteppedShow show({10});
  const auto log = std::make_shared<EventLog>();
  show.show().follower.subscribe(log);
  for (int n = 0; n < 50; ++n) show.tick();
  show.show().do_chores();
  CHECK(log->ticks_of<event::ItemStarted>() == std::vector<Tick>{0, 12, 24, 34, 46});
}

TEST_CASE("scheduled changes show what the same changes would, made one by one, whatever comes between") {
  std::mt19937 random(GENERATE(1U, 2U));
  SteppedShow ahead({60, 2});
  SteppedShow by_hand({60, 2});
  Receiver& from_ahead = ahead.subscribe({.options = {Format::World}});
  Receiver& from_hand = by_hand.subscribe({.options = {Format::World}});
  const auto any_edit = [&]() -> CastEdit {
    const CharacterId id = 1 + random() % 2;
    return [id, kind = random() % 4, n = random() % 3](Draft& draft) {
      if (kind == 0) return draft.place(id, static_cast<double>(n), {}, {});
      if (kind == 1) {
        return draft.change_playback(
            id, [n](const Playback& playback, FineTick tick) { return playback.cut_to(tick, n, {}); });
      }
      if (kind == 2) return static_cast<void>(draft.interrupt(id, {.clip = "01_01", .in = 12_s, .out = 12.5_s}, {}));
      Playlist playlist = *draft[id].playlist;
      playlist.items[n].turn += 20;
      draft.edit_playlist(id, playlist);
    };
  };

  std::multimap<Tick, CastEdit> schedule;
  for (int n = 0; n < 25; ++n) {
    const auto& [tick, edit] = *schedule.emplace(static_cast<Tick>(1 + random() % 240), any_edit());
    ahead.make(edit, tick);
  }
  for (Tick tick = 0; tick < 250; ++tick) {
    for (auto [due, end] = schedule.equal_range(tick); due != end; ++due) by_hand.make(due->second);
    if (random() % 15 == 0) {
      const CastEdit edit = any_edit();
      ahead.make(edit);
      by_hand.make(edit);
    }
    CAPTURE(tick);
    const std::vector<float> expected = next_values(by_hand, from_hand);
    REQUIRE(expected.size() == std::size_t{2} * 31 * 7);
    REQUIRE((next_values(ahead, from_ahead) == expected));
  }
}

TEST_CASE("a pause solves only the scheduled changes that are about to land") {
  SteppedShow show({});
  std::vector<Tick> solved;
  const auto cut = [&](const Playback& playback, FineTick tick) {
    solved.push_back(static_cast<Tick>(tick.count()));
    return cut_to_second(playback, tick);
  };
  for (Tick n = 0; n < 250; ++n) show.change(cut, 2 + 25 * n);

  solved.clear();
  show.change(paused_now);
  CHECK(solved == std::vector<Tick>{2});
  show.show().do_chores();
  CHECK(solved == std::vector<Tick>{2, 27, 52});
}

TEST_CASE("a scheduled change for another character is not solved again") {
  SteppedShow show({60, 2});
  int solved = 0;
  show.change([&](const Playback& playback, FineTick tick) { return ++solved, cut_to_second(playback, tick); }, 2);
  show.make([](Draft& draft) { draft.change_playback(2, paused_now); });
  show.play(5);
  CHECK(solved == 1);
}

TEST_CASE("a change that leaves a distant one impossible says so at once") {
  SteppedShow show({60, 2});
  const Receipt distant =
      show.make([](Draft& draft) { draft.change_playback(draft.cast().require("2").id, paused_now); }, 100'000);
  CHECK(show.change(paused_now).dropped.empty());
  const Receipt removal = show.make([](Draft& draft) { draft.remove(2); });
  REQUIRE(removal.dropped.size() == 1);
  CHECK(removal.dropped[0].id == distant.scheduled);
  CHECK(show.show().editor.plan()->schedule.empty());
}

TEST_CASE("a character that is scheduled far ahead can be subscribed to, and comes on its tick") {
  SteppedShow show({10});
  show.make([](Draft& draft) { draft.create({.name = "late", .playlist = {{{.clip = "01_01"}}}}); }, 50);
  const Subscription wanted{.characters = {"late"}};
  show.show().broadcaster.subscriptions()->check(std::nullopt, wanted);
  Receiver& receiver = show.subscribe(wanted);
  show.play(52);
  CHECK(ticks_in(receiver.read()) == std::vector<std::uint64_t>{50, 51});
}

TEST_CASE("changes land while a subscriber joins a crowd, and it then gets the whole crowd at once") {
  SteppedShow show({60, 200});
  Broadcaster& broadcaster = show.show().broadcaster;
  Receiver& early = show.subscribe({.characters = {"1"}});
  const auto joiner = connect_subscriber(broadcaster, {.options = {.format = Format::World, .joints = {"Hips"}}}, true);
  REQUIRE(broadcaster.route_changes());

  show.change(paused_now);
  show.make([](Draft& draft) { draft.remove(7); });
  show.tick();
  const std::vector<Message> paused = early.read();
  CHECK(frames_in(paused).at(0)->state() == wire::PlayState::Paused);
  CHECK(udp_frames(show) == 0);

  show.show().do_chores();
  show.tick();
  CHECK(udp_frames(show) == 199);
}

TEST_CASE("a change that is given up changes nothing") {
  SteppedShow show({});
  std::stop_source stop;
  const auto edit = [&](Draft& draft) {
    draft.change_playback(1, paused_now);
    stop.request_stop();
    draft.set_playlist(1, {{{.clip = "01_01"}}});
  };
  const auto before = show.show().editor.plan();
  CHECK_THROWS_AS(
      show.show().editor.make({.edit = [&](StageDraft& stage) { stage.edit(edit); }, .stop = stop.get_token()}),
      Cancelled);
  CHECK(show.show().editor.plan() == before);
}

}  // namespace
}  // namespace mocapd::testing
