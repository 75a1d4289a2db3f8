#include "show/library_watcher.hpp"

#include <algorithm>
#include <utility>

#include "stage/stage.hpp"
#include "stage/stage_loading.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "support/heap.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::milliseconds kShortestRest(400);
constexpr std::chrono::milliseconds kBriefWait(100);
constexpr std::chrono::seconds kWaitForImports(5);
constexpr int kRestToListing = 50;  ///< So that a huge library takes a small share of a core.

/// `now`, but whatever has changed since `before` stays as `library` has it.
Listing settled(const Listing& now, const Listing& before, const Library& library) {
  Listing listing;
  for (const auto& [file, listed] : now.files) {
    const auto earlier = before.files.find(file);
    if (earlier != before.files.end() && earlier->second == listed) listing.files[file] = listed;
  }
  for (const FileRecipe& recipe : library.index().recipes()) {
    if (now.files.contains(recipe.file) || before.files.contains(recipe.file)) {
      listing.files.emplace(recipe.file, recipe.listed);
    }
  }
  return listing;
}

bool is_up_to_date(const Library& library, const Listing& listing) {
  return std::ranges::equal(library.index().recipes(), listing.files, [](const FileRecipe& recipe, const auto& entry) {
    return recipe.file == entry.first && recipe.listed == entry.second;
  });
}

/// The file of a clip that is in the library or in `listing`. Throws InputError if there is none.
std::string file_of(const std::string& clip, const Library& library, const Listing& listing) {
  const LibraryIndex on_disk(library.config(), listing, LibraryIndex::AbsentClips::Ignored);
  const LibraryIndex& index = !library.index().find(clip) && on_disk.find(clip) ? on_disk : library.index();
  return index.recipes()[index.require(clip).file].file;
}

}  // namespace

void LibraryWatcher::examine_library() {
  const std::shared_ptr<const Library> library = editor_.library();
  const LibraryFile::Depth depth = usual_depth(library->index().recipes(), library->index().recipes());
  for (const LibraryEntry& entry : library->entries()) {
    if (!entry.latest->summary()) scanner_.add(entry.latest, depth, LibraryScanner::Order::Last);
  }
}

void LibraryWatcher::wait_for_examination() {
  constexpr std::chrono::seconds kLongestWait(4);
  constexpr std::chrono::seconds kPatience(2);
  scanner_.wait(kLongestWait, kPatience);
}

std::chrono::nanoseconds LibraryWatcher::look() {
  const std::scoped_lock lock(mutex_);
  give_back_memory(*editor_.library());
  const auto started = std::chrono::steady_clock::now();
  const std::shared_ptr<const Library> library = editor_.library();
  Listing listing;
  try {
    listing = list_clip_files(library->config());
    last_failure_.clear();
  } catch (const InputError& error) {
    if (std::exchange(last_failure_, error.what()) != error.what()) {
      log::warning("the library stays as it is: {}", error.reason());
    }
    return kShortestRest;
  }
  const std::chrono::nanoseconds took = std::chrono::steady_clock::now() - started;
  const Listing still = settled(listing, std::exchange(last_listing_, listing), *library);
  if (expected_ || !is_up_to_date(*library, still)) {
    expect(still, {});
    scanner_.wait(kBriefWait);
    take_in();
  }
  return std::max<std::chrono::nanoseconds>(kShortestRest, took * kRestToListing);
}

std::vector<ClipChange> LibraryWatcher::reload(const std::optional<std::string>& clip) {
  std::unique_lock lock(mutex_);
  last_listing_ = under_path("library", [&] { return list_clip_files(editor_.library()->config()); });
  const std::string named =
      clip ? under_path("clip", [&] { return file_of(*clip, *editor_.library(), last_listing_); }) : "";
  expect(last_listing_, named);
  const Arrivals arrivals = arrivals_;
  std::vector<ClipChange> changes = take_in();
  std::erase_if(changes, [](const ClipChange& change) { return change.kind != ClipChange::Kind::Removed; });

  const auto imports_until = std::chrono::steady_clock::now() + kWaitForImports;
  const auto is_awaited = [&](const Arrivals::value_type& entry) {
    const bool is_slow = entry.second->file->recipe().is_imported() && entry.first != named;
    return !entry.second->is_over && (!is_slow || std::chrono::steady_clock::now() < imports_until);
  };
  while (std::ranges::any_of(arrivals, is_awaited)) {
    lock.unlock();
    throw_if_cancelled(stop_);
    if (arrivals.contains(named)) arrivals.at(named)->file->examine(LibraryFile::Depth::Kept, stop_);
    scanner_.wait(kBriefWait);
    lock.lock();
    take_in();
  }
  for (const auto& [file, arrival] : arrivals) {
    if (arrival->change) changes.push_back(*arrival->change);
  }
  return changes;
}

void LibraryWatcher::reload_file(const std::string& file) {
  std::unique_lock lock(mutex_);
  const Listing now = under_path("library", [&] { return list_clip_files(editor_.library()->config()); });
  if (now.files.contains(file)) last_listing_.files[file] = now.files.at(file);
  expect(settled(now, last_listing_, *editor_.library()), {});
  if (!arrivals_.contains(file)) return;
  const std::shared_ptr<LibraryFile> version = arrivals_.at(file)->file;
  lock.unlock();
  version->examine(LibraryFile::Depth::Kept, stop_);  // Here, since the scanner may be busy.
  lock.lock();
  take_in();
}

