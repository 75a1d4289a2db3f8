// A whole show that chases a made-up source on a fake clock. It is judged by the frames on the wire.

#include <random>

#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/near.hpp"
#include "tests/support/stepped_show.hpp"

namespace mocapd::testing {
namespace {

struct Outcome {
  double worst_frames = 0;  ///< Of error, from half a second in.
  int jumps = 0;            ///< The same.
  double last_time = 0;
  bool is_paused = false;
};

class ChasedShow {
 public:
  explicit ChasedShow(const TimecodeFormat& format, unsigned seed = 1, Seconds offset = 0_s, CueSheet cues = {})
      : format_(format),
        offset_(offset),
        show_(
            {.keeps_state = true,
             .show = ShowConfig{false, TimecodeConfig{format, TimecodeConfig::Source::ArtNet, offset}, std::move(cues)},
             .run_cue = [](Draft&, const CueSettings&) {}}),
        receiver_(show_.subscribe({.options = {Format::Local}})),
        random_(seed) {}

  // How the source behaves.
  double speed = 1;
  Seconds jitter{};  ///< Each label is up to this early or late.
  int frames_a_label = 1;
  bool is_silent = false;

  /// The source's time is now this.
  void locate(Seconds time) {
    next_frame_ = static_cast<int>(std::lround(time / format_.frame()));
    next_begins_ = show_.clock.now();
  }

  void send(Seconds time, Seconds age = 0_s, bool is_locate = false) {
    show_.show().timecode->hear({format_.label_at(time), format_.labels_a_second(), age, is_locate});
  }

  /// `each_tick` may send more.
  Outcome play(Seconds length, const std::function<void()>& each_tick = {}) {
    Outcome outcome;
    const Seconds start = show_.clock.now();
    while (show_.clock.now() - start < length) {
      send_due_labels();
      if (each_tick) each_tick();
      show_.play(1);
      for (const Message& message : receiver_.read()) {
        const wire::Frame* frame = contents(message).body_as_Frame();
        if (frame != nullptr) note(*frame, Seconds(show_.clock.now()) - start >= 0.5_s, outcome);
      }
    }
    return outcome;
  }

  TimecodeStatus status() { return show_.show().timecode->status(); }
  SteppedShow& show() { return show_; }

 private:
  void send_due_labels() {
    const Seconds now = show_.clock.now();
    for (; next_begins_ <= now; next_begins_ += format_.frame() / speed, ++next_frame_) {
      if (is_silent || next_frame_ % frames_a_label != 0) continue;
      // The age takes out the wait for this tick, and leaves the jitter.
      send(format_.frame() * next_frame_,
           now - next_begins_ - jitter * std::uniform_real_distribution(-1.0, 1.0)(random_));
    }
  }

  void note(const wire::Frame& frame, bool counts, Outcome& outcome) const {
    outcome.last_time = frame.show_time().value();
    outcome.is_paused = frame.state() == wire::PlayState::Paused;
    if (!counts) return;
    const Seconds sent = std::chrono::nanoseconds(frame.time_ns());
    const Seconds truth = format_.frame() * next_frame_ + speed * (sent - next_begins_) + offset_;
    outcome.worst_frames =
        worse(outcome.worst_frames, std::abs((Seconds(outcome.last_time) - truth) / format_.frame()));
    outcome.jumps += frame.jump() ? 1 : 0;
  }

