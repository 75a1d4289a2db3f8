#pragma once

#include "stage/stage_state.hpp"
#include "stream/broadcaster.hpp"

namespace mocapd {

/// Finds which characters are in each subscriber's vicinity. It does nothing while no subscriber has one. The tick
/// follower owns it, since only that may read the tapes, and the tick thread then pays only for those who are near.
class VicinityWatch {
 public:
  static constexpr Seconds kPeriod = 0.1_s;

  /// A character leaves only at this share of the radius beyond it, so that one on the edge does not come and go.
  static constexpr double kLeeway = 0.05;
  static constexpr double kLeastLeeway = 0.25;  ///< Metres.

  /// One that is further than this many metres from every vicinity is looked for less often, as it takes a sprinter
  /// that long to get there.
  static constexpr double kFar = 10;
  static constexpr Tick kPeriodsForFar = 10;

  explicit VicinityWatch(Broadcaster& broadcaster) : broadcaster_(broadcaster) {}

  /// For the latest tick that has been sent.
  void look(const ShownCast& shown, Tick tick, const std::optional<TapePosition>& tapes);

 private:
  struct Sighting {
    CharacterId character = 0;
    std::optional<GroundPoint> position;  ///< None until it has a rig.
    bool is_due = true;                   ///< It is to be looked for next time.
  };

  void follow(const ShownCast& shown);
  void find_positions(const Surroundings& surroundings);
  /// `before` is who was there last time.
  std::vector<CharacterId> characters_in(const Vicinity& vicinity, const ViewOptions& options, const Nearby& before);

  Broadcaster& broadcaster_;
  std::optional<Tick> last_tick_;
  Tick rounds_ = 0;
  Cast cast_;
  std::uint32_t clock_jumps_ = 0;
  std::vector<Sighting> sightings_;  ///< In the order of their ids.
  EvaluationScratch scratch_;
};

}  // namespace mocapd
