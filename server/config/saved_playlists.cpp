#include "config/saved_playlists.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "config/playlist_json.hpp"
#include "formats/limits.hpp"
#include "support/atomic_file.hpp"
#include "support/confined_path.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kPlaylistVersion = 1;
constexpr std::size_t kMostListedPlaylists = 100'000;

fs::path playlist_path(const fs::path& folder, const std::string& name) {
  return file_named(folder, name.empty() ? name : name + ".json");
}

}  // namespace

void save_playlist(const fs::path& folder, const std::string& name, const Playlist& playlist) {
  const fs::path path = playlist_path(folder, name);
  OrderedJson json = {{"version", kPlaylistVersion}};
  json.update(to_saved_json(playlist));
  make_folder(folder);
  AtomicFile file(path);
  file.write(to_text(json, 2) + '\n');
  file.commit();
}

Playlist load_playlist(const fs::path& folder, const std::string& name) {
  const fs::path path = playlist_path(folder, name);
  if (std::error_code ignored; !fs::exists(path, ignored)) {
    throw InputError(Fault::NotFound, fmt::format("no playlist is saved as {}; {}", in_quotes(name),
                                                  suggestion(name, saved_playlist_names(folder))));
  }
  return read_playlist_file(path);
}

Playlist read_playlist_file(const fs::path& path) {
  Playlist playlist;
  try {
    with_json_file(path, limits::kSmallFileBytes, [&](const Json& document, const Source&) {
      const Field root(document);
      if (root["version"] && root["version"].whole_number(1, kMostExactInteger) > kPlaylistVersion) {
        root["version"].fail("it was saved by a later release");
      }
      playlist = read_saved_playlist(root);
    });
  } catch (const InputError& error) {
    throw InputError(Fault::BadFile, error.what());
  }
  return playlist;
}

const fs::path& configured(const std::optional<fs::path>& folder, std::string_view key) {
  if (folder) return *folder;
  throw InputError(Fault::NotConfigured,
                   fmt::format("there is no folder for it: set state_dir or {} in the stage file", key));
}

std::optional<std::string> playlist_loaded_by(const Field& call) {
  const Field name = call["params"]["name"];
  const bool loads = call["method"].is_text() && call["method"].text() == "playlist.load" && name.is_text();
  return loads ? std::optional(name.text()) : std::nullopt;
}

void gather_playlists(const Field& calls, const std::optional<fs::path>& folder, Json& playlists) {
  for (const Field& call : calls.elements(SIZE_MAX)) {
    if (call["method"].is_text()) gather_playlists(call["method"].text(), call["params"], folder, playlists);
  }
}

void gather_playlists(std::string_view method, const Field& parameters, const std::optional<fs::path>& folder,
                      Json& playlists) {
  if (method == "transaction.apply") gather_playlists(parameters["calls"], folder, playlists);
  if (method == "show.set") {
    for (const Field& cue : parameters["cues"].elements(SIZE_MAX)) gather_playlists(cue["calls"], folder, playlists);
  }
  const Field name = parameters["name"];
  if (method != "playlist.load" || !name.is_text() || playlists.contains(name.text())) return;
  const fs::path& from = configured(folder, "playlists_dir");
  playlists[name.text()] = to_saved_json(under_path(name.path(), [&] { return load_playlist(from, name.text()); }));
}

std::vector<std::string> saved_playlist_names(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  if (fs::is_symlink(folder, ignored)) return names;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().stem().string();
    if (entry.path().extension() != ".json" || name.starts_with('.') || entry.is_symlink(ignored)) continue;
    names.push_back(name);
    if (names.size() == kMostListedPlaylists) break;
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace mocapd
