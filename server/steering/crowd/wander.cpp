#include "steering/crowd/wander.hpp"

#include <fmt/format.h>

#include "steering/walk/walk_maker.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::mt19937_64 engine_for(std::uint64_t seed, std::string_view name) {
  std::vector<std::uint32_t> words = {static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32U)};
  for (const char letter : name) words.push_back(static_cast<unsigned char>(letter));
  std::seed_seq sequence(words.begin(), words.end());
  return std::mt19937_64(sequence);
}

}  // namespace

Dice::Dice(std::uint64_t seed, std::string_view name) : engine_(engine_for(seed, name)) {}

Route Errand::route(const Gait& gait) const {
  if (idle) return route_of(*idle, from);
  return mark.to ? route_to(gait, from, mark) : route_to_rest(from);
}

Walk Errand::walk(const Gait& gait, const Walk& before) const {
  WalkStart first = before.start_at(gait.rig(), start);
  first.waypoint = from;  // It differs only by rounding, which could still lead to another route.
  Walk made = make_walk(gait, first, route(gait));
  made.start = start;
  return made;
}

Placement find_room(const WanderSettings& settings, std::string_view name, std::span<const GroundPoint> taken) {
  constexpr int kMostTries = 2000;
  constexpr double kMargin = 1.5 * kWidestSwayOfWalks;  // The rig is not known yet, so it allows for a tall one.
  Dice dice(~settings.seed, name);
  GroundPoint best(0);
  double most_room = -1;
  for (int tries = 0; tries < kMostTries && most_room < settings.avoid + 2 * kMargin; ++tries) {
    const GroundPoint point = dice.point_in(settings.area.grown_by(-kMargin));
    double room = std::numeric_limits<double>::infinity();
    for (auto other = taken.begin(); other != taken.end() && room > most_room; ++other) {
      room = std::min(room, glm::distance(point, *other));
    }
    if (room > most_room) std::tie(best, most_room) = std::pair(point, room);
  }
  if (most_room < settings.avoid) {
    throw InputError(Fault::OutOfRange,
                     fmt::format("has no room for {} at {} m from the others; widen it, or lower the count or avoid",
                                 in_quotes(name), settings.avoid),
                     "area");
  }
  return Placement::taking(GroundPoint(0), best, dice.between(-kPi, kPi));
}

}  // namespace mocapd
