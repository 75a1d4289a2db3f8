#include "store/restore.hpp"

#include <algorithm>
#include <unordered_set>

#include "stage/stage_following.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {

namespace {

void reserve_in(const std::vector<std::vector<std::uint64_t>*>& lists, std::uint64_t counter,
                std::atomic<std::uint64_t>& next, std::string_view what) {
  std::uint64_t highest = 0;
  for (const auto* ids : lists) {
    for (const std::uint64_t id : *ids) highest = std::max(highest, id);
  }
  if (highest >= counter) {
    log::warning("the saved counter of {} ids is damaged, so it goes on from {}", what, highest + 1);
  }
  next = std::max({next.load(), counter, highest + 1});

  std::unordered_set<std::uint64_t> seen;
  for (auto* ids : lists) {
    for (std::uint64_t& id : *ids) {
      if (id != 0 && seen.insert(id).second) continue;
      log::warning("the saved {} id {} cannot be used again, so it becomes {}", what, id, next.load());
      id = next++;
    }
  }
}

/// One that was under way is not played again, to an audience that has seen it.
void drop_gestures(SavedCharacter& character) {
  for (std::size_t index = character.layers.size(); index-- > 0;) {
    if (!character.settings.layers[index].ends_by_itself() || character.layers[index].is_opening) continue;
    character.settings.layers.erase(character.settings.layers.begin() + static_cast<std::ptrdiff_t>(index));
    character.layers.erase(character.layers.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

/// Each that can no longer be had is left out, so that it does not cost the playlist too.
void resume_layers_and_aims(Draft& draft, CharacterId id, const SavedCharacter& saved, bool& has_lost_some) {
  const auto attempt = [&](const std::string& what, const auto& resume) {
    try {
      resume();
    } catch (const InputError& error) {
      log::error("{} of {} is left out: {}", what, in_quotes(saved.settings.name), error.what());
      has_lost_some = true;
    }
  };
  for (std::size_t index = 0; index < saved.layers.size(); ++index) {
    const LayerSettings& layer = saved.settings.layers[index];
    attempt("the layer " + in_quotes(layer.name), [&] { draft.resume_layer(id, layer, saved.layers[index]); });
  }
  for (const AimSettings& aim : saved.settings.aims) attempt("an aim", [&] { draft.resume_aim(id, aim); });
}

class Restorer {
 public:
  Restorer(const Stage& stage, const SavedState& state, bool keeps_time)
      : stage_(stage), state_(state), keeps_time_(keeps_time) {}

  Restored run() {
    for (const SavedCharacter& character : state_.characters) bring_back(character);
    for (const CharacterSettings& settings : *stage_.characters()) {
      if (result_.cast.named(settings.name) != nullptr) continue;
      const bool was_removed = has_same_settings(old_file_[settings.name], &settings);
      if (!was_removed) open(settings, 0);
    }
    return result_;
  }

 private:
  void bring_back(const SavedCharacter& character) {
    const std::string& name = character.settings.name;
    const CharacterSettings* then = old_file_[name];
    const CharacterSettings* now = new_file_[name];
    try {
      if (has_same_settings(then, now)) {
        return resume(character, now != nullptr && now->place != then->place ? now : nullptr);
      }
      log::warning("the stage file has changed for {}, so it wins over the saved state", in_quotes(name));
    } catch (const InputError& error) {
      log::error("the saved state of {} cannot be used: {}", in_quotes(name), error.what());
    }
    result_.has_lost_some = true;
    if (now != nullptr && result_.cast.named(name) == nullptr) open(*now, character.revision);
  }

  /// `moved` has its new place, if the stage file has moved it.
  void resume(SavedCharacter character, const CharacterSettings* moved) {
    if (moved != nullptr) character.settings.place = moved->place;
    find_clips(character);
    find_gait(character);
    character.held = HeldPose::None;
    character.interlude.reset();  // Its clip may have gone, which must not cost the playlist.
    if (!keeps_time_) {
      drop_gestures(character);
      character.resume_point.seconds = 0_s;
      character.resume_point.released = false;
    }

    if (result_.cast.named(character.settings.name) != nullptr || result_.cast.size() == kMostCharacters) {
      throw InputError(Fault::Conflict, "the stage has no room for it, or has another of its name");
    }
    result_.cast.put(
        resume_character(stage_, character, keeps_time_ ? character.tick : 0, result_.has_lost_some, moved != nullptr));
  }

  /// A name that no longer means the same file gives way to the file's.
  /// A rig that has gone gives way to the first item's.
  void find_clips(SavedCharacter& character) {
    const Library& library = *stage_.library();
    const auto still_finds = [&](std::string& name) {
      const auto saved = character.files.find(name);
      if (saved != character.files.end() && !library.has(name) && library.has(saved->second)) name = saved->second;
      return library.has(name);
    };

    CharacterSettings& settings = character.settings;
    for (Item& item : settings.playlist.items) still_finds(item.clip);
    for (LayerSettings& layer : settings.layers) {
      for (Item& item : layer.playlist.items) still_finds(item.clip);
    }
    if (!settings.rig || still_finds(*settings.rig)) return;
    log::error("the rig of {}, {}, has gone, so it takes its first item's", in_quotes(settings.name),
               in_quotes(*settings.rig));
    settings.rig.reset();
    result_.has_lost_some = true;
  }

  /// A gait that has gone costs it its steering and its wandering, but not a playlist that can do without.
  void find_gait(SavedCharacter& character) {
    CharacterSettings& settings = character.settings;
    if (settings.gait.empty() || stage_.library()->config().gaits.contains(settings.gait)) return;
    log::error("the gait of {}, {}, has gone, so it has none", in_quotes(settings.name), in_quotes(settings.gait));
    settings.gait.clear();
    settings.wander.reset();
    character.steering.reset();
    result_.has_lost_some = true;
  }

  /// With new ids, and a revision that no client can have seen.
  void open(const CharacterSettings& settings, std::uint64_t last_revision) {
    ReservedIds ids;
    Draft draft(stage_.context(), *stage_.library(), result_.cast, 0, ids);
    draft.set_revision(draft.create(settings), last_revision + 1);
    result_.cast = draft.cast();
  }

  const Stage& stage_;
  const SavedState& state_;
  SettingsByName old_file_{*state_.stage_file};
  SettingsByName new_file_{*stage_.characters()};
  bool keeps_time_;
  Restored result_;
};

}  // namespace

void reserve_ids(SavedState& state, CompileContext& context) {
  std::vector<std::vector<std::uint64_t>*> items;
  std::vector<std::vector<std::uint64_t>*> characters;
  const auto note = [&](ReservedIds& ids) {
    items.push_back(&ids.items);
    characters.push_back(&ids.characters);
  };
  for (SavedCharacter& character : state.characters) note(character.ids);
  for (ScheduledCall& call : state.schedule) {
    note(call.ids);
    state.next_ids.schedule = std::max(state.next_ids.schedule, call.id + 1);
  }
  reserve_in(items, state.next_ids.item, context.next_item_id, "item");
  reserve_in(characters, state.next_ids.character, context.next_character_id, "character");
}

Cast::Pointer resume_character(const Stage& stage, SavedCharacter saved, FineTick time, bool& has_lost_some,
                               bool from_start) {
  Draft draft(stage.context(), *stage.library(), {}, time, saved.ids);
  CharacterSettings bare = saved.settings;
  bare.layers.clear();
  bare.aims.clear();
  const CharacterId id = draft.create(std::move(bare));
  draft.set_revision(id, saved.revision);
  const auto bring_to_resume_point = [&](const Playback& opening, FineTick tick) {
    const Playback playback = (saved.paused ? opening.paused(tick) : opening.played(tick)).at_speed(tick, saved.speed);
    return from_start ? playback : playback.resumed(tick, saved.resume_point);
  };
  if (!draft[id].program) return draft.cast().find(id);

  draft.change_playback(id, bring_to_resume_point);
  if (saved.steering && !from_start) draft.resume_steering(id, *saved.steering);
  if (saved.interlude) draft.resume_interlude(id, *saved.interlude);
  for (LayerProgress& layer : from_start ? std::span(saved.layers) : std::span<LayerProgress>()) layer.anchor.reset();
  resume_layers_and_aims(draft, id, saved, has_lost_some);
  if (saved.held == HeldPose::TPose && !draft[id].body->rig->humanoid) {
    throw InputError(Fault::RigMismatch, "its rig is no longer a humanoid, so it has no T-pose to hold");
  }
  draft.change_playback(id, [&](const Playback& playback, FineTick tick) { return playback.posed(tick, saved.held); });
  const auto character = std::make_shared<Character>(draft[id]);
  character->gestures = saved.gestures;
  return character;
}

Restored restore(const Stage& stage, const SavedState& state, bool keeps_time) {
  return Restorer(stage, state, keeps_time).run();
}

}  // namespace mocapd
