#include "library/library_index.hpp"

#include <algorithm>

#include "formats/file_format.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string without_extension(const std::string& file) {
  return std::filesystem::path(file).replace_extension().generic_string();
}

std::string portable_name(const std::string& name) {
  std::string portable = name.starts_with("./") ? name.substr(2) : name;
  std::ranges::replace(portable, '\\', '/');
  return portable;
}

/// Of files that differ only in their extensions, one that has a higher rank than all the others goes by the bare name.
int rank_for_bare_name(const std::string& file) {
  const FileFormat* format = format_of(file);
  if (format == nullptr) return 0;
  return format->yields_bare_name ? 1 : 2;
}

}  // namespace

bool FileRecipe::is_imported() const {
  const FileFormat* format = format_of(file);
  return format != nullptr && format->is_imported;
}

bool FileRecipe::has_settings_to_check() const {
  return !takes.empty() || !common.settings.humanoid.empty() || common.settings.t_pose;
}

LibraryIndex::LibraryIndex(const LibraryConfig& config, const Listing& listing, AbsentClips absent) {
  for (const auto& [file, listed] : listing.files) {
    by_name_[file] = recipes_.size();
    recipes_.push_back({file, listed});
    names_.push_back(file);
  }
  give_names();
  apply_settings(config, absent);
}

void LibraryIndex::give_names() {
  std::map<std::string, std::vector<std::size_t>> namesakes;
  for (std::size_t file = 0; file < names_.size(); ++file) namesakes[without_extension(names_[file])].push_back(file);
  const auto rank = [&](std::size_t file) { return rank_for_bare_name(recipes_[file].file); };
  for (const auto& [bare, files] : namesakes) {
    const std::size_t best = files.size() == 1 ? files[0] : std::ranges::max(files, {}, rank);
    const bool is_alone = files.size() == 1 || std::ranges::count(files, rank(best), rank) == 1;
    if (is_alone && by_name_.emplace(bare, best).second) names_[best] = bare;
  }
}

void LibraryIndex::apply_settings(const LibraryConfig& config, AbsentClips absent) {
  const auto for_each_setting = [&](const auto& apply) {
    for (const auto& [name, settings] : config.clips) {
      try {
        apply(require(name), name, settings);
      } catch (const InputError& error) {
        if (absent == AbsentClips::Refused) throw moved_under("clips." + name, error);
      }
    }
  };
  const auto recipe_at = [&](const Place& place) -> TakeRecipe& {
    return place.take.empty() ? recipes_[place.file].common : recipes_[place.file].takes[place.take];
  };

  for_each_setting([&](const Place& place, const std::string& name, const ClipSettings& settings) {
    ClipSettings& own = recipe_at(place).settings;
    if (!own.key.empty()) throw InputError(Fault::InvalidValue, "is the same clip as " + in_quotes(own.key));
    own = settings;
    own.key = name;
  });
  for_each_setting([&](const Place& place, const std::string&, const ClipSettings&) {
    TakeRecipe& recipe = recipe_at(place);
    recipe.settings.fall_back_on(recipes_[place.file].common.settings);
    under_path("t_pose", [&] { find_t_pose(recipe); });
  });
}

void LibraryIndex::find_t_pose(TakeRecipe& recipe) const {
  if (!recipe.settings.t_pose || recipe.settings.t_pose->clip.empty()) return;
  const Place place = require(recipe.settings.t_pose->clip);
  recipe.t_pose_file = recipes_[place.file].listed;
  recipe.t_pose_take = place.take.empty() ? recipes_[place.file].common.settings.animation : place.take;
}

std::optional<LibraryIndex::Place> LibraryIndex::find(const std::string& name) const {
  // A file's name may have a # of its own, so the longest that fits is taken.
  for (std::size_t end = name.size(); end != std::string::npos && end > 0; end = name.rfind('#', end - 1)) {
    const std::string take = end < name.size() ? name.substr(end + 1) : "";
    for (const std::string& spelling : {name.substr(0, end), portable_name(name.substr(0, end))}) {
      const auto found = by_name_.find(spelling);
      if (found != by_name_.end() && (end == name.size() || !take.empty())) return Place{found->second, take};
    }
  }
  return std::nullopt;
}

LibraryIndex::Place LibraryIndex::require(const std::string& name) const {
  if (const std::optional<Place> place = find(name)) return *place;

  const std::string bare = portable_name(name);
  std::vector<std::string> namesakes;
  for (const FileRecipe& recipe : recipes_) {
    const std::string stem = without_extension(recipe.file);
    if (bare == stem || bare.starts_with(stem + '#')) namesakes.push_back(recipe.file);
  }
  if (!namesakes.empty()) {
    throw InputError(Fault::UnknownClip,
                     fmt::format("{} could be any of {}; give the extension", in_quotes(name), list_of(namesakes)));
  }
  throw InputError(Fault::UnknownClip, fmt::format("the library has no clip {}; {}", in_quotes(name), hint_for(bare)));
}

/// A name is often given without its subfolder, as that of an upload is.
std::string LibraryIndex::hint_for(const std::string& name) const {
  std::vector<std::string> readable;
  for (std::size_t file = 0; file < names_.size(); ++file) {
    if (format_of(recipes_[file].file) == nullptr) continue;
    if (names_[file].ends_with('/' + name) || recipes_[file].file.ends_with('/' + name)) {
      return fmt::format("did you mean {}?", in_quotes(names_[file]));
    }
    readable.push_back(names_[file]);
  }
  return suggestion(name, readable);
}

std::optional<std::size_t> LibraryIndex::find_file(const std::string& file) const {
  const auto found = by_name_.find(file);
  if (found == by_name_.end() || recipes_[found->second].file != file) return std::nullopt;
  return found->second;
}

}  // namespace mocapd
