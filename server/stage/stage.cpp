#include "stage/stage.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "config/saved_playlists.hpp"
#include "formats/limits.hpp"
#include "stage/copies.hpp"
#include "stage/cues/cue_check.hpp"
#include "stage/resequence.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

namespace {

std::vector<std::string> clips_named_in(const StageConfig& config, const Library& library) {
  std::set<std::string> names;
  for (const auto& [name, gait] : config.library.gaits) {
    for (const GaitSettings::Part& part : gait.clips) {
      try {
        for (std::string& clip : clips_matching(library, part.clip)) names.insert(std::move(clip));
      } catch (const InputError&) {  // Making the gait meets it again, and says where it is.
      }
    }
  }
  for (const CharacterConfig& character : config.characters) {
    if (!has_any_copy(character.settings.name, character.count, config.shard)) continue;
    if (character.settings.rig) names.insert(*character.settings.rig);
    if (character.sequence) names.insert(character.sequence->clip);
    for (const Item& item : character.settings.playlist.items) names.insert(item.clip);
    for (const LayerSettings& layer : character.settings.layers) {
      for (const Item& item : layer.playlist.items) names.insert(item.clip);
    }
  }
  return {names.begin(), names.end()};
}

std::optional<TimecodeFormat> timecode_of(const StageConfig& config) {
  return config.timecode() ? std::optional(config.timecode()->format) : std::nullopt;
}

std::vector<std::string> input_names(const StageConfig& config) {
  std::vector<std::string> names;
  names.reserve(config.inputs.size());
  for (const InputConfig& input : config.inputs) names.push_back(input.name);
  return names;
}

bool has_error_under(const std::vector<InputError>& errors, const std::string& path) {
  return std::ranges::any_of(errors, [&](const InputError& error) { return error.path().starts_with(path); });
}

/// Why a character is refused: an error for each item that is wrong by itself, or else the one that it met.
std::vector<InputError> errors_of(const CharacterSettings& settings, const InputError& met, Draft& draft) {
  std::vector<InputError> errors = {met};
  if (!met.path().starts_with("playlist.items[")) return errors;
  const std::vector<Item>& items = settings.playlist.items;
  CharacterSettings alone{.name = settings.name, .rig = settings.rig, .gait = settings.gait};
  if (!alone.rig && alone.gait.empty() && draft.library().has(items[0].clip)) alone.rig = items[0].clip;
  for (std::size_t index = 0; index < items.size() && errors.size() <= InputErrors::kMostListed; ++index) {
    const std::string first = "playlist.items[0]";
    const std::string path = index_path("playlist.items", index);
    alone.playlist.items = {items[index]};
    try {
      draft.remove(draft.create(alone));
    } catch (const InputError& error) {
      if (!error.path().starts_with(first) || has_error_under(errors, path)) continue;
      errors.emplace_back(error.fault(), error.reason(), path + error.path().substr(first.size()));
    }
  }
  return errors;
}

/// An item of a saved playlist is not in the stage file, so the error names that playlist.
InputError about_character(const CharacterConfig& config, const InputError& error) {
  const std::string inside = "playlist.";
  if (!config.saved_playlist || !error.path().starts_with(inside)) return error;
  return {error.fault(),
          fmt::format("in {}, {}: {}", in_quotes(config.saved_playlist->name), error.path().substr(inside.size()),
                      error.reason()),
          "playlist"};
}

/// Those of the file that the cast lacks, because they are wrong.
std::set<std::string> absent_characters(const StageConfig& config, const Cast& cast) {
  std::set<std::string> absent;
  for (const CharacterConfig& character : config.characters) {
    for (const std::string& name : names_of_copies(character.settings.name, character.count)) {
      if (config.shard.has(name) && cast.named(name) == nullptr) absent.insert(name);
    }
  }
  return absent;
}

/// Whether a cue may act on a character that the cast lacks only because it is wrong.
bool may_need_any(const CueSettings& cue, const std::set<std::string>& absent) {
  return !absent.empty() && std::ranges::any_of(Field(*cue.calls).elements(kMostCallsACue), [&](const Field& call) {
    const Field character = call["params"]["character"];
    return !character.is_text() || absent.contains(character.text());
  });
}

}  // namespace

Stage::Stage(const StageConfig& config)
    : Stage(config, under_path("library", [&] { return std::make_shared<const Library>(config.library); })) {}

Stage::Stage(StageConfig config, std::shared_ptr<const Library> library, StageOptions options)
    : config_(std::move(config)),
      library_(std::move(library)),
      context_(std::make_unique<CompileContext>(TickRate(config_.tick_rate), options.run_cue, timecode_of(config_),
                                                input_names(config_))) {
  context_->shard = config_.shard;
  const std::vector<LibraryClip> needed = library_->load_all(clips_named_in(config_, *library_), options.stop);
  std::vector<WrittenCharacter> written = read_characters(options);
  create_characters(written, options);
  check_aims(written, options);
  check_unused_gaits(options);
  if (config_.show) read_cues(options);
  throw_if_any(std::move(options.errors));
}

std::vector<WrittenCharacter> Stage::read_characters(StageOptions& options) const {
  const std::vector<InputError> unread = options.errors;
  std::vector<WrittenCharacter> written;
  for (std::size_t index = 0; index < config_.characters.size(); ++index) {
    const CharacterConfig& character = config_.characters[index];
    const std::string path = index_path("characters", index);
    if (has_error_under(unread, path) || !has_any_copy(character.settings.name, character.count, config_.shard))
      continue;
    try {
      for (CharacterSettings& copy : copies_of(settings_for(character), character.count, config_.shard)) {
        written.push_back({std::move(copy), index});
      }
    } catch (const InputError& error) {
      options.errors.push_back(moved_under(path, about_character(character, error)));
    }
  }
  if (written.size() <= kMostCharacters) return written;
  throw InputError(Fault::Limit,
                   fmt::format("{} are more than one server's limit of {}; share them among {}servers with --shard",
                               written.size(), kMostCharacters, config_.shard.is_whole() ? "" : "more "),
                   "characters");
}

