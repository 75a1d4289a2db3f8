#include "stage/stage_following.hpp"

#include <algorithm>

#include "program/layers/layer_edits.hpp"
#include "support/error.hpp"

namespace mocapd {

namespace {

bool has_same_body(const CharacterSettings& a, const CharacterSettings& b) {
  return a.rig == b.rig && a.rename == b.rename && a.relaxed_hands == b.relaxed_hands && a.gait == b.gait;
}

bool has_same_motion(const CharacterSettings& a, const CharacterSettings& b) {
  return a.playlist == b.playlist && a.layers == b.layers && a.aims == b.aims && a.wander == b.wander;
}

/// Whether setting and removing layers can bring them into the new order, in which each new one goes on top.
bool keeps_layer_order(const CharacterSettings& before, const CharacterSettings& after) {
  const auto old_place = [&](const LayerSettings& layer) {
    return std::ranges::find(before.layers, layer.name, &LayerSettings::name);
  };
  return std::ranges::is_sorted(after.layers, {}, old_place);
}

void follow_layers_and_aims(Draft& draft, CharacterId id, const CharacterSettings& before,
                            const CharacterSettings& after) {
  const bool keeps_order = keeps_layer_order(before, after);
  for (const LayerSettings& old : before.layers) {
    const bool stays = keeps_order && std::ranges::count(after.layers, old.name, &LayerSettings::name) > 0;
    if (!stays) draft.remove_layer(id, old.name, {});
  }
  for (const AimSettings& old : before.aims) {
    if (std::ranges::count(after.aims, old.part, &AimSettings::part) == 0) draft.remove_aim(id, old.part, {});
  }
  for (std::size_t index = 0; index < after.layers.size(); ++index) {
    if (keeps_order && std::ranges::count(before.layers, after.layers[index]) > 0) continue;
    under_index("layers", index, [&] { draft.set_layer(id, after.layers[index], Draft::LayerStart::Afresh); });
  }
  for (std::size_t index = 0; index < after.aims.size(); ++index) {
    if (std::ranges::count(before.aims, after.aims[index]) > 0) continue;
    under_index("aims", index, [&] { draft.set_aim(id, after.aims[index]); });
  }
}

bool is_gait_edited(const std::string& gait, const Library& before, const Library& after) {
  const auto old = before.config().gaits.find(gait);
  const auto now = after.config().gaits.find(gait);
  return old != before.config().gaits.end() && (now == after.config().gaits.end() || now->second != old->second);
}

void follow_character(Draft& draft, const CharacterSettings* before, const CharacterSettings& after,
                      const Library& old_library, Draft::Since since) {
  const Character* on_stage = draft.cast().named(after.name);
  if (on_stage == nullptr) {
    if (!has_same_settings(before, &after)) draft.create(after, since);
    return;
  }

  const CharacterId id = on_stage->id;
  const bool is_moved = before != nullptr && before->place != after.place;
  // New marks may be too fast for the old gait, and old ones for the new, so neither can be changed first.
  const bool has_new_gait = is_gait_edited(after.gait, old_library, draft.library());
  if (before == nullptr || !has_same_body(*before, after) || (has_new_gait && !has_same_motion(*before, after)) ||
      (since == Draft::Since::TickZero && (is_moved || !has_same_motion(*before, after)))) {
    draft.remove(id);
    draft.create(after, since);
    return;
  }
  if (before->playlist != after.playlist) draft.set_playlist(id, after.playlist);
  if (before->wander != after.wander || (after.wander && before->playlist != after.playlist)) {
    under_path("wander", [&] { draft.set_wander(id, after.wander); });
  }
  if (draft[id].program) follow_layers_and_aims(draft, id, *before, after);
  // A wanderer's place is only where it starts, and may have changed just because its area has.
  if (after.place && is_moved && !after.wander) draft.place(id, after.place->x, after.place->z, after.place->yaw);
}

void make_anew(Draft& draft, const Character& character, Draft::Since since) {
  CharacterSettings settings = character.settings(*character.playlist);
  draft.remove(character.id);
  for (Item& item : settings.playlist.items) {
    if (draft.library().has(item.clip)) item.capture.reset();
  }
  draft.create(std::move(settings), since);
}

/// A character keeps its rig when the rig's file changes, but not when the stage file says other things of it.
void follow_rig(Draft& draft, const Character& character, const Library& before, Draft::Since since) {
  const Library& library = draft.library();
  const std::string name = character.body ? character.body->rig_name : "";
  if (!before.has(name) || !library.has(name)) return;
  if (library.settings_of(name) == before.settings_of(name)) return;
  const std::shared_ptr<const Capture> capture = library.load_all({name}, {}).front().capture;
  if (capture && capture->rig != character.body->rig) make_anew(draft, character, since);
}

void follow_gait(Draft& draft, const Character& character, const Library& before, Draft::Since since) {
  if (!is_gait_edited(character.gait_name, before, draft.library())) return;
  // One that was given its gait on the stage can do without it, unless it has marks to walk to or is walking.
  if (!draft.library().config().gaits.contains(character.gait_name) && !character.steering()) {
    return draft.set_gait(character.id, "");
  }
  if (since == Draft::Since::TickZero) return make_anew(draft, character, since);
  draft.refresh_gait(character.id);
}

}  // namespace

bool has_same_settings(const CharacterSettings* a, const CharacterSettings* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return has_same_body(*a, *b) && has_same_motion(*a, *b);
}

void follow_stage_file(Draft& draft, std::span<const CharacterSettings> before,
                       std::span<const CharacterSettings> after, const Library& old_library, bool keeps_time) {
  const Draft::Since since = keeps_time ? Draft::Since::TickZero : Draft::Since::Now;
  const SettingsByName old_settings(before);
  const SettingsByName new_settings(after);
  for (const CharacterSettings& old : before) {
    const Character* on_stage = draft.cast().named(old.name);
    if (on_stage != nullptr && new_settings[old.name] == nullptr) {
      const CharacterId id = on_stage->id;
      draft.release_aims_at(id);
      draft.remove(id);
    }
  }
  for (std::size_t index = 0; index < after.size(); ++index) {
    const CharacterSettings& settings = after[index];
    under_index("characters", index,
                [&] { follow_character(draft, old_settings[settings.name], settings, old_library, since); });
  }
  for (const Cast cast = draft.cast(); const CharacterId id : cast.ids()) {
    follow_rig(draft, cast[id], old_library, since);
  }
  for (const Cast cast = draft.cast(); const CharacterId id : cast.ids()) {
    follow_gait(draft, cast[id], old_library, since);
  }
}

}  // namespace mocapd
