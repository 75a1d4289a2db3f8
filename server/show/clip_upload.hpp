#pragma once

#include "show/library_watcher.hpp"
#include "support/atomic_file.hpp"

namespace mocapd {

/// What all the uploads of one show share. Any thread may use it.
struct UploadServices {
  static constexpr int kMostAtOnce = 8;

  StageEditor& editor;
  LibraryWatcher& watcher;
  std::atomic<int> running = 0;
  std::mutex placing;  ///< Held from the last look for a conflict until the library has the file.
};

/// There are too many uploads at once, so the same one may work later.
class UploadsBusy : public InputError {
 public:
  using InputError::InputError;
};

struct UploadResult {
  std::string name;  ///< In the library.
  std::string file;
  std::size_t bytes = 0;
  bool replaced = false;
  std::vector<std::string> clips;  ///< One for each take.
  std::vector<std::string> warnings;
};

/// A file on its way into `library.uploads`. It waits in a hidden folder there, which goes with this object, so nothing
/// sees it until it is whole and has been read. Every method may throw InputError or StorageError.
class ClipUpload {
 public:
  /// `name` is the file's, with its extension. `size` is its bytes, if they are known.
  ClipUpload(UploadServices& services, const std::string& name, bool may_replace, std::optional<std::uint64_t> size);

  const std::string& name() const { return name_; }
  std::size_t bytes() const { return bytes_; }

  void append(std::string_view bytes);

  /// Checks the file, and puts it in the library. It may also throw Cancelled.
  UploadResult finish(const std::stop_token& stop);

 private:
  /// A hidden folder, which counts as one of the running uploads.
  class WaitingFolder {
   public:
    WaitingFolder(std::atomic<int>& running, const std::filesystem::path& uploads);
    ~WaitingFolder();
    WaitingFolder(const WaitingFolder&) = delete;
    WaitingFolder& operator=(const WaitingFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

   private:
    std::atomic<int>& running_;
    std::filesystem::path path_;
  };

  void check_size(std::uint64_t bytes) const;
  /// Whether it would replace a file. Throws if it may not, or if it would take the name of another clip.
  bool check_conflicts() const;
  FileSummary read(const std::stop_token& stop) const;

  UploadServices& services_;
  std::string name_;
  bool may_replace_;
  std::optional<std::uint64_t> size_;
  std::size_t most_bytes_ = 0;
  std::filesystem::path path_;  ///< Where it is to be.
  std::string file_;            ///< The same, below its folder of the library.
  std::optional<WaitingFolder> folder_;
  std::optional<AtomicFile> waiting_;
  std::size_t bytes_ = 0;
};

}  // namespace mocapd
