#include "stage/facing.hpp"

#include "program/layers/takeovers.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

Place place_at(const Character& character, FineTick time) {
  Character latest = character;
  latest.follow_live_walk(time);
  const Placement stance = stance_beneath(*latest.program, latest.layers().size(), time);
  return {stance.shift().x, stance.shift().y, to_degrees(stance.yaw())};
}

void find_faced(Mark& mark, const Cast& cast, const std::string& walker, FineTick time) {
  if (mark.character == walker)
    throw InputError(Fault::InvalidValue, in_quotes(walker) + " cannot face itself", "face");
  if (mark.faced && cast.named(mark.character) == nullptr) return;
  const Character& other = *under_path("face", [&] { return &cast.require(mark.character); });
  const Place place = other.program ? place_at(other, time) : other.place.value_or(Place());
  mark.faced = {place.x, place.z};
}

FineTick end_of_item(const Timeline& timeline, std::size_t item, FineTick start, TickRate rate) {
  return start.later_by(rate.ticks_in(timeline.items()[item].start + timeline.items()[item].duration));
}

}  // namespace mocapd
