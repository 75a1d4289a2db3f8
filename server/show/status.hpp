#pragma once

// The state of a show, for both queries and events.

#include <optional>
#include <string>
#include <vector>

#include "stage/cast.hpp"
#include "stage/stage_state.hpp"
#include "stream/subscriptions.hpp"

namespace mocapd {

/// A character on one tick. One that has no rig yet counts as finished.
struct CharacterStatus {
  std::string name;
  CharacterId id = 0;
  std::uint64_t revision = 0;  ///< Of its playlist.
  std::optional<std::string> rig;

  PlayState state = PlayState::Finished;
  Seconds playhead{};
  std::uint64_t pass = 0;
  Seconds duration{};  ///< Of a pass.
  double speed = 1;
  std::optional<ItemId> item;
  std::string label;
  bool waiting = false;
  HeldPose pose = HeldPose::None;
  std::optional<InterludePoint> cut_in;
  std::vector<std::shared_ptr<const LayerSettings>> layers;  ///< Not those that are going, as for the aims.
  std::vector<AimSettings> aims;

  std::optional<Place> place;   ///< Where it starts.
  std::optional<Place> stands;  ///< Where it is now.
  std::string gait;
  std::optional<Steering::Kind> steering;
  std::shared_ptr<const Wander> wander;
};

struct SubscriberStatus {
  SubscriberId id = 0;
  Transport transport = Transport::Tcp;
  std::string address;
  std::shared_ptr<const Subscription> subscription;
  std::uint64_t frames = 0;
  std::uint64_t dropped_frames = 0;
  std::optional<Vicinity> vicinity;
};

CharacterStatus status_of(const Character& character, const ProgramTime& time);
std::vector<CharacterStatus> status_of(const ShownCast& shown);

/// Of those members that are subscribers, and not outputs.
std::vector<SubscriberStatus> status_of(const std::map<SubscriberId, Subscriptions::Member>& members);

}  // namespace mocapd
