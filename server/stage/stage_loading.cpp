#include "stage/stage_loading.hpp"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "config/sharded_stage.hpp"
#include "config/stage_file.hpp"
#include "formats/limits.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// The paths of the keys that have no effect, by key.
using IgnoredKeys = std::map<std::string_view, std::vector<std::string>>;

/// One line for each key, however many items have it.
void warn_of_ignored(const Source& source, std::string_view key, const std::vector<std::string>& paths) {
  const bool looks_like_timing = key == "start" || key == "duration";
  log::warning("{}:{}: {}: has no effect{}; {}", source.name, line_of(source, paths.front()), paths.front(),
               paths.size() > 1 ? ", here or in " + counted(paths.size() - 1, "other item") : "",
               looks_like_timing ? R"(items play one after another, and "in", "out" and "hold" give their lengths)"
                                 : "only playlist.get reports it");
}

/// Whoever pastes a whole result of `playlist.get` or `show.get` did not mean its added keys to do anything.
void forget_pasted(IgnoredKeys& ignored) {
  std::vector<std::string> pasted = {"show."};
  for (const std::string& path : ignored["revision"]) pasted.push_back(path.substr(0, path.rfind('.') + 1));
  for (auto& [key, paths] : ignored) {
    std::erase_if(paths, [&](const std::string& path) {
      return std::ranges::any_of(pasted, [&](const std::string& start) { return path.starts_with(start); });
    });
  }
  std::erase_if(ignored, [](const auto& entry) { return entry.second.empty(); });
}

/// It throws unless every error is one of a character or a cue, beside which the others can still be checked.
StageConfig read_config(const Json& document, const Source& source, const std::filesystem::path& folder,
                        std::vector<InputError>& errors) {
  IgnoredKeys ignored;
  const auto note = [&](const std::string& json_path, std::string_view key) { ignored[key].push_back(json_path); };
  std::optional<StageConfig> config;
  try {
    config = read_stage_config(document, {folder, note, &errors});
  } catch (const InputError& error) {
    errors.push_back(error);
  }
  const auto stands_alone = [](const InputError& error) {
    return error.path().starts_with("characters[") || error.path().starts_with("show.cues[");
  };
  if (!config || !std::ranges::all_of(errors, stands_alone)) throw_if_any(errors);
  forget_pasted(ignored);
  for (const auto& [key, paths] : ignored) warn_of_ignored(source, key, paths);
  return std::move(*config);
}

}  // namespace

Stage load_stage(const std::filesystem::path& path, CueRunner run_cue, const Shard& shard, const Library* earlier,
                 const std::stop_token& stop) {
  std::optional<Stage> stage;
  with_json_file(path, limits::kSmallFileBytes, [&](const Json& document, const Source& source) {
    StageOptions options{run_cue, stop};
    StageConfig config = for_shard(read_config(document, source, path.parent_path(), options.errors), shard);
    auto library = under_path("library", [&] {
      return earlier ? std::make_shared<const Library>(config.library, *earlier, stop)
                     : std::make_shared<const Library>(config.library);
    });
    stage.emplace(std::move(config), std::move(library), std::move(options));
  });
  return std::move(*stage);
}

}  // namespace mocapd
