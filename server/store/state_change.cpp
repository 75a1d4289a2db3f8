#include "store/state_change.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace mocapd {

namespace {

/// The character, with only the items that differ, and which of the old ones they replace.
OrderedJson change_between(const Character& before, const Character& after, const LiveState& state) {
  std::span<const Item> old_items;
  std::span<const Item> new_items;
  std::size_t same_at_start = 0;
  if (before.playlist != after.playlist) {
    old_items = before.playlist->items;
    new_items = after.playlist->items;
    same_at_start = static_cast<std::size_t>(std::ranges::mismatch(old_items, new_items).in1 - old_items.begin());
    old_items = old_items.subspan(same_at_start);
    new_items = new_items.subspan(same_at_start);
  }
  while (!old_items.empty() && !new_items.empty() && old_items.back() == new_items.back()) {
    old_items = old_items.first(old_items.size() - 1);
    new_items = new_items.first(new_items.size() - 1);
  }
  OrderedJson json = to_json(saved(after, state.tick, state.time(), new_items), state.tick);
  json["replaces"] = {{"first", same_at_start}, {"count", old_items.size()}};
  return json;
}

void note_characters(const LiveState& before, const LiveState& after, std::span<const CharacterId> moved_on,
                     OrderedJson& record) {
  std::set<CharacterId> ids(moved_on.begin(), moved_on.end());
  std::ranges::copy(after.cast.differences(before.cast), std::inserter(ids, ids.end()));

  bool has_created = false;
  for (const CharacterId id : ids) {
    const Cast::Pointer old = before.cast.find(id);
    const Cast::Pointer now = after.cast.find(id);
    if (old && now) record["changed"].push_back(change_between(*old, *now, after));
    if (old && !now) record["removed"].push_back(id);
    has_created = has_created || (now && !old);
  }
  if (!has_created) return;

  // These go in the cast's order, which may not be that of their ids.
  for (const CharacterId id : after.cast.ids()) {
    if (!ids.contains(id) || before.cast.find(id)) continue;
    const Character& character = after.cast[id];
    record["created"].push_back(
        to_json(saved(character, after.tick, after.time(), character.playlist->items), after.tick));
  }
}

void note_schedule(const LiveState& before, const LiveState& after, OrderedJson& record) {
  if (before.schedule == after.schedule) return;
  std::set<std::uint64_t> gone;
  for (const auto& change : before.schedule) gone.insert(change->id);
  for (const auto& change : after.schedule) {
    if (gone.erase(change->id) == 0) record["scheduled"].push_back(to_json(*change));
  }
  if (!gone.empty()) record["unscheduled"] = gone;
}

/// One entry of a record's `changed`.
struct CharacterChange {
  SavedCharacter character;
  std::ptrdiff_t first = 0;
  std::ptrdiff_t count = 0;

  void apply_to(SavedCharacter& old) {
    const auto splice = [this](auto& whole, auto& part) {
      const auto place = whole.erase(whole.begin() + first, whole.begin() + first + count);
      whole.insert(place, part.begin(), part.end());
      part = std::move(whole);
    };
    splice(old.settings.playlist.items, character.settings.playlist.items);
    splice(old.ids.items, character.ids.items);
    character.files.merge(old.files);
    old = std::move(character);
  }
};

template <class Read>
auto read_each(const Field& list, Read read) {
  std::vector<decltype(read(list))> all;
  for (const Field& entry : list ? saved_entries(list) : std::vector<Field>()) all.push_back(read(entry));
  return all;
}

}  // namespace

SavedState saved(const LiveState& state, const SavedClock& clock) {
  SavedState whole{clock, state.tick, state.next_ids, state.stage_file};
  for (const CharacterId id : state.cast.ids()) {
    whole.characters.push_back(saved(state.cast[id], state.tick, state.time(), state.cast[id].playlist->items));
  }
  for (const auto& change : state.schedule) whole.schedule.push_back(*change);
  if (state.show) whole.show = std::make_shared<const Json>(*patch_between({}, *state.show, TickRate(clock.tick_rate)));
  return whole;
}