void LibraryWatcher::reload_stage(const std::filesystem::path& path, const std::function<void(const Stage&)>& check) {
  const std::scoped_lock lock(mutex_);
  const Stage stage =
      load_stage(path, editor_.cue_runner(), editor_.stage_file()->shard, editor_.library().get(), stop_);
  check(stage);
  editor_.follow(stage, stop_);
  // What was on its way had the old settings, and the new library has listed it already.
  for (const auto& [file, arrival] : std::exchange(arrivals_, {})) arrival->is_over = true;
  expected_.reset();
  announce(stage.library()->changes());
  examine_library();
}

void LibraryWatcher::expect(Listing listing, const std::string& reread) {
  const std::shared_ptr<const Library> library = editor_.library();
  Arrivals arrivals;
  const LibraryIndex index(library->config(), listing, LibraryIndex::AbsentClips::Ignored);
  for (const FileRecipe& recipe : index.recipes()) {
    const auto earlier = arrivals_.find(recipe.file);
    const LibraryEntry* entry = library->entry_of_file(recipe.file);
    if (recipe.file != reread && earlier != arrivals_.end() && earlier->second->file->recipe() == recipe) {
      arrivals.insert(arrivals_.extract(earlier));
    } else if (recipe.file == reread || entry == nullptr || entry->latest->recipe() != recipe) {
      arrivals[recipe.file] = std::make_shared<Arrival>(Arrival{library->make_file(recipe)});
    }
  }
  for (const auto& [file, arrival] : std::exchange(arrivals_, std::move(arrivals))) arrival->is_over = true;
  std::vector<FileRecipe> fresh;
  for (const auto& [file, arrival] : arrivals_) fresh.push_back(arrival->file->recipe());
  usual_depth_ = usual_depth(index.recipes(), fresh);
  expected_ = std::move(listing);
  for (const auto& [file, arrival] : arrivals_) is_ready(*arrival, *library);
}

bool LibraryWatcher::is_ready(Arrival& arrival, const Library& library) {
  // The version that it replaces may have come into memory since it was last looked at.
  const LibraryFile::Depth depth = library.depth_for(*arrival.file, usual_depth_);
  if (arrival.file->is_examined(depth)) return true;
  if (std::exchange(arrival.ordered, depth) != depth) scanner_.add(arrival.file, depth, LibraryScanner::Order::First);
  return false;
}

std::vector<ClipChange> LibraryWatcher::take_in() {
  if (!expected_) return {};
  const std::shared_ptr<const Library> earlier = editor_.library();
  Listing listing = *expected_;
  Library::Arrivals ready;
  for (const auto& [file, arrival] : arrivals_) {
    if (is_ready(*arrival, *earlier)) {
      ready[file] = arrival->file;
    } else if (const LibraryEntry* entry = earlier->entry_of_file(file)) {
      listing.files[file] = entry->latest->recipe().listed;
    } else {
      listing.files.erase(file);
    }
  }
  if (ready.size() == arrivals_.size()) expected_.reset();
  if (ready.empty() && is_up_to_date(*earlier, listing)) return {};

  const auto library = std::make_shared<const Library>(*earlier, listing, ready);
  editor_.set_library(library);
  for (const ClipChange& change : library->changes()) {
    if (!ready.contains(change.file)) continue;
    const std::shared_ptr<Arrival> arrival = arrivals_.extract(change.file).mapped();
    arrival->is_over = true;
    arrival->change = change;
  }
  announce(library->changes());
  give_back_memory(*library);
  return library->changes();
}

void LibraryWatcher::give_back_memory(const Library& library) {
  const std::size_t examined = scanner_.finished();
  const bool has_freed = library.budget().tidy() > 0;
  if (std::exchange(files_examined_, examined) != examined || has_freed) return_free_memory();
}

void LibraryWatcher::announce(const std::vector<ClipChange>& changes) {
  Tick tick = editor_.now();
  if (std::ranges::any_of(changes, [](const ClipChange& change) { return change.kind <= ClipChange::Kind::Changed; })) {
    std::map<std::string, std::string> refusals;
    const auto refresh = [&](Draft& draft) {
      for (const Cast cast = draft.cast(); const CharacterId id : cast.ids()) {
        try {
          draft.refresh_clips(id);
        } catch (const InputError& error) {
          refusals[cast[id].name] = error.what();
        }
      }
    };
    const auto edit = [&](StageDraft& draft) { draft.edit(refresh); };
    tick = editor_.make({.edit = edit, .must_be_saved = false, .stop = stop_}).tick;
    for (const auto& [name, reason] : refusals) log::warning("{} keeps the old version of a clip: {}", name, reason);
  }
  for (const ClipChange& change : changes) {
    const std::string_view kind = kClipChangeNames.at(static_cast<std::size_t>(change.kind));

    if (change.error.empty()) log::info("the clip {} was {}", in_quotes(change.clip), kind);
    events_.emit(tick, change);
  }
}

}  // namespace mocapd
