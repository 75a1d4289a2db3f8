#pragma once

// From a file on the disk to captures that are ready for the stage.

#include "formats/repair/survey.hpp"
#include "library/library_index.hpp"

namespace mocapd {

/// What a list of the library says of one take.
struct TakeSummary {
  std::string take;  ///< Its name in its file. Empty in a format that gives none.
  std::string format;
  std::size_t joints = 0;
  std::size_t frames = 0;
  double rate = 1;
  double metres_per_unit = 1;
  std::vector<std::string> warnings;
};

/// What is known of a file. It is small enough to be kept for all of them.
struct FileSummary {
  std::vector<TakeSummary> takes;  ///< The first is the one that the file's own name means. None if it failed.
  std::string error;
  bool is_from_header = false;  ///< If so, its frames have not been read, and may yet be found faulty.
  bool is_cut_short = false;
};

struct LoadedFile {
  FileSummary summary;
  std::vector<Capture> captures;  ///< For each take.
  std::size_t bytes = 0;          ///< About how much memory it takes.
};

// A fault of the file throws InputError with no path. Settings that do not fit throw it with theirs, under `clips`.

/// The file as it is now, if the library may read it.
ClipFile read_listed(const LibraryConfig& config, const ListedFile& listed, const ReadOptions& options);

LoadedFile load_file(const LibraryConfig& config, const FileRecipe& recipe, const std::stop_token& stop);

/// Nothing if the file has to be read whole to tell.
std::optional<FileSummary> summarise_header(const LibraryConfig& config, const FileRecipe& recipe);

}  // namespace mocapd
