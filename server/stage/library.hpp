#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "motion/take.hpp"
#include "stage/survey.hpp"

namespace mocapd {

struct LibraryConfig {
  std::vector<std::filesystem::path> folders;
  std::map<std::string, std::filesystem::path> files;  ///< Single clips, by the names that they are to have.
  std::map<std::string, ClipSettings> clips;
};

struct LibraryClip {
  std::string name;  ///< Its path below its folder, without the extension unless another clip differs only in that.
  std::string file;  ///< The same, always with the extension.
  std::filesystem::path path;

  std::shared_ptr<const Capture> capture;  ///< Null if the file was skipped.
  std::string error;                       ///< Why it was.

  std::string format;
  Survey survey;
  std::vector<std::string> warnings;
};

/// Every clip that the stage can play. One thread uses it at a time.
class Library {
 public:
  static constexpr std::size_t kMostClips = 100'000;

  /// Loads on all cores. A bad file is logged and skipped. A bad folder or setting throws InputError with its path.
  explicit Library(const LibraryConfig& config);

  /// In the order of their names, the skipped ones too.
  const std::vector<LibraryClip>& clips() const { return clips_; }

  /// By name, with or without the extension. Throws InputError if there is no such clip or it was skipped.
  const LibraryClip& find(const std::string& name) const;

  /// The clip as `rig` plays it. A take is made once, and lives for as long as a timeline uses it.
  std::shared_ptr<const Take> take(const LibraryClip& clip, const std::shared_ptr<const Capture>& rig, bool mirrored);

 private:
  void scan(const LibraryConfig& config);
  void load_all(const LibraryConfig& config);
  void load(LibraryClip& clip, const ClipSettings& settings) const;
  Pose t_pose_for(const Clip& clip, const ClipSettings::TPose& source) const;
  std::size_t index_of(const std::string& name) const;

  std::vector<LibraryClip> clips_;
  std::map<std::string, std::size_t> by_name_;
  std::map<std::tuple<const Capture*, const Capture*, bool>, std::weak_ptr<const Take>> takes_;
};

}  // namespace mocapd
