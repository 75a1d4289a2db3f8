#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "formats/repair/survey.hpp"
#include "library/clip_listing.hpp"

namespace mocapd {

struct LibraryClip {
  std::string name;  ///< Its path below its folder, without the extension unless another clip differs only in that.
  std::string file;  ///< The same, always with the extension.
  ListedFile listed;
  ClipSettings settings;
  ListedFile t_pose_file;  ///< The other file that its T-pose was read from, if there is one.

  std::shared_ptr<const Capture> capture;  ///< The last good version. Null if there has been none.
  std::string error;                       ///< Why the file was skipped when it was last read, if it was.

  std::string format;
  Survey survey;
  std::vector<std::string> warnings;
  bool is_cut_short = false;

  /// Where its file has several, each one, with `#` and its own name after `name` and `file`.
  std::vector<LibraryClip> animations;
};

struct ClipChange {
  enum class Kind { Added, Changed, Removed, Failed };

  Kind kind = Kind::Added;
  std::string clip;
  std::string error;
};

inline constexpr std::array<std::string_view, 4> kClipChangeNames = {"added", "changed", "removed", "failed"};

/// Every clip that the stage can play. It is immutable: a change to the files makes a new one, which shares the rest.
class Library {
 public:
  /// Loads on all cores. A bad file is logged and skipped. A bad folder or setting throws InputError with its path.
  explicit Library(LibraryConfig config);

  /// The same, but it reads only the files that are new or changed since `earlier`, or whose settings are.
  /// A file that has become unusable keeps its earlier version.
  Library(const LibraryConfig& config, const Library& earlier);

  /// `earlier`, brought up to date with `listing` in that way. The file `reread` is read whether or not it changed.
  Library(const Library& earlier, const Listing& listing, const std::string& reread);

  const LibraryConfig& config() const { return config_; }

  /// In the order of their files, the skipped ones too.
  const std::vector<LibraryClip>& clips() const { return clips_; }

  /// How it differs from the library that it was made from.
  const std::vector<ClipChange>& changes() const { return changes_; }

  /// By name, with or without the extension. Throws InputError if there is no such clip or it was skipped.
  const LibraryClip& find(const std::string& name) const;

  bool has(const std::string& name) const;

  /// As `find`, but it may be one that was skipped.
  const LibraryClip& entry(const std::string& name) const;

  /// The file of a clip that is here or is in `listing`. Throws InputError if there is none.
  std::string file_of(const std::string& name, const Listing& listing) const;

  /// Null if there is none.
  const LibraryClip* by_file(const std::string& file) const;

  /// The clip's file as it is now. Throws InputError.
  ClipFile read(const LibraryClip& clip, bool with_ranges = false) const;

 private:
  void index(const Listing& listing);
  void apply_settings(bool may_be_absent);
  ListedFile t_pose_file_of(const LibraryClip& clip) const;
  void update(const Library& earlier, const std::string& reread);
  void load_all(const std::vector<std::size_t>& indices, bool throws_for_settings);
  void load(LibraryClip& clip) const;
  void prepare(LibraryClip& clip, ClipFile file) const;
  void name_animations();
  void keep_if_better(LibraryClip& clip, const LibraryClip* earlier);
  Pose t_pose_for(const Clip& clip, const ClipSettings::TPose& source) const;
  std::size_t index_of(const std::string& name) const;

  LibraryConfig config_;
  std::vector<LibraryClip> clips_;
  std::map<std::string, std::size_t> by_name_;
  std::map<std::string, std::pair<std::size_t, std::size_t>> animations_by_name_;
  std::vector<ClipChange> changes_;
};

}  // namespace mocapd
