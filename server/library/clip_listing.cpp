#include "library/clip_listing.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <sys/stat.h>

#include "formats/clip_file.hpp"
#include "support/confined_path.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestFolder = 32;

/// Hidden files are left out: editors, and macOS on other disks, leave them beside the real ones.
std::vector<fs::directory_entry> clip_files_under(const fs::path& folder) {
  std::error_code failure;
  std::vector<fs::directory_entry> found;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, failure), end;
       !failure && entry != end; entry.increment(failure)) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() == kDeepestFolder) entry.disable_recursion_pending();
    std::error_code ignored;
    if (!hidden && is_clip_path(entry->path()) && !entry->is_directory(ignored)) found.push_back(*entry);
    if (found.size() > kMostClips) break;
  }
  if (failure) {
    throw InputError(Fault::BadFile,
                     fmt::format("the folder {} cannot be read: {}", folder.string(), failure.message()));
  }
  return found;
}

std::array<std::int64_t, 4> stamp_of(const fs::path& path) {
  struct stat status {};
  ::stat(path.c_str(), &status);
  return {status.st_size, static_cast<std::int64_t>(status.st_ino), status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

}  // namespace

bool may_read(const LibraryConfig& config, const fs::path& path) {
  return config.follow_links ||
         std::ranges::any_of(config.folders, [&](const fs::path& folder) { return is_inside(path, folder); }) ||
         std::ranges::any_of(config.files, [&](const auto& file) { return file.second == path; });
}

Listing list_clip_files(const LibraryConfig& config) {
  Listing listing;
  const auto add = [&](const fs::path& name, const fs::path& path, bool leads_outside) {
    const auto [known, added] =
        listing.files.emplace(decode_text(name.generic_string()), ListedFile{path, stamp_of(path), leads_outside});
    if (std::error_code ignored; !added && !fs::equivalent(known->second.path, path, ignored)) {
      listing.warnings.push_back(
          fmt::format("skipped {}: {} has the same name", path.string(), known->second.path.string()));
    }
  };
  for (std::size_t index = 0; index < config.folders.size(); ++index) {
    const fs::path& folder = config.folders[index];
    for (const auto& entry : under_index("folders", index, [&] { return clip_files_under(folder); })) {
      std::error_code ignored;
      add(entry.path().lexically_relative(folder), entry.path(),
          entry.is_symlink(ignored) && entry.exists(ignored) && !may_read(config, entry.path()));
    }
    if (listing.files.size() > kMostClips) {
      throw InputError(Fault::Limit, fmt::format("there are more clips than the limit of {}", kMostClips), "folders");
    }
  }
  for (const auto& [name, path] : config.files) add(name, path, false);
  return listing;
}

}  // namespace mocapd
