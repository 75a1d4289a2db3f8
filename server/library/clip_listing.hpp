#pragma once

// Which clip files there are, without reading any.

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "formats/repair/clip_settings.hpp"
#include "library/gait_settings.hpp"

namespace mocapd {

inline constexpr std::size_t kMostClips = 100'000;

struct LibraryConfig {
  std::vector<std::filesystem::path> folders;
  std::map<std::string, std::filesystem::path> files;  ///< Single clips, by the names that they are to have.
  std::map<std::string, ClipSettings> clips;
  bool follow_links = false;  ///< Even to files outside the folders.
  std::optional<std::filesystem::path> uploads;
  double memory_mb = 1024;
  double upload_limit_mb = 256;
  std::map<std::string, GaitSettings> gaits;

  std::size_t memory_bytes() const { return static_cast<std::size_t>(memory_mb * 1e6); }
  std::size_t most_upload_bytes() const { return static_cast<std::size_t>(upload_limit_mb * 1e6); }
};

struct ListedFile {
  std::filesystem::path path;
  std::array<std::int64_t, 4> stamp{};  ///< Changes whenever the content may have.
  bool leads_outside = false;           ///< It is a link that must not be followed.

  std::int64_t bytes() const { return stamp[0]; }

  bool operator==(const ListedFile&) const = default;
};

struct Listing {
  std::map<std::string, ListedFile> files;  ///< By their paths below their folders.
  std::vector<std::string> warnings;
};

/// With the files in motion formats that are not read.
/// Throws InputError, with its path, for a folder that cannot be read or for too many files.
Listing list_clip_files(const LibraryConfig& config);

/// The path of the uploads below the folder of the library that holds them. It is empty if they are a folder of their
/// own. There must be uploads.
std::filesystem::path uploads_in_library(const LibraryConfig& config);

/// Whether `path` is one that the library may read.
bool may_read(const LibraryConfig& config, const std::filesystem::path& path);

}  // namespace mocapd
