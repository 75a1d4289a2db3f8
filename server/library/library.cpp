#include "library/library.hpp"

#include <algorithm>

#include "support/log.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

using Depth = LibraryFile::Depth;

constexpr std::int64_t kSmallLibraryBytes = 32'000'000;

Listing listing_with_log(const LibraryConfig& config) {
  Listing listing = list_clip_files(config);
  for (const std::string& warning : listing.warnings) log::warning("{}", warning);
  return listing;
}

bool are_small(std::span<const FileRecipe> files) {
  std::int64_t bytes = 0;
  for (const FileRecipe& recipe : files) bytes += is_clip_path(recipe.file) ? recipe.listed.bytes() : 0;
  return bytes <= kSmallLibraryBytes;
}

/// The index of a take, or else the number of takes. No name means the first.
std::size_t take_index(const FileSummary& summary, const std::string& take) {
  if (take.empty()) return 0;
  return static_cast<std::size_t>(std::ranges::find(summary.takes, take, &TakeSummary::take) - summary.takes.begin());
}

/// Null if the file or the take is.
std::shared_ptr<const Capture> capture_in(const std::shared_ptr<const LoadedFile>& loaded, const std::string& take) {
  const std::size_t index = loaded ? take_index(loaded->summary, take) : 0;
  return loaded && index < loaded->captures.size() ? std::shared_ptr<const Capture>(loaded, &loaded->captures[index])
                                                   : nullptr;
}

bool was_usable(const LibraryEntry& entry) {
  const std::shared_ptr<const FileSummary> summary = entry.used->summary();
  return !summary || summary->error.empty();
}

}  // namespace

Depth usual_depth(std::span<const FileRecipe> all, std::span<const FileRecipe> fresh) {
  if (are_small(all)) return Depth::Kept;
  return are_small(fresh) ? Depth::Whole : Depth::Header;
}

Library::Library(std::shared_ptr<const LibraryConfig> config, std::shared_ptr<MemoryBudget> budget,
                 const Listing& listing, LibraryIndex::AbsentClips absent)
    : config_(std::move(config)), budget_(std::move(budget)), index_(*config_, listing, absent) {}

Library::Library(const std::shared_ptr<const LibraryConfig>& config, std::shared_ptr<MemoryBudget> budget)
    : Library(config, std::move(budget), listing_with_log(*config), LibraryIndex::AbsentClips::Refused) {}

Library::Library(LibraryConfig config)
    : Library(std::make_shared<const LibraryConfig>(std::move(config)), std::make_shared<MemoryBudget>(0)) {
  budget_->set_limit(config_->memory_bytes());
  for (const FileRecipe& recipe : index_.recipes()) {
    const std::shared_ptr<LibraryFile> file = make_file(recipe);
    entries_.push_back({file, file});
  }
  if (!are_small(index_.recipes())) return;
  parallel_for(entries_.size(), [&](std::size_t index) {
    LibraryFile& file = *entries_[index].latest;
    if (file.recipe().has_settings_to_check() && !file.recipe().is_imported()) file.examine(Depth::Kept, {});
    file.throw_if_settings_failed();
  });
}

Library::Library(LibraryConfig config, const Library& earlier, const std::stop_token& stop)
    : Library(std::make_shared<const LibraryConfig>(std::move(config)), earlier.budget_) {
  Arrivals arrivals;
  std::vector<LibraryFile*> to_read;
  for (const FileRecipe& recipe : index_.recipes()) {
    const LibraryEntry* old = earlier.entry_of_file(recipe.file);
    if (old != nullptr && old->latest->recipe() == recipe) continue;
    LibraryFile* file = (arrivals[recipe.file] = make_file(recipe)).get();
    if (old != nullptr && old->used->peek()) to_read.push_back(file);
  }
  parallel_for(to_read.size(), [&](std::size_t index) { to_read[index]->examine(Depth::Kept, stop); });
  take_over(earlier, arrivals);
}

Library::Library(const Library& earlier, const Listing& listing, const Arrivals& arrivals)
    : Library(earlier.config_, earlier.budget_, listing, LibraryIndex::AbsentClips::Ignored) {
  take_over(earlier, arrivals);
}

void Library::take_over(const Library& earlier, const Arrivals& arrivals) {
  for (std::size_t index = 0; index < index_.recipes().size(); ++index) {
    const std::string& file = index_.recipes()[index].file;
    const LibraryEntry* old = earlier.entry_of_file(file);
    assert(old != nullptr || arrivals.contains(file));
    entries_.push_back(arrivals.contains(file) ? entry_for(arrivals.at(file), index_.name_of(index), old) : *old);
  }
  for (std::size_t index = 0; index < earlier.entries_.size(); ++index) {
    const std::string& file = earlier.index_.recipes()[index].file;
    if (!index_.find_file(file)) {
      changes_.push_back({ClipChange::Kind::Removed, earlier.index_.name_of(index), "", file});
    }
  }
}