void Stage::create_characters(std::span<WrittenCharacter> written, StageOptions& options) {
  ReservedIds ids;  // The trial takes the same ones, so that the characters' own count from 1.
  Draft trial(*context_, *library_, {}, 0, ids, {.stop = options.stop});
  std::vector<std::pair<std::size_t, InputError>> errors;
  relate_characters(written, trial, errors);
  std::set<std::size_t> refused;
  for (const auto& [index, error] : errors) refused.insert(index);

  Draft draft(*context_, *library_, {}, 0, ids, {.stop = options.stop});
  StageCharacters characters;
  for (const auto& [settings, index] : written) {
    characters.push_back(settings);
    if (refused.contains(index)) continue;
    try {
      draft.create(settings);
    } catch (const InputError& met) {
      refused.insert(index);
      for (const InputError& error : errors_of(settings, met, draft)) errors.emplace_back(index, error);
    }
  }
  for (const auto& [index, error] : errors) {
    options.errors.push_back(
        moved_under(index_path("characters", index), about_character(config_.characters[index], error)));
  }
  characters_ = std::make_shared<const StageCharacters>(std::move(characters));
  opening_cast_ = draft.cast();
}

void Stage::check_aims(std::span<const WrittenCharacter> written, StageOptions& options) const {
  const std::set<std::string> absent = absent_characters(config_, opening_cast_);
  for (std::optional<std::size_t> last; const auto& [settings, index] : written) {
    if (std::exchange(last, index) == index) continue;  // Its copies have the same aims.
    for (std::size_t aim = 0; aim < settings.aims.size(); ++aim) {
      try {
        if (!absent.contains(settings.aims[aim].at.character)) check_aim(opening_cast_, settings.aims[aim]);
      } catch (const InputError& error) {
        options.errors.push_back(moved_under(index_path("characters", index) + index_path(".aims", aim), error));
      }
    }
  }
}

void Stage::check_unused_gaits(StageOptions& options) const {
  std::set<std::string> used;
  for (const CharacterSettings& settings : *characters_) used.insert(settings.gait);
  for (const auto& [name, settings] : config_.library.gaits) {
    try {
      if (!used.contains(name)) gait(name, options.stop);
    } catch (const InputError& error) {
      options.errors.push_back(error);
    }
  }
}

std::shared_ptr<const Gait> Stage::gait(const std::string& name, const std::stop_token& stop) const {
  const LibraryClip first = library_->find(first_clip_of_gait(*library_, name), stop);
  return context_->compiler.gaits().named(name, {.library = *library_, .rig = first.capture->rig, .stop = stop});
}

void Stage::read_cues(StageOptions& options) {
  const std::set<std::string> absent = absent_characters(config_, opening_cast_);
  std::vector<InputError> errors;
  CueSheet sheet = config_.show->cues;
  for (std::size_t index = 0; index < sheet.size(); ++index) {
    CueSettings& cue = sheet[index];
    bool can_run = !has_error_under(options.errors, index_path("show.cues", index)) && !may_need_any(cue, absent);
    try {
      Json playlists;
      if (can_run) under_path("calls", [&] { gather_playlists(Field(*cue.calls), config_.playlists_dir, playlists); });
      if (!playlists.is_null()) cue.playlists = std::make_shared<const Json>(std::move(playlists));
    } catch (const InputError& error) {
      errors.push_back(about_cue(sheet, index, error));
      can_run = false;
    }
    if (!can_run) cue.calls = std::make_shared<const Json>(Json::array());  // The stage is refused in any case.
  }
  const CueList cues = CueList({}, rate()).replaced(sheet, *context_, errors);
  std::ranges::move(check_cues(cues, sheet, *context_, library_, opening_cast_, options.stop),
                    std::back_inserter(errors));
  for (const InputError& error : errors) options.errors.push_back(moved_under("show", error));
  cues_ = std::make_shared<const CueSheet>(std::move(sheet));
}

StageState Stage::opening_with(const Cast& cast) const {
  if (!cues_) return {cast};
  // The cues that were checked are not used again, since they took their ids before any saved state had its own.
  std::vector<InputError> none;
  const Cast opening = rewound(cast, rate());
  return {opening, ShowState(*context_, library_, opening, CueList({}, rate()).replaced(*cues_, *context_, none),
                             {.is_running = config_.show->autoplay})};
}

void Stage::release() {
  opening_cast_ = {};
  config_.characters = std::vector<CharacterConfig>();
  library_.reset();
}

CharacterSettings Stage::settings_for(const CharacterConfig& config) const {
  CharacterSettings settings = config.settings;
  if (const auto& saved = config.saved_playlist) {
    settings.playlist = under_path("playlist", [&] {
      if (saved->file) return read_playlist_file(*saved->file);
      return load_playlist(configured(config_.playlists_dir, "playlists_dir"), saved->name);
    });
  }
  if (!config.sequence) return settings;
  const LibraryClip clip = under_path("playlist.clip", [&] { return library_->find(config.sequence->clip); });
  settings.playlist.items = under_path("playlist.sequence", [&] {
    return resequence(TextFile(config.sequence->file, limits::kSmallFileBytes).source(), clip.capture, clip.name);
  });
  return settings;
}

}  // namespace mocapd
