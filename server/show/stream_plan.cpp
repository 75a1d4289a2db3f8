#include "show/stream_plan.hpp"

#include <unordered_map>

namespace mocapd {

namespace {

/// The first `solved` of the casts have the bodies that will be shown. The rest only tell who else is to come.
Roster roster_from(std::span<const Cast> casts, std::size_t solved) {
  Roster roster;
  std::unordered_map<CharacterId, std::size_t> indices;
  const auto note = [&](const Character& character, bool is_solved) {
    const auto [index, is_new] = indices.try_emplace(character.id, roster.size());
    if (is_new) roster.push_back({character.id, character.name});

    std::shared_ptr<const Body>& body = roster[index->second].body;
    if (!character.body || (body && !is_solved)) return;
    // Channels are only ever gained, unless a show is sought, so the last body usually has those of all the rest.
    body = body && body->rig == character.body->rig ? with_channels_of(character.body, body) : character.body;
  };

  for (const CharacterId id : casts.front().ids()) note(casts.front()[id], true);
  for (std::size_t n = 1; n < casts.size(); ++n) {
    for (const CharacterId id : casts[n].differences(casts[n - 1])) {
      if (const Cast::Pointer character = casts[n].find(id)) note(*character, n < solved);
    }
  }
  return roster;
}

}  // namespace

TickPlan tick_plan_of(const Plan& plan) {
  TickPlan tick_plan;
  tick_plan.steps.clear();
  for (const auto& [from, cast, clock] : plan.solved_casts()) tick_plan.steps.push_back({from, cast.programs(), clock});
  return tick_plan;
}

const std::shared_ptr<const Roster>& RosterCache::roster_of(const Plan& plan) {
  std::vector<Cast> casts;
  const auto add = [&](const Cast& cast) {
    if (casts.empty() || cast.membership() != casts.back().membership()) casts.push_back(cast);
  };
  for (const TimedCast& timed : plan.solved_casts()) add(timed.cast);
  const std::size_t solved = casts.size();
  for (const auto& change : std::span(plan.schedule).subspan(plan.solved)) {
    if (!change->outline.show) add(change->outline.cast);  // A show's is how it opens, which may be long past.
  }
  if (std::ranges::equal(casts, memberships_, {}, &Cast::membership)) return roster_;

  memberships_.clear();
  for (const Cast& cast : casts) memberships_.push_back(cast.membership());
  if (Roster roster = roster_from(casts, solved); roster != *roster_) {
    roster_ = std::make_shared<const Roster>(std::move(roster));
  }
  return roster_;
}

}  // namespace mocapd
