#include <algorithm>

#include <fmt/format.h>

#include "config/playlist_json.hpp"
#include "config/saved_playlists.hpp"
#include "control/method.hpp"
#include "stage/playlist_edit.hpp"
#include "stage/resequence.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostPathPoints = 2000;
constexpr double kPathPointsASecond = 20;

/// The character, whose playlist must be at `if_revision` if that is given.
CharacterId character_to_edit(const Draft& draft, const Field& parameters) {
  const CharacterId id = one_character(draft.cast(), parameters).id;
  const Field field = parameters["if_revision"];
  const std::uint64_t current = draft[id].playlist_revision;
  const std::uint64_t expected = field ? field.whole_number(0, kMostExactInteger) : current;
  if (expected == current || draft.is_opening()) return id;  // Clients see the revision of the present.
  InputError error(Fault::StaleRevision, fmt::format("the playlist is at revision {} and not {}", current, expected),
                   field.path());
  error.current_revision = current;
  throw error;  // NOLINT(misc-throw-by-value-catch-by-reference)
}

OrderedJson result_of_setting(const Character& character) {
  OrderedJson ids = OrderedJson::array();
  for (const Item& item : character.playlist->items) ids.push_back(item.id);
  return {{"revision", character.playlist_revision}, {"ids", std::move(ids)}};
}

OrderedJson get_playlist(Session& session, const Field& parameters) {
  const auto [cast, now] = session.show().editor.shown();
  const Character& character = one_character(cast, parameters);
  OrderedJson json = {{"character", character.name}, {"revision", character.playlist_revision}};
  json.update(to_json(*character.playlist, character.program ? &character.playback().timeline_at(now.time) : nullptr));
  return json;
}

OrderedJson get_path(Session& session, const Field& parameters) {
  const auto [cast, now] = session.show().editor.shown();
  const Character& character = one_character(cast, parameters);
  OrderedJson json = {{"points", OrderedJson::array()}, {"seams", OrderedJson::array()}};
  if (!character.program) return json;

  const Timeline& timeline = character.playback().timeline_at(now.time);
  const auto spans = static_cast<std::size_t>(
      std::clamp(timeline.duration().count() * kPathPointsASecond, 1.0, kMostPathPoints - 1.0));
  std::vector<Seconds> times;
  for (std::size_t n = 0; n <= spans; ++n) {
    times.push_back(timeline.duration() * static_cast<double>(n) / static_cast<double>(spans));
  }
  for (const TimedItem& item : timeline.items()) times.push_back(item.start);
  Character caught_up = character;
  caught_up.catch_up(now.time);
  const std::vector<GroundPoint> path = caught_up.playback().path_at(now.time, times);

  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
  for (std::size_t n = 0; n < path.size(); ++n) {
    const GroundPoint point(rounded(path[n].x), rounded(path[n].y));
    if (n <= spans) {
      json["points"].push_back({rounded(times[n].count()), point.x, point.y});
    } else {
      json["seams"].push_back({{"item", timeline.playlist().items[n - spans - 1].id}, {"x", point.x}, {"z", point.y}});
    }
  }
  return json;
}

OrderedJson set_playlist(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const CharacterId id = character_to_edit(draft, parameters);
  if (!parameters["items"] && !parameters["clip"] && !parameters["sequence_text"]) {
    parameters["items"].fail_expecting(R"(a list of items, or else a "clip")");
  }
  Playlist playlist = requested_playlist(draft.library(), parameters, {.loop = draft[id].playlist->loop});
  draft.set_playlist(id, std::move(playlist));
  return result_of_setting(draft[id]);
}

OrderedJson edit_playlist(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const CharacterId id = character_to_edit(draft, parameters);
  Playlist playlist = *draft[id].playlist;
  playlist_option_fields().read_into(parameters, playlist);
  const std::vector<ItemId> ids = apply_ops(draft, id, std::move(playlist), parameters["ops"]);
  return {{"revision", draft[id].playlist_revision}, {"ids", ids}};
}