std::optional<OrderedJson> record_between(const LiveState& before, const LiveState& after,
                                          std::span<const CharacterId> moved_on, TickRate rate) {
  OrderedJson changes = OrderedJson::object();
  note_characters(before, after, after.show ? std::span<const CharacterId>() : moved_on, changes);
  if (auto patch = after.show ? patch_between(before.show, *after.show, rate) : std::nullopt) {
    changes["show"] = std::move(*patch);
  }
  note_schedule(before, after, changes);
  if (before.stage_file != after.stage_file) changes["stage_file"] = to_json(*after.stage_file);
  if (changes.empty() && before.next_ids == after.next_ids) return std::nullopt;

  changes["tick"] = after.tick;
  changes.update(to_json(after.next_ids));
  return changes;
}

Replay::Replay(SavedState state)
    : state_(std::move(state)), show_(std::make_shared<Json>(state_.show ? *state_.show : Json())) {
  for (SavedCharacter& character : std::exchange(state_.characters, {})) {
    const CharacterId id = character.id();
    by_id_[id] = characters_.insert(characters_.end(), std::move(character));
  }
}

void Replay::apply(const Json& record) {
  const Field root(record);
  const auto tick = static_cast<Tick>(root["tick"].whole_number(0, kMostExactInteger));
  const auto read_id = [](const Field& id) { return id.whole_number(0, kMostExactInteger); };
  const auto read_character = [&](const Field& object) { return read_saved_character(object, tick); };
  const auto read_change = [&](const Field& object) {
    CharacterChange change{read_character(object)};
    const auto old = by_id_.find(change.character.id());
    if (old == by_id_.end()) object["ids"].fail("is of no character that has been saved");
    const std::size_t items = old->second->ids.items.size();
    const std::size_t first = object["replaces"]["first"].whole_number(0, items);
    change.first = static_cast<std::ptrdiff_t>(first);
    change.count = static_cast<std::ptrdiff_t>(object["replaces"]["count"].whole_number(0, items - first));
    return change;
  };

  const NextIds next_ids = read_next_ids(root);
  auto stage_file = root["stage_file"] ? read_stage_characters(root["stage_file"]) : state_.stage_file;
  std::map<CharacterId, CharacterChange> changed;
  for (CharacterChange& change : read_each(root["changed"], read_change)) {
    changed.emplace(change.character.id(), std::move(change));
  }
  const std::vector<std::uint64_t> removed = read_each(root["removed"], read_id);
  const std::vector<SavedCharacter> created = read_each(root["created"], read_character);
  const std::vector<std::uint64_t> unscheduled = read_each(root["unscheduled"], read_id);
  const std::vector<ScheduledCall> scheduled = read_each(root["scheduled"], read_scheduled_call);

  // Nothing below can be refused.
  state_.tick = tick;
  if (root["show"]) show_->merge_patch(root["show"].json());
  state_.next_ids = next_ids;
  state_.stage_file = std::move(stage_file);
  for (auto& [id, change] : changed) change.apply_to(*by_id_[id]);
  for (const std::uint64_t id : removed) {
    if (const auto gone = by_id_.extract(static_cast<CharacterId>(id))) characters_.erase(gone.mapped());
  }
  for (const SavedCharacter& character : created) {
    by_id_[character.id()] = characters_.insert(characters_.end(), character);
  }
  std::erase_if(state_.schedule,
                [&](const ScheduledCall& call) { return std::ranges::count(unscheduled, call.id) > 0; });
  state_.schedule.insert(state_.schedule.end(), scheduled.begin(), scheduled.end());
}

SavedState Replay::finish() {
  std::ranges::move(characters_, std::back_inserter(state_.characters));
  std::ranges::sort(state_.schedule, {}, [](const ScheduledCall& call) { return std::pair(call.tick, call.id); });
  state_.journal.reset();
  if (!show_->is_null()) state_.show = show_;
  return std::move(state_);
}

}  // namespace mocapd
