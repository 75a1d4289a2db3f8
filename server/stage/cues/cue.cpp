#include "stage/cues/cue.hpp"

namespace mocapd {

Cue::Cue(CueSettings settings, const CompileContext& context) : settings_(std::move(settings)) {
  if (!settings_.at) return;
  time_ = context.rate.ticks_in(under_path("at", [&] { return show_time_of(*settings_.at, context.timecode); }));
}

Cue::Outcome Cue::run(CompileContext& context, const Library& library, Cast cast, FineTick time,
                      DraftOptions options) const {
  assert(context.run_cue != nullptr);
  const std::scoped_lock lock(mutex_);
  Draft draft(context, library, std::move(cast), time, ids_, std::move(options));
  context.run_cue(draft, settings_);
  return {draft.cast(), draft.take_cache()};
}

}  // namespace mocapd