OrderedJson save_named_playlist(Session& session, const Field& parameters) {
  const Cast cast = session.show().editor.cast();
  const Character& character = one_character(cast, parameters);
  const std::filesystem::path& folder = configured(session.show().config().playlists_dir, "playlists_dir");
  const std::string name = parameters["name"].text();
  under_path("name", [&] { save_playlist(folder, name, *character.playlist); });
  return {{"name", name}, {"revision", character.playlist_revision}};
}

OrderedJson load_named_playlist(Draft& draft, const Field& parameters, const SavedPlaylists& saved) {
  const CharacterId id = character_to_edit(draft, parameters);
  const Field playlist = saved[parameters["name"].text()];
  try {
    draft.set_playlist(id, requested_playlist(draft.library(), playlist, {}));
  } catch (const InputError& error) {
    throw InputError(error.fault(), error.what(), "name");
  }
  return result_of_setting(draft[id]);
}

OrderedJson list_named_playlists(Session& session, const Field&) {
  return {{"playlists", saved_playlist_names(configured(session.show().config().playlists_dir, "playlists_dir"))}};
}

}  // namespace

Playlist requested_playlist(const Library& library, const Field& object, Playlist playlist) {
  playlist_option_fields().read_into(object, playlist);
  if (object["items"]) playlist.items = item_list().read(object["items"]);
  const Field name = object["clip"];
  const Field sequence = object["sequence_text"];
  if (!name && !sequence) return playlist;
  if (object["items"]) object["items"].fail(R"(give either "items", or a "clip" and its "sequence_text")");
  const LibraryClip clip = under_path(name.path(), [&, text = name.text()] { return library.find(text); });
  playlist.items = {Item{.clip = clip.name}};
  if (!sequence) return playlist;
  const std::string text = sequence.text();
  std::string storage;
  playlist.items = under_path(sequence.path(), [&] {
    return resequence({"sequence", text_of_file(text, storage)}, clip.capture, clip.name);
  });
  return playlist;
}

std::vector<Method> playlist_methods() {
  const std::span<const KeyDescription> options = playlist_option_fields().keys();
  constexpr Slot kIfRevision{"if_revision", "integer",
                             "Refuse the change unless this is still the playlist's revision."};
  constexpr Slot kName{"name", "string", "Of the saved playlist.", true};
  constexpr Slot kRevision{"revision", "integer", "Of the character's playlist.", true};
  constexpr Slot kIds{"ids", "integer[]", "Of the new items, in order.", true};
  return {
      {"playlist.get",
       "Gives a playlist, with each item's id, start, duration and seam cost.",
       get_playlist,
       {kCharacter},
       slots_around(
           {{"character", "string", "Its name.", true}, kRevision}, options,
           {{"duration", "number", "Seconds in a pass.", true}, {"items", "#compiled_item[]", "In order.", true}})},
      {"playlist.path",
       "Gives the pelvis's way along the ground in the current pass.",
       get_path,
       {kCharacter},
       {{"points", "number[][]", "Each is playhead, x and z.", true},
        {"seams", "object[]", "Where each item starts: item, x and z.", true}}},
      {"playlist.set",
       "Replaces a playlist, and blends to its start.",
       set_playlist,
       slots_around({kCharacter,
                     {"items", "#item[]", "In order."},
                     {"clip", "string", "In place of items: one clip, whole or cut by sequence_text."},
                     {"sequence_text", "string", "The text of a resequence file."}},
                    options, {kIfRevision}),
       {kRevision, kIds}},
      {"playlist.edit",
       "Inserts, updates, moves and removes items, all or none, while the playing one plays on.",
       edit_playlist,
       slots_around({kCharacter,
                     {"ops", "object[]",
                      "Each has op (insert, update, move or remove), and id, item and before as that needs."}},
                    options, {kIfRevision}),
       {kRevision, kIds}},
      {"playlist.save", "Saves a playlist by name.", save_named_playlist, {kCharacter, kName}, {kName, kRevision}},
      {"playlist.load",
       "Sets a playlist that was saved.",
       load_named_playlist,
       {kCharacter, kName, kIfRevision},
       {kRevision, kIds}},
      {"playlist.list",
       "Lists the saved playlists.",
       list_named_playlists,
       {},
       {{"playlists", "string[]", "Names.", true}}},
  };
}

}  // namespace mocapd
