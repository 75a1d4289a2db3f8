#include "tests/support/stepped_show.hpp"

#include <nlohmann/json.hpp>

#include "support/log.hpp"
#include "tests/support/clips.hpp"

namespace mocapd::testing {

namespace {

std::shared_ptr<const Library> real_library() {
  static const auto library = std::make_shared<const Library>(
      LibraryConfig{.files = {{"01_01.bvh", real_clip_path("01_01")}, {"01_03.bvh", real_clip_path("01_03")}},
                    .gaits = {{"walker", {{{"01_03", kRealWalk.first, kRealWalk.second}}}}}});
  return library;
}

}  // namespace

SteppedShow::SteppedShow(const Options& options)
    : config_{.tick_rate = options.hertz, .show = options.show, .inputs = options.inputs}, run_cue_(options.run_cue) {
  log::set_level(log::Level::Off);
  const Playlist playlist{{{.clip = "01_01", .label = "first", .in = 1_s, .out = 2.2_s},
                           {.clip = "01_01", .label = "second", .in = 8_s, .out = 9.2_s},
                           {.clip = "01_01", .in = 4_s, .out = 5_s, .blend = {Blend::Kind::Crossfade}}},
                          true};
  for (std::size_t n = 1; n <= options.characters; ++n) {
    config_.characters.push_back({{.name = std::to_string(n), .playlist = playlist}});
  }
  config_.stream.threads = options.threads;
  if (options.keeps_state) config_.state_dir = state_dir();
  config_.recordings_dir = folder_.path();
  restart();
}

void SteppedShow::restart(const std::function<void()>& meanwhile, StateStore::Start start) {
  show_.reset();  // One that was never started does not save as it ends.
  if (meanwhile) meanwhile();
  clock = FakeClock();
  show_.emplace(Stage(config_, real_library(), {run_cue_}), start, &clock);
  show_->editor.resume_schedule([](const std::shared_ptr<const Json>&) {
    return [](StageDraft& stage) { stage.edit([](Draft& draft) { draft.change_playback(1, paused_now); }); };
  });
  show_->do_chores();
}

Receiver& SteppedShow::subscribe(const Subscription& subscription, bool over_udp) {
  receivers_.push_back(connect_subscriber(show_->broadcaster, subscription, over_udp));
  while (show_->broadcaster.route_changes()) {
  }
  return *receivers_.back();
}

Receipt SteppedShow::make(const CastEdit& cast_edit, std::optional<Tick> at_tick) {
  const Edit edit = [cast_edit](StageDraft& draft) { draft.edit(cast_edit); };
  Change change{edit};
  if (at_tick) change.timing = {*at_tick, std::make_shared<const Json>(Json{{"method", "transport.pause"}}), edit};
  return show_->editor.make(change);
}

Receipt SteppedShow::change(const Draft::PlaybackChange& change, std::optional<Tick> at_tick) {
  return make([change](Draft& draft) { draft.change_playback(1, change); }, at_tick);
}

void SteppedShow::tick() {
  for (const Tick before = stats().last_sent; stats().last_sent == before;) show_->broadcaster.step_tick();
}

void SteppedShow::play(Tick ticks) {
  for (; ticks > 0; --ticks) {
    tick();
    show_->do_chores();
  }
}

Playback paused_now(const Playback& playback, FineTick tick) { return playback.paused(tick); }
Playback cut_to_second(const Playback& playback, FineTick tick) { return playback.cut_to(tick, 1, {}); }

}  // namespace mocapd::testing
