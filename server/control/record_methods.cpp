#include <algorithm>

#include "control/method.hpp"
#include "support/confined_path.hpp"
#include "support/text.hpp"
#include "support/wall_time.hpp"

namespace mocapd {
namespace {

Tick tick_for(const Show& show, const Field& parameters) {
  Tick tick = 0;
  parameters["at_tick"].read_whole_number(tick, 0, kMostExactInteger);
  return std::max(tick, show.broadcaster.open_tick());
}

std::string default_name(const std::string& character) {
  constexpr std::size_t kLongestStem = 150;
  std::string stem(cut_to(character, kLongestStem));
  std::ranges::replace_if(
      stem, [](char c) { return c == '/' || c == '\\' || c == '.'; }, '_');
  return stem + "-" + time_for_a_name();
}

std::filesystem::path recording_path(const std::filesystem::path& folder, std::string name, bool overwrite) {
  const std::string extension = to_lower(std::filesystem::path(name).extension().string());
  const bool is_a_format = extension.size() > 1 && std::ranges::all_of(extension.substr(1), is_letter);
  if (!is_a_format && !name.empty()) name += ".bvh";
  std::filesystem::path path = file_named(folder, name);
  if (is_a_format && extension != ".bvh" && extension != ".bva") {
    throw InputError(Fault::InvalidValue, "a recording is a .bvh or a .bva file, and not " + in_quotes(extension));
  }
  if (std::error_code ignored; !overwrite && std::filesystem::exists(path, ignored)) {
    throw InputError(Fault::Conflict, in_quotes(name) + " is there already; give another name, or overwrite");
  }
  return path;
}

OrderedJson start_recording(Session& session, const Field& parameters) {
  Show& show = session.show();
  const std::filesystem::path& folder = configured(show.config().recordings_dir, "recordings_dir");
  const Tick tick = tick_for(show, parameters);
  const std::shared_ptr<const Cast> cast = show.editor.plan()->cast_at(tick);
  const Character& character = *(*cast)[one_character(*cast, parameters)];
  if (!character.playback) parameters["character"].fail("has no playlist yet");

  const std::string name = parameters["name"] ? parameters["name"].text() : default_name(character.name);
  const bool overwrite = parameters["overwrite"] && parameters["overwrite"].boolean();
  const std::filesystem::path path = under_path("name", [&] { return recording_path(folder, name, overwrite); });
  make_folder(folder);
  return show.recorder.start(character, path, tick);
}

OrderedJson stop_recording(Session& session, const Field& parameters) {
  Show& show = session.show();
  // A take that could not be written outlives its character.
  const OrderedJson takes = show.recorder.list();
  const Field given = parameters["character"];
  const bool is_a_take =
      given && std::ranges::any_of(takes, [&](const auto& take) { return take["character"] == given.text(); });
  const std::shared_ptr<const Cast> cast = show.editor.cast();
  const std::string name = is_a_take ? given.text() : (*cast)[one_character(*cast, parameters)]->name;
  return show.recorder.stop(name, tick_for(show, parameters), !parameters["at_tick"]);
}

}  // namespace

std::vector<Method> record_methods() {
  constexpr Slot kFile{"name", "string", "Of the file.", true};
  return {
      {"record.start",
       "Starts to record what a character plays.",
       start_recording,
       {kCharacter,
        {"name", "string", "Of the file, ending in .bvh, the default, or .bva."},
        {"overwrite", "boolean", "Replace a file of that name."},
        {"at_tick", "integer", "Of the first frame."}},
       {kFile, {"tick", "integer", "Of the first frame.", true}}},
      {"record.stop",
       "Ends a recording, and writes its file.",
       stop_recording,
       {kCharacter,
        {"at_tick", "integer", "The first that is not recorded. The reply then does not wait for the file."}},
       {kFile,
        {"frames", "integer", "How many it has.", true},
        {"tick", "integer", "The first that is not recorded.", true},
        {"error", "string", "Why it ended early, if it did."}}},
  };
}

}  // namespace mocapd
