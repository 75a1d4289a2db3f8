#include "stage/replayed_walks.hpp"

#include "steering/walk/walk_maker.hpp"

namespace mocapd {

const std::shared_ptr<const Walk>& ReplayedWalks::shared_walk_at(const Steering& steering, Seconds seconds) {
  const auto found = played_->wandered.find(steering.id);
  if (found == played_->wandered.end()) return steering.walk;
  const auto& [gait, wander, first, errands] = found->second;
  Position& position = positions_[steering.id];
  const auto begun =
      static_cast<std::size_t>(std::ranges::upper_bound(errands, seconds, {}, &Errand::start) - errands.begin());
  if (!position.walk || begun < position.errands) position = {first};
  if (begun - position.errands > most_at_once_) {
    const Waypoint& from = errands[begun - most_at_once_].from;
    const Waypoint still{.position = from.position, .yaw = from.yaw};
    position = {std::make_shared<const Walk>(make_walk(*gait, {still}, route_to_rest(still))), begun - most_at_once_};
  }
  for (; position.errands < begun; ++position.errands) {
    position.walk = std::make_shared<const Walk>(errands[position.errands].walk(*gait, *position.walk));
  }
  return position.walk;
}

}  // namespace mocapd
