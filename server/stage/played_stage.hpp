#pragma once

#include <map>
#include <set>

#include "stage/cues/cue_chain.hpp"
#include "stage/wandering.hpp"

namespace mocapd {

/// A stage played through with no clock and no signals, as a render needs. Where the cues alone do not say what
/// happens, because there are wanderers, it does what a running show would.
struct PlayedStage {
  struct Step {
    FineTick from;
    Cast cast;
  };

  /// All that followed from one steering.
  struct Errands {
    std::shared_ptr<const Gait> gait;
    std::shared_ptr<const Wander> wander;  ///< The errands point to its idles.
    std::shared_ptr<const Walk> first;
    std::vector<Errand> errands;
  };

  std::vector<Step> steps;                    ///< In order. The first is from time 0.
  std::map<std::uint64_t, Errands> wandered;  ///< By the steering's id.
};

/// `script` is null for a stage that has no show, and otherwise starts with `cast`. Throws Cancelled.
std::shared_ptr<const PlayedStage> play_stage(const Cast& cast, const CueChain* script, TickRate rate, Seconds length,
                                              const std::stop_token& stop = {});

/// Those to whom more has happened by `time` than the cues account for, as it has to any that has wandered. Only
/// playing tells where they are. Throws Cancelled.
std::set<CharacterId> unscripted_by(const CueChain& script, FineTick time, const std::stop_token& stop);

/// What a running show needs, to go on with its crowd from a time that it has jumped to.
struct CrowdAtSeek {
  Wandering wandering;
  Beat beat = 0;  ///< The next.
  std::map<CharacterId, WalkPair> walks;
};

/// The cast that playing a script to `time` leaves, and its crowd. So that a seek stays quick, a crowd is played from
/// the start only for as long as kMostSoughtWandering allows, and otherwise for so long before `time`. Throws
/// Cancelled.
std::pair<Cast, std::shared_ptr<const CrowdAtSeek>> play_until(const CueChain& script, TickRate rate, FineTick time,
                                                               const std::stop_token& stop);

/// For all the wanderers together.
inline constexpr Seconds kMostSoughtWandering = 36'000_s;

}  // namespace mocapd
