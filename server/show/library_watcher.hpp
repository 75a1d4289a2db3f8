#pragma once

#include <mutex>

#include "library/library_scanner.hpp"
#include "show/stage_editor.hpp"

namespace mocapd {

/// Keeps the editor's library in step with the files. It polls, which works on network shares and in containers,
/// where the kernel's notifications do not. A new or changed file is examined in the background, and joins the library
/// only then. Any thread but the tick's and the network's may use it.
class LibraryWatcher {
 public:
  LibraryWatcher(StageEditor& editor, Events& events, std::stop_token stop)
      : editor_(editor), events_(events), stop_(std::move(stop)) {}

  /// Has the files that the library started with examined, for the list of clips.
  void examine_library();

  /// Waits a few seconds at most for that, and not for a file that is slow.
  void wait_for_examination();

  /// Takes in the files that have held still since the last look. Returns how long to wait before the next.
  std::chrono::nanoseconds look();

  /// Takes in every file as it is, and reads `clip` again in any case. It waits only a few seconds for imports of
  /// other files. Throws InputError or Cancelled.
  std::vector<ClipChange> reload(const std::optional<std::string>& clip);

  /// The same for one file, by its path below its folder. It waits for no other.
  void reload_file(const std::string& file);

  /// Reads the stage file again, and has the show follow it. If that or `check` throws, nothing has changed.
  void reload_stage(const std::filesystem::path& path, const std::function<void(const Stage&)>& check);

 private:
  /// A new version of a file, on its way into the library.
  struct Arrival {
    const std::shared_ptr<LibraryFile> file;
    std::optional<LibraryFile::Depth> ordered;  ///< What the scanner has been asked for.
    bool is_over = false;                       ///< It has joined the library, or has been given up.
    std::optional<ClipChange> change;           ///< If it has joined.
  };
  using Arrivals = std::map<std::string, std::shared_ptr<Arrival>>;

  /// Notes the files of `listing` that the library lacks or has in another version, and the file `reread`.
  void expect(Listing listing, const std::string& reread);
  /// Whether it has been examined as far as it needs to be. If not, the scanner has now been asked to.
  bool is_ready(Arrival& arrival, const Library& library);
  /// Makes a library of the expected files, as far as they have been examined. Returns its changes.
  std::vector<ClipChange> take_in();
  void announce(const std::vector<ClipChange>& changes);
  void give_back_memory(const Library& library);

  StageEditor& editor_;
  Events& events_;
  std::stop_token stop_;  ///< Ends any compile.
  LibraryScanner scanner_;

  std::mutex mutex_;
  Listing last_listing_;
  std::optional<Listing> expected_;                            ///< Nothing while the library is up to date.
  LibraryFile::Depth usual_depth_ = LibraryFile::Depth::Kept;  ///< For the arrivals.
  Arrivals arrivals_;
  std::string last_failure_;
  std::size_t files_examined_ = 0;  ///< When memory was last given back.
};

}  // namespace mocapd