LibraryEntry Library::entry_for(const std::shared_ptr<LibraryFile>& file, const std::string& name,
                                const LibraryEntry* earlier) {
  using enum ClipChange::Kind;
  const std::shared_ptr<const FileSummary> summary = file->summary();
  const std::shared_ptr<const LoadedFile> old = earlier != nullptr ? earlier->used->peek() : nullptr;
  std::string error = summary ? summary->error : "";
  if (old && summary && summary->is_cut_short && !old->summary.is_cut_short) {
    error = file->recipe().listed.path.string() + ": has fewer frames than it says, so it may be half copied";
  }

  const bool had_version = earlier != nullptr && was_usable(*earlier);
  const auto success = had_version ? Changed : Added;
  changes_.push_back({error.empty() ? success : Failed, name, error, file->recipe().file});
  if (error.empty() || !old) return {file, file};
  log::warning("the old version of {} stays: {}", in_quotes(name), error);
  return {file, earlier->used, error, old};
}

const LibraryEntry* Library::entry_of_file(const std::string& file) const {
  const std::optional<std::size_t> index = index_.find_file(file);
  return index ? &entries_[*index] : nullptr;
}

LibraryClip Library::find(const std::string& name, const std::stop_token& stop) const {
  const auto [file, take] = index_.require(name);
  LibraryFile& source = *entries_[file].used;
  const std::shared_ptr<const LoadedFile> loaded = source.load(stop);
  if (!loaded) {
    throw InputError(Fault::BadFile,
                     fmt::format("the clip {} did not load: {}", in_quotes(name), source.summary()->error));
  }
  const std::string& own_name = index_.name_of(file);
  if (auto capture = capture_in(loaded, take))
    return {take.empty() ? own_name : own_name + "#" + take, std::move(capture)};

  std::vector<std::string> names;
  for (const TakeSummary& other : loaded->summary.takes) {
    names.push_back(other.take.empty() ? own_name : own_name + "#" + other.take);
  }
  throw InputError(Fault::UnknownClip,
                   fmt::format("the library has no clip {}; {}", in_quotes(name), suggestion(name, names)));
}

bool Library::has(const std::string& name) const {
  const std::optional<LibraryIndex::Place> place = index_.find(name);
  if (!place || place->take.empty()) return place.has_value();
  LibraryFile& file = *entries_[place->file].used;
  file.examine(Depth::Kept, {});
  const std::shared_ptr<const FileSummary> summary = file.summary();
  return take_index(*summary, place->take) < summary->takes.size();
}

std::vector<LibraryClip> Library::load_all(const std::vector<std::string>& names, const std::stop_token& stop) const {
  std::vector<LibraryClip> clips(names.size());
  parallel_for(names.size(), [&](std::size_t index) {
    const std::optional<LibraryIndex::Place> place = index_.find(names[index]);
    if (place) clips[index] = {names[index], capture_in(entries_[place->file].used->load(stop), place->take)};
  });
  return clips;
}

std::shared_ptr<const Capture> Library::version_of(const Capture& capture, const std::stop_token& stop) const {
  const std::optional<LibraryIndex::Place> place = index_.find(capture.rig->file_name);
  return place ? capture_in(entries_[place->file].used->load(stop), place->take) : nullptr;
}

bool Library::is_current(const Capture& capture) const {
  const std::optional<LibraryIndex::Place> place = index_.find(capture.rig->file_name);
  return place && capture_in(entries_[place->file].used->peek(), place->take).get() == &capture;
}

const ClipSettings& Library::settings_of(const std::string& name) const {
  const auto [file, take] = index_.require(name);
  const std::shared_ptr<const FileSummary> summary = entries_[file].used->summary();
  const bool means_first = take.empty() && summary && !summary->takes.empty();
  return index_.recipes()[file].of_take(means_first ? summary->takes.front().take : take).settings;
}

ClipFile Library::read(const std::string& name, ReadOptions options) const {
  const auto [file, take] = index_.require(name);
  const FileRecipe& recipe = index_.recipes()[file];
  options.animation = take.empty() ? recipe.common.settings.animation : take;
  return read_listed(*config_, recipe.listed, options);
}

void Library::give_way_to(const Library& next) const {
  for (const LibraryEntry& entry : entries_) {
    const LibraryEntry* successor = next.entry_of_file(entry.used->recipe().file);
    if (successor == nullptr || successor->used != entry.used) entry.used->let_go();
  }
}

std::shared_ptr<LibraryFile> Library::make_file(FileRecipe recipe) const {
  return std::make_shared<LibraryFile>(std::move(recipe), config_, budget_);
}

Depth Library::depth_for(const LibraryFile& file, Depth usual) const {
  const LibraryEntry* entry = entry_of_file(file.recipe().file);
  return entry != nullptr && entry->used->peek() ? Depth::Kept : usual;
}

}  // namespace mocapd
