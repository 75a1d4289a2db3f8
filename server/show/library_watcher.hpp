#pragma once

#include "show/stage_editor.hpp"

namespace mocapd {

/// Keeps the editor's library in step with the files. It polls, which works on network shares and in containers,
/// where the kernel's notifications do not. Any thread but the tick's and the network's may use it.
class LibraryWatcher {
 public:
  LibraryWatcher(StageEditor& editor, Events& events, std::stop_token stop)
      : editor_(editor), events_(events), stop_(std::move(stop)) {}

  /// Takes in the files that have held still since the last look. Returns how long to wait before the next.
  std::chrono::nanoseconds look();

  /// Takes in every file as it is, and reads `clip` again in any case. Throws InputError.
  std::vector<ClipChange> reload(const std::optional<std::string>& clip);

  /// Reads the stage file again, and has the show follow it. If that or `check` throws, nothing has changed.
  void reload_stage(const std::filesystem::path& path, const std::function<void(const Stage&)>& check);

 private:
  std::vector<ClipChange> take_in(const Listing& listing, const std::string& reread);
  void announce(const std::vector<ClipChange>& changes);

  StageEditor& editor_;
  Events& events_;
  std::stop_token stop_;  ///< Ends any compile.
  std::mutex mutex_;
  Listing last_listing_;
  std::string last_failure_;
};

}  // namespace mocapd
