#pragma once

#include "library/library_file.hpp"

namespace mocapd {

/// A clip that is in memory.
struct LibraryClip {
  std::string name;  ///< As the library lists it.
  std::shared_ptr<const Capture> capture;
};

/// One file, as the library has it.
struct LibraryEntry {
  std::shared_ptr<LibraryFile> latest;
  /// The same, unless that is unusable and the version before it was still in memory.
  std::shared_ptr<LibraryFile> used;
  /// Only in that case: why, and what holds that version, which cannot be read again.
  std::string error;
  std::shared_ptr<const LoadedFile> hold;
};

struct ClipChange {
  enum class Kind { Added, Changed, Removed, Failed };
  Kind kind = Kind::Added;
  std::string clip;
  std::string error;
  std::string file;
};

inline constexpr std::array<std::string_view, 4> kClipChangeNames = {"added", "changed", "removed", "failed"};

/// How much to read of the `fresh` ones among `all` the files, when nobody has asked for them. A small library is read
/// whole and kept, which costs little and finds every fault before the show does. A few more in a large one are
/// checked.
LibraryFile::Depth usual_depth(std::span<const FileRecipe> all, std::span<const FileRecipe> fresh);

/// Every clip that the stage can play. It reads a file when one of its clips is wanted.
///
/// Which files it has never changes: a change on the disk makes a new library, which shares the rest.
class Library {
 public:
  /// New versions of files, by their paths below their folders.
  using Arrivals = std::map<std::string, std::shared_ptr<LibraryFile>>;

  /// It reads no clip, except to check settings in a small library. A bad folder or setting throws InputError with its
  /// path.
  explicit Library(LibraryConfig config);

  /// The same, but it shares with `earlier` the files that have not changed and whose settings have not.
  /// A file in memory that has become unusable keeps its earlier version.
  Library(LibraryConfig config, const Library& earlier, const std::stop_token& stop = {});

  /// `earlier` with the files of `listing`, each of which is among the arrivals or else stays as it is.
  Library(const Library& earlier, const Listing& listing, const Arrivals& arrivals);

  const LibraryConfig& config() const { return *config_; }
  const LibraryIndex& index() const { return index_; }
  MemoryBudget& budget() const { return *budget_; }

  /// In the order of the index, the skipped ones too.
  const std::vector<LibraryEntry>& entries() const { return entries_; }
  /// Null if there is none.
  const LibraryEntry* entry_of_file(const std::string& file) const;

  /// How it differs from the library that it was made from.
  const std::vector<ClipChange>& changes() const { return changes_; }

  /// It may have to read the file. Throws InputError if there is no such clip or it cannot be read, or Cancelled.
  LibraryClip find(const std::string& name, const std::stop_token& stop = {}) const;
  /// True too for one that cannot be read.
  bool has(const std::string& name) const;

  /// Loads these clips on all cores, and says nothing of those that it cannot. They stay while the result does.
  std::vector<LibraryClip> load_all(const std::vector<std::string>& names, const std::stop_token& stop) const;

  /// This library's version of a capture from it or from an earlier one. Null if it has none that can be read.
  std::shared_ptr<const Capture> version_of(const Capture& capture, const std::stop_token& stop) const;
  /// Whether that would be the capture itself. It reads nothing.
  bool is_current(const Capture& capture) const;

  // These two throw InputError if there is no such clip.

  const ClipSettings& settings_of(const std::string& name) const;
  /// The clip's file as it is now, with that take first.
  ClipFile read(const std::string& name, ReadOptions options) const;

  /// Frees the versions of files that `next` has replaced or lost, though something may still hold this library.
  void give_way_to(const Library& next) const;

  /// A version of a file that has yet to be read.
  std::shared_ptr<LibraryFile> make_file(FileRecipe recipe) const;

  /// How much to read of a file that nobody has asked for. It has to be all, if it is to replace one that is in memory.
  LibraryFile::Depth depth_for(const LibraryFile& file, LibraryFile::Depth usual) const;

 private:
  Library(std::shared_ptr<const LibraryConfig> config, std::shared_ptr<MemoryBudget> budget, const Listing& listing,
          LibraryIndex::AbsentClips absent);
  Library(const std::shared_ptr<const LibraryConfig>& config, std::shared_ptr<MemoryBudget> budget);

  void take_over(const Library& earlier, const Arrivals& arrivals);
  LibraryEntry entry_for(const std::shared_ptr<LibraryFile>& file, const std::string& name,
                         const LibraryEntry* earlier);

  std::shared_ptr<const LibraryConfig> config_;
  std::shared_ptr<MemoryBudget> budget_;
  LibraryIndex index_;
  std::vector<LibraryEntry> entries_;
  std::vector<ClipChange> changes_;
};

}  // namespace mocapd