  TimecodeFormat format_;
  Seconds offset_;
  SteppedShow show_;
  Receiver& receiver_;
  std::mt19937 random_;
  int next_frame_ = 0;
  Seconds next_begins_{};
};

void check_is_locked(const Outcome& outcome) {
  CHECK(outcome.worst_frames < 0.5);
  CHECK(outcome.jumps == 0);
  CHECK_FALSE(outcome.is_paused);
}

TEST_CASE("it locks within 0.5 s, and slews to stay within half a frame, under 10 ms of jitter and 0.1% of drift") {
  const TimecodeLabel before_midnight{23, 59, 50, 0};
  const std::array<TimecodeFormat, 6> formats = {
      {{23.976}, {24}, {25, before_midnight}, {29.97}, {29.97, before_midnight, true}, {30}}};
  unsigned seed = 0;
  for (const TimecodeFormat& format : formats) {
    for (const int frames_a_label : {1, 2}) {  // MIDI gives every other label.
      CAPTURE(format.rate, format.is_drop_frame, frames_a_label);
      ChasedShow show(format, ++seed);
      show.jitter = 0.01_s;
      show.speed = seed % 4 < 2 ? 1.001 : 0.999;
      show.frames_a_label = frames_a_label;
      show.locate(5_s);
      check_is_locked(show.play(seed == 12 ? 60_s : 12_s));
      CHECK(show.status().lock == TimecodeLock::Locked);
    }
  }
}

TEST_CASE("it settles on a source that runs 8% fast or slow") {
  for (const double speed : {0.92, 1.08}) {
    ChasedShow show({30});
    show.jitter = 0.01_s;
    show.speed = speed;
    show.play(3_s);
    check_is_locked(show.play(4_s));
  }
}

TEST_CASE("an offset puts the show ahead of the timecode") {
  ChasedShow show({25}, 1, 0.3_s);
  check_is_locked(show.play(2_s));
}

TEST_CASE("it follows a real jump with one flagged frame, and ignores one bad label") {
  ChasedShow show({30});
  show.jitter = 0.01_s;
  show.play(2_s);
  int ticks = 0;
  check_is_locked(show.play(3_s, [&] {
    if (++ticks % 40 == 0) show.send(ticks % 80 == 0 ? 4000_s : 0_s);
  }));
  for (const Seconds time : {100_s, 7_s}) {
    const std::uint32_t jumps = show.show().show().editor.plan()->present.show->clock.jumps;
    show.locate(time);
    check_is_locked(show.play(2_s));
    CHECK(show.show().show().editor.plan()->present.show->clock.jumps == jumps + 1);
  }
}

TEST_CASE("it runs on through a gap, stops after a longer one, and follows the restart") {
  ChasedShow show({25});
  show.jitter = 0.01_s;
  CHECK(show.status().lock == TimecodeLock::Waiting);
  show.play(3_s);
  show.is_silent = true;
  check_is_locked(show.play(0.8_s));
  CHECK(show.status().lock == TimecodeLock::Freewheeling);
  show.is_silent = false;
  const std::uint32_t seeks = show.show().show().editor.plan()->present.show->seeks;
  check_is_locked(show.play(1.2_s));
  CHECK(show.show().show().editor.plan()->present.show->seeks == seeks);

  show.is_silent = true;
  const Outcome stopped = show.play(3_s);
  CHECK(stopped.is_paused);
  CHECK(std::abs(stopped.last_time - 6) < 0.1);  // It was at 5 s, and ran on for 1 s.
  CHECK(show.status().lock == TimecodeLock::Stopped);

  show.is_silent = false;
  show.locate(5_s);
  check_is_locked(show.play(1_s));
}

TEST_CASE("a source that repeats a label, or locates and falls silent, holds the show there") {
  ChasedShow show({25});
  show.play(2_s);
  show.is_silent = true;
  Outcome outcome = show.play(1_s, [&] { show.send(2_s); });
  CHECK((outcome.is_paused && outcome.last_time == 2));

  show.send(40_s, 0_s, true);
  outcome = show.play(0.5_s);
  CHECK((outcome.is_paused && outcome.last_time == 40));

  // Meanwhile it can be moved by hand.
  show.show().show().editor.make({[](StageDraft& draft) { draft.show().seek(9_s); }});
  CHECK(show.play(0.5_s).last_time == 9);
}

/// Notes the cues that are announced.
struct Announcements : EventListener {
  void on_event(const Event& event) override {
    if (const auto* fired = std::get_if<event::CueFired>(&event.what)) cues += fired->cue + " ";
  }
  std::string cues;
};

TEST_CASE("a start, a gap, a pause and a restart take no cue that waits, undo none, and announce those with times") {
  const auto no_calls = std::make_shared<const Json>(Json::array());
  ChasedShow show({25}, 1, 0_s,
                  {{"top", 0_s, 5_s, no_calls},
                   {"in the gap", 4.5_s, 5_s, no_calls},
                   {"first", std::nullopt, 0.1_s, no_calls},
                   {"second", std::nullopt, 1.45_s, no_calls},
                   {"third", std::nullopt, 50_s, no_calls}});
  const auto announced = std::make_shared<Announcements>();
  show.show().show().events.listen(announced);
  const auto next = [&] { return show.show().show().editor.plan()->present.show->cues->next_waiting().value_or(9); };
  const auto go = [&] { show.show().show().editor.make({[](StageDraft& draft) { draft.show().go(); }}); };

  show.play(2_s);
  show.is_silent = true;
  show.play(3_s);
  show.is_silent = false;
  check_is_locked(show.play(1_s));
  CHECK(announced->cues == "top in the gap ");
  CHECK(next() == 2);

  show.is_silent = true;
  show.play(1_s, [&] { show.send(6_s); });
  show.is_silent = false;
  show.locate(6.04_s);
  check_is_locked(show.play(1_s));
  CHECK(next() == 2);

  show.is_silent = true;
  show.play(2_s);
  go();  // At 8 s, which the source never reached.
  show.is_silent = false;
  show.locate(7.04_s);
  check_is_locked(show.play(1_s));
  CHECK(next() == 3);

  show.play(2_s);
  show.locate(20_s);  // The second is overdue already, so this does not jump over it.
  show.play(1_s);
  CHECK(next() == 3);
  show.locate(70_s);
  show.play(1_s);
  CHECK(next() == 9);
}

TEST_CASE("while timecode runs the clock cannot be moved by hand, until it is told not to chase") {
  ChasedShow show({25});
  show.play(1_s);
  StageEditor& editor = show.show().show().editor;
  const Change pause{[](StageDraft& draft) { draft.show().pause(); }};
  CHECK_THROWS_AS(editor.make(pause), InputError);
  editor.make({[](StageDraft& draft) { draft.show().set_following(false); }});
  editor.make(pause);
  CHECK(show.play(1_s).is_paused);
  editor.make({[](StageDraft& draft) { draft.show().set_following(true); }});
  check_is_locked(show.play(1_s));
}

TEST_CASE("slewing writes nothing to the journal") {
  ChasedShow show({25});
  show.jitter = 0.01_s;
  show.play(1_s);
  const auto bytes = [&] {
    std::uintmax_t total = 0;
    for (const auto& entry : std::filesystem::directory_iterator(show.show().state_dir())) total += entry.file_size();
    return total;
  };
  const std::uintmax_t before = bytes();
  show.play(5_s);
  CHECK(bytes() == before);
}

TEST_CASE("a source at another rate is not followed, and is named as the problem") {
  ChasedShow show({25});
  show.is_silent = true;
  int frame = 0;
  const Outcome outcome = show.play(0.4_s, [&] { show.show().show().timecode->hear({{0, 0, 1, ++frame / 2}, 30}); });
  CHECK(outcome.is_paused);
  CHECK(show.status().problem == "it has 30 frames a second, and show.timecode.rate is 25");
}

}  // namespace
}  // namespace mocapd::testing
