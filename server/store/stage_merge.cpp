#include "store/stage_merge.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

const CharacterSettings* settings_named(std::span<const CharacterSettings> all, const std::string& name) {
  const auto found = std::ranges::find(all, name, &CharacterSettings::name);
  return found == all.end() ? nullptr : &*found;
}

bool has_same_body(const CharacterSettings& a, const CharacterSettings& b) {
  return a.rig == b.rig && a.rename == b.rename && a.relaxed_hands == b.relaxed_hands;
}

/// Either may be null, for a character that the file does not have.
bool has_same_settings(const CharacterSettings* a, const CharacterSettings* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return has_same_body(*a, *b) && a->playlist == b->playlist;
}

class Restorer {
 public:
  Restorer(const Stage& stage, const SavedState& state, bool keeps_time)
      : stage_(stage), state_(state), keeps_time_(keeps_time) {}

  Restored run() {
    CompileContext& context = stage_.context();
    context.next_item_id = std::max(context.next_item_id.load(), state_.next_item_id);
    context.next_character_id = std::max(context.next_character_id.load(), state_.next_character_id);
    for (const SavedCharacter& character : state_.characters) bring_back(character);
    for (const CharacterSettings& settings : stage_.characters()) {
      const bool was_removed = has_same_settings(settings_named(state_.stage_file, settings.name), &settings);
      if (!was_removed && character_named(result_.cast, settings.name) == nullptr) open(settings, 0);
    }
    return result_;
  }

 private:
  void bring_back(const SavedCharacter& character) {
    const std::string& name = character.settings.name;
    const CharacterSettings* then = settings_named(state_.stage_file, name);
    const CharacterSettings* now = settings_named(stage_.characters(), name);
    try {
      if (has_same_settings(then, now)) {
        return resume(character, now != nullptr && now->place != then->place ? now : nullptr);
      }
      log::warning("the stage file has changed for {}, so it wins over the saved state", in_quotes(name));
    } catch (const InputError& error) {
      log::error("the saved state of {} cannot be used: {}", in_quotes(name), error.what());
    }
    result_.has_lost_some = true;
    if (now != nullptr && character_named(result_.cast, name) == nullptr) open(*now, character.revision);
  }

  /// `moved` has its new place, if the stage file has moved it.
  void resume(SavedCharacter character, const CharacterSettings* moved) {
    if (moved != nullptr) character.settings.place = moved->place;
    find_clips(character);
    if (!keeps_time_) {
      character.bookmark.seconds = 0;
      character.bookmark.released = false;
    }
    Draft draft(stage_.context(), *stage_.library(), result_.cast, keeps_time_ ? state_.tick : 0, character.ids);
    draft.create(character.settings);
    const std::size_t index = result_.cast.size();
    draft.set_revision(index, character.revision);
    const auto bring_to_bookmark = [&](const Playback& opening, Tick tick) {
      const Playback playback =
          (character.paused ? opening.paused(tick) : opening.played(tick)).at_speed(tick, character.speed);
      return moved == nullptr ? playback.resumed(tick, character.bookmark) : playback;
    };
    if (draft[index].playback) draft.change_playback(index, bring_to_bookmark);
    result_.cast = draft.cast();
  }

  /// A name that no longer means the same file gives way to the file's. A rig that has gone gives way to the first
  /// item's.
  void find_clips(SavedCharacter& character) {
    const Library& library = *stage_.library();
    const auto still_finds = [&](std::string& name) {
      const auto saved = character.files.find(name);
      const LibraryClip* clip = saved == character.files.end() ? nullptr : library.by_file(saved->second);
      if (clip != nullptr && !library.has(name)) name = clip->file;
      return library.has(name);
    };
    CharacterSettings& settings = character.settings;
    for (Item& item : settings.playlist.items) still_finds(item.clip);
    if (!settings.rig || still_finds(*settings.rig)) return;
    log::error("the rig of {}, {}, has gone, so it takes its first item's", in_quotes(settings.name),
               in_quotes(*settings.rig));
    settings.rig.reset();
    result_.has_lost_some = true;
  }

  /// With new ids, and a revision that no client can have seen.
  void open(const CharacterSettings& settings, std::uint64_t last_revision) {
    ReservedIds ids;
    Draft draft(stage_.context(), *stage_.library(), result_.cast, 0, ids);
    draft.create(settings);
    draft.set_revision(result_.cast.size(), last_revision + 1);
    result_.cast = draft.cast();
  }

  const Stage& stage_;
  const SavedState& state_;
  bool keeps_time_;
  Restored result_;
};

void follow_character(Draft& draft, const CharacterSettings* before, const CharacterSettings& after,
                      Draft::Since since) {
  const bool is_on_stage = character_named(draft.cast(), after.name) != nullptr;
  if (!is_on_stage) return has_same_settings(before, &after) ? void() : draft.create(after, since);
  const std::size_t index = find_character(draft.cast(), after.name);
  const bool is_moved = before != nullptr && before->place != after.place;
  if (before == nullptr || !has_same_body(*before, after) ||
      (since == Draft::Since::TickZero && (is_moved || before->playlist != after.playlist))) {
    draft.remove(index);
    return draft.create(after, since);
  }
  if (before->playlist != after.playlist) draft.set_playlist(index, after.playlist);
  if (after.place && is_moved) draft.place(index, after.place->x, after.place->z, after.place->yaw);
}

/// A character keeps its rig when the rig's file changes, but not when the stage file says other things of it.
void follow_rig(Draft& draft, const Character& character, const Library& before, Draft::Since since) {
  const Library& library = draft.library();
  const std::string name = character.body ? character.body->rig_name : "";
  if (!before.has(name) || !library.has(name)) return;
  const LibraryClip& rig = library.entry(name);
  if (!rig.capture || rig.capture == character.body->rig || rig.settings == before.entry(name).settings) return;

  CharacterSettings settings = saved(character, draft.tick()).settings;
  draft.remove(find_character(draft.cast(), character.name));
  for (Item& item : settings.playlist.items) {
    if (library.has(item.clip)) item.capture.reset();
  }
  draft.create(std::move(settings), since);
}

}  // namespace

Restored restore(const Stage& stage, const SavedState& state, bool keeps_time) {
  return Restorer(stage, state, keeps_time).run();
}

void follow_stage_file(Draft& draft, std::span<const CharacterSettings> before,
                       std::span<const CharacterSettings> after, const Library& old_library, bool keeps_time) {
  const Draft::Since since = keeps_time ? Draft::Since::TickZero : Draft::Since::Now;
  for (const CharacterSettings& old : before) {
    if (settings_named(after, old.name) == nullptr && character_named(draft.cast(), old.name) != nullptr) {
      draft.remove(find_character(draft.cast(), old.name));
    }
  }
  for (std::size_t index = 0; index < after.size(); ++index) {
    const CharacterSettings& settings = after[index];
    under_path(index_path("characters", index),
               [&] { follow_character(draft, settings_named(before, settings.name), settings, since); });
  }
  for (const auto& character : Cast(draft.cast())) follow_rig(draft, *character, old_library, since);
}

}  // namespace mocapd
