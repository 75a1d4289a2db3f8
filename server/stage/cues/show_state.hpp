#pragma once

#include "stage/cues/cue_chain.hpp"
#include "stage/cues/cue_list.hpp"

namespace mocapd {

struct CrowdAtSeek;
class LastSeek;

/// A character as a direct change left it, which the opening and the cues do not account for.
struct Improvisation {
  FineTick time;  ///< Of the change.
  std::string name;
  Cast::Pointer character;  ///< Null if it was removed.
};

/// A show from one tick on: its clock, its cues, and what they make of the characters. All of its casts run on show
/// time. It is a value, and is cheap to copy.
struct ShowState {
  /// With every cue that stands played from the opening.
  ShowState(CompileContext& context, std::shared_ptr<const Library> library, const Cast& opening, CueList cue_list,
            const ShowClock& its_clock);

  ShowClock clock;
  bool follows_timecode = true;
  std::shared_ptr<const CueList> cues;

  /// From the opening, through every cue at its expected time. A seek goes by this.
  std::shared_ptr<const CueChain> script;
  /// From the cast that the latest change left, through the cues that will land by themselves. This is what plays.
  std::shared_ptr<const CueChain> remaining;
  FineTick changed_at;  ///< The time of that change.

  /// Since the last seek. It is kept only to be saved.
  PersistentMap<CharacterId, std::shared_ptr<const Improvisation>> improvised;
  std::uint32_t seeks = 0;
  std::shared_ptr<const CrowdAtSeek> crowd;  ///< As the last of those left it, if there are wanderers.
  std::shared_ptr<LastSeek> last_seek;       ///< Every version of the show has the same one.
  std::uint32_t gos = 0;                     ///< See Firing::go.

  /// Has the show play on from a cast that has every cue up to `time`.
  void go_on_from(const Cast& cast, FineTick time);

  /// Why a cue cannot be made, as far as that is known without solving any.
  std::optional<std::string> known_error_of(const Cue& cue) const;

  /// Whether the two differ at most in how timecode has slewed the clock.
  bool is_same_but_for_slewing(const ShowState& other) const;
};

}  // namespace mocapd
