#include "stage/opening_cast.hpp"

#include "stage/copies.hpp"
#include "stage/facing.hpp"

namespace mocapd {
namespace {

bool faces_someone(const Item& item) { return !item.mark.character.empty(); }

/// One that cannot be made is left out here, and is refused when the stage is made in earnest.
void create_facing_nobody(CharacterSettings settings, Draft& draft) {
  for (Item& item : settings.playlist.items) {
    if (faces_someone(item)) item.mark.faced = item.mark.to;
  }
  settings.wander.reset();
  try {
    draft.create(std::move(settings));
  } catch (const InputError&) {  // See above.
  }
}

void find_all_faced(CharacterSettings& settings, const Draft& draft) {
  const Character* character = draft.cast().named(settings.name);
  for (std::size_t index = 0; index < settings.playlist.items.size(); ++index) {
    Item& item = settings.playlist.items[index];
    if (!faces_someone(item)) continue;
    const FineTick arrival =
        character ? end_of_item(character->playback().timeline(), index, 0, draft.context().rate) : 0;
    under_index("playlist.items", index, [&] { find_faced(item.mark, draft.cast(), settings.name, arrival); });
  }
}

}  // namespace

void relate_characters(std::span<WrittenCharacter> characters, Draft& draft,
                       std::vector<std::pair<std::size_t, InputError>>& errors) {
  const auto is_related = [](const WrittenCharacter& written) {
    return written.settings.wander || std::ranges::any_of(written.settings.playlist.items, faces_someone);
  };
  if (std::ranges::none_of(characters, is_related)) return;
  const auto for_each = [&](const auto& settle) {
    for (auto& [settings, index] : characters) {
      if (!errors.empty() && errors.back().first == index) continue;  // One is enough for all the copies.
      try {
        settle(settings);
      } catch (const InputError& error) {
        errors.emplace_back(index, error);
      }
    }
  };

  std::vector<GroundPoint> taken;
  for_each([&](const CharacterSettings& settings) {
    if (settings.wander && !settings.place) return;
    create_facing_nobody(settings, draft);
    const Character* character = draft.cast().named(settings.name);
    if (character == nullptr || !character->program) return;
    const Place place = settings.place ? *settings.place : place_at(*character, 0);
    taken.emplace_back(place.x, place.z);
  });
  for_each([&](CharacterSettings& settings) {
    if (!settings.wander || settings.place) return;
    place_wanderer(settings, taken);
    create_facing_nobody(settings, draft);
  });
  for_each([&](CharacterSettings& settings) { find_all_faced(settings, draft); });
}

}  // namespace mocapd
