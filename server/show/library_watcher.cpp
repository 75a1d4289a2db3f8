#include "show/library_watcher.hpp"

#include <algorithm>
#include <utility>

#include "stage/stage.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::milliseconds kShortestRest(400);
constexpr int kRestToListing = 50;  ///< So that a huge library takes a small share of a core.

/// `now`, but whatever has changed since `before` stays as `library` has it.
Listing settled(const Listing& now, const Listing& before, const Library& library) {
  Listing listing;
  for (const auto& [file, listed] : now.files) {
    const auto earlier = before.files.find(file);
    if (earlier != before.files.end() && earlier->second == listed) listing.files[file] = listed;
  }
  for (const LibraryClip& clip : library.clips()) {
    if (now.files.contains(clip.file) || before.files.contains(clip.file)) {
      listing.files.emplace(clip.file, clip.listed);
    }
  }
  return listing;
}

bool is_up_to_date(const Library& library, const Listing& listing) {
  return std::ranges::equal(library.clips(), listing.files, [](const LibraryClip& clip, const auto& entry) {
    return clip.file == entry.first && clip.listed == entry.second;
  });
}

}  // namespace

std::chrono::nanoseconds LibraryWatcher::look() {
  const std::scoped_lock lock(mutex_);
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
  if (!is_up_to_date(*library, still)) take_in(still, {});
  return std::max<std::chrono::nanoseconds>(kShortestRest, took * kRestToListing);
}

std::vector<ClipChange> LibraryWatcher::reload(const std::optional<std::string>& clip) {
  const std::scoped_lock lock(mutex_);
  last_listing_ = under_path("library", [&] { return list_clip_files(editor_.library()->config()); });
  const std::string file =
      clip ? under_path("clip", [&] { return editor_.library()->file_of(*clip, last_listing_); }) : "";
  return take_in(last_listing_, file);
}

void LibraryWatcher::reload_stage(const std::filesystem::path& path, const std::function<void(const Stage&)>& check) {
  const std::scoped_lock lock(mutex_);
  const Stage stage = load_stage(path, editor_.library().get(), stop_);
  check(stage);
  editor_.follow(stage, stop_);
  announce(stage.library()->changes());
}

std::vector<ClipChange> LibraryWatcher::take_in(const Listing& listing, const std::string& reread) {
  const auto library = std::make_shared<const Library>(*editor_.library(), listing, reread);
  editor_.set_library(library);
  announce(library->changes());
  return library->changes();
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
    tick = editor_.make({.edit = refresh, .must_be_saved = false, .stop = stop_}).tick;
    for (const auto& [name, reason] : refusals) log::warning("{} keeps the old version of a clip: {}", name, reason);
  }
  for (const ClipChange& change : changes) {
    const std::string_view kind = kClipChangeNames.at(static_cast<std::size_t>(change.kind));

    if (change.error.empty()) log::info("the clip {} was {}", in_quotes(change.clip), kind);
    events_.emit(tick, change);
  }
}

}  // namespace mocapd
