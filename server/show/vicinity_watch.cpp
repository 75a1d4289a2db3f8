#include "show/vicinity_watch.hpp"

#include <algorithm>

#include "wire/projection.hpp"

namespace mocapd {

void VicinityWatch::look(const ShownCast& shown, Tick tick, const std::optional<TapePosition>& tapes) {
  if (last_tick_ && broadcaster_.context().rate.seconds_in(tick - *last_tick_) < kPeriod - kBoundarySlack) return;
  const std::map<SubscriberId, Subscriptions::Member> members = broadcaster_.subscriptions()->members_with_vicinity();
  if (members.empty()) {
    if (std::exchange(last_tick_, std::nullopt)) follow({{}, shown.now});
    return;
  }
  last_tick_ = tick;
  follow(shown);
  find_positions({shown.now.time, &cast_.programs(), tapes});

  for (const auto& [id, member] : members) {
    std::vector<CharacterId> found = characters_in(*member.vicinity, member.subscription->options, member.nearby);
    if (member.nearby && found == *member.nearby) continue;
    broadcaster_.subscriptions()->set_nearby(id, std::make_shared<const std::vector<CharacterId>>(std::move(found)));
  }
}

void VicinityWatch::follow(const ShownCast& shown) {
  const Cast before = std::exchange(cast_, shown.cast);
  const bool has_jumped = std::exchange(clock_jumps_, shown.now.jumps) != shown.now.jumps;
  if (has_jumped || cast_.membership() != before.membership()) {
    sightings_.clear();
    for (const CharacterId id : cast_.ids()) sightings_.push_back({id});
    std::ranges::sort(sightings_, {}, &Sighting::character);
    return;
  }
  for (const CharacterId id : cast_.differences(before)) {
    std::ranges::lower_bound(sightings_, id, {}, &Sighting::character)->is_due = true;
  }
}

void VicinityWatch::find_positions(const Surroundings& surroundings) {
  ++rounds_;
  for (Sighting& sighting : sightings_) {
    const bool has_its_turn = (rounds_ + sighting.character) % kPeriodsForFar == 0;
    if (!std::exchange(sighting.is_due, false) && !has_its_turn) continue;
    if (const Program* program = cast_.programs().find(sighting.character)) {
      sighting.position = rough_position(*program, surroundings, scratch_);
    }
  }
}

std::vector<CharacterId> VicinityWatch::characters_in(const Vicinity& vicinity, const ViewOptions& options,
                                                      const Nearby& before) {
  const glm::dvec3 point = vicinity.point * glm::dmat3(matrix_for(options.axes)) * options.metres_per_unit;
  const GroundPoint centre(point.x, point.z);
  const double radius = vicinity.radius * options.metres_per_unit;
  const double outer = radius + std::max(kLeeway * radius, kLeastLeeway);

  std::vector<CharacterId> found;
  for (Sighting& sighting : sightings_) {
    if (!sighting.position) continue;
    const GroundPoint offset = *sighting.position - centre;
    if (glm::dot(offset, offset) > (outer + kFar) * (outer + kFar)) continue;
    const double distance = glm::length(offset);
    sighting.is_due = true;
    const bool stays = distance <= outer && before && includes(before, sighting.character);
    if (distance <= radius || stays) found.push_back(sighting.character);
  }
  return found;
}

}  // namespace mocapd
