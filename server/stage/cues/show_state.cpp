#include "stage/cues/show_state.hpp"

#include <algorithm>

#include "stage/cues/last_seek.hpp"

namespace mocapd {

ShowState::ShowState(CompileContext& context, std::shared_ptr<const Library> library, const Cast& opening,
                     CueList cue_list, const ShowClock& its_clock)
    : clock(its_clock),
      cues(std::make_shared<const CueList>(std::move(cue_list))),
      script(std::make_shared<const CueChain>(context, std::move(library), opening, cues->script())),
      remaining(std::make_shared<const CueChain>(*script, opening, cues->standing())),
      last_seek(std::make_shared<LastSeek>()) {
  for (const CueList::Entry& entry : cues->entries()) gos = std::max(gos, entry.firing ? entry.firing->go : 0);
}

void ShowState::go_on_from(const Cast& cast, FineTick time) {
  remaining = std::make_shared<const CueChain>(*remaining, cast, cues->standing(time));
  changed_at = time;
}

std::optional<std::string> ShowState::known_error_of(const Cue& cue) const {
  for (const CueChain* chain : {remaining.get(), script.get()}) {
    for (std::size_t index = 0, solved = chain->solved(); index < solved; ++index) {
      if (chain->cues()[index].cue.get() != &cue) continue;
      const std::optional<InputError>& error = chain->error_of(index);
      return error ? std::optional<std::string>(error->what()) : std::nullopt;
    }
  }
  return std::nullopt;
}

bool ShowState::is_same_but_for_slewing(const ShowState& other) const {
  const bool has_same_clock =
      clock == other.clock || (clock.is_chasing && other.clock.is_chasing && clock.jumps == other.clock.jumps);
  return has_same_clock && follows_timecode == other.follows_timecode && cues == other.cues && script == other.script &&
         remaining == other.remaining;
}

}  // namespace mocapd
