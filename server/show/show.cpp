#include "show/show.hpp"

namespace mocapd {

namespace {

constexpr std::chrono::milliseconds kFollowerRest(10);
constexpr std::chrono::milliseconds kSolverRest(10);
constexpr std::chrono::milliseconds kTimecodeRest(20);
constexpr std::chrono::milliseconds kPerformerRest(10);
constexpr std::chrono::milliseconds kScriptRest(50);
constexpr std::chrono::milliseconds kSteeringRest(8);
constexpr std::chrono::milliseconds kRestWithNoSteering(50);

SavedClock clock_to_save(const StreamContext& context) {
  return {std::chrono::floor<std::chrono::microseconds>(context.epoch), context.rate.hertz()};
}

}  // namespace

Show::Show(Stage stage, StateStore::Start start, Clock* clock)
    : stage_(std::move(stage)),
      broadcaster(stage_.config(), clock),
      store_(stage_, clock_to_save(broadcaster.context()), start),
      editor(stage_, store_, broadcaster, events),
      recorder(stage_.rate(), events, workers),
      follower(editor, broadcaster, events, recorder),
      library_watcher(editor, events, stopping()),
      keeper_(editor, store_, broadcaster.clock()) {
  stage_.release();
  if (const TimecodeConfig* source = config().timecode_source()) timecode.emplace(*source, editor, broadcaster);
  if (config().recordings_dir) recorder.recover(*config().recordings_dir);
}

void Show::start() {
  if (store_.keeps_state()) keeper_.save();
  broadcaster.start();

  const auto repeat = [this](const char* name, int niceness, std::function<std::chrono::nanoseconds()> chore) {
    chores_.push_back(std::make_unique<Repeater>(name, niceness, std::move(chore)));
  };
  repeat("mocapd-follower", 0, [this] {
    follow_ticks();
    return kFollowerRest;
  });
  repeat("mocapd-schedule", 0, [this] { return editor.solve_schedule() ? std::chrono::milliseconds(0) : kSolverRest; });
  repeat("mocapd-cues", 10,
         [this] { return script_solver_.solve_one(stopping()) ? std::chrono::milliseconds(0) : kScriptRest; });
  if (timecode) {
    repeat("mocapd-timecode", 0, [this] {
      timecode->steer(stopping());
      return kTimecodeRest;
    });
  }
  if (!performers.inputs.empty()) {
    repeat("mocapd-presence", 0, [this] {
      performers.look(stopping());
      return kPerformerRest;
    });
  }
  repeat("mocapd-steering", 2, [this] { return steering.look(stopping()) ? kSteeringRest : kRestWithNoSteering; });
  library_watcher.examine_library();
  repeat("mocapd-library", 10, [this] { return library_watcher.look(); });
  if (store_.keeps_state()) repeat("mocapd-state", 5, [this] { return keeper_.save(); });
}

void Show::do_chores() {
  if (timecode) timecode->steer(stopping());
  performers.look(stopping());
  steering.look(stopping());
  while (broadcaster.route_changes() || editor.solve_schedule()) {
  }
  follow_ticks();
  if (store_.keeps_state()) keeper_.save();
}

void Show::stop() {
  const bool has_run = broadcaster.is_ticking();
  stopping_.request_stop();
  broadcaster.stop();
  chores_.clear();
  if (has_run) follow_ticks();
  recorder.finish_all();
  workers.finish();
  if (has_run) keeper_.close();
}

}  // namespace mocapd
