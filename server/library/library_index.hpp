#pragma once

#include "library/clip_listing.hpp"

namespace mocapd {

/// How one take is to be read.
struct TakeRecipe {
  ClipSettings settings;
  ListedFile t_pose_file;   ///< The other file that has its T-pose, if there is one.
  std::string t_pose_take;  ///< In that file.

  bool operator==(const TakeRecipe&) const = default;
};

/// All that decides what a file's clips are. While it stays the same, the file need not be read again.
struct FileRecipe {
  std::string file;  ///< Its path below its folder.
  ListedFile listed;
  TakeRecipe common;
  std::map<std::string, TakeRecipe> takes;  ///< Those that have settings of their own.

  const TakeRecipe& of_take(const std::string& take) const { return takes.contains(take) ? takes.at(take) : common; }

  /// See FileFormat::is_imported.
  bool is_imported() const;

  /// Whether its settings name joints, times or takes, which only reading it can check.
  bool has_settings_to_check() const;

  bool operator==(const FileRecipe&) const = default;
};

/// The names of a library's files, and the settings of each. It reads no file.
class LibraryIndex {
 public:
  /// What a clip's name means. Only the file can tell whether it has that take.
  struct Place {
    std::size_t file = 0;
    std::string take;  ///< Empty for the file's first.
  };

  enum class AbsentClips { Refused, Ignored };

  /// Settings for a clip that is not there throw InputError with their path, unless they are to be ignored.
  LibraryIndex(const LibraryConfig& config, const Listing& listing, AbsentClips absent);

  /// In the order of their files.
  const std::vector<FileRecipe>& recipes() const { return recipes_; }

  /// A file's path, without the extension unless another clip has a better claim to that name.
  const std::string& name_of(std::size_t file) const { return names_[file]; }

  /// By name, with or without the extension, and with or without `#` and a take.
  std::optional<Place> find(const std::string& name) const;
  /// The same, but it throws InputError if there is none.
  Place require(const std::string& name) const;

  /// By exactly its path.
  std::optional<std::size_t> find_file(const std::string& file) const;

 private:
  void give_names();
  std::string hint_for(const std::string& name) const;
  void apply_settings(const LibraryConfig& config, AbsentClips absent);
  void find_t_pose(TakeRecipe& recipe) const;

  std::vector<FileRecipe> recipes_;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> by_name_;
};

}  // namespace mocapd
