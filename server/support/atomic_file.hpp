#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mocapd {

/// A file that is written aside and renamed by `commit`, so that a failure leaves the old one whole.
/// Every failure throws StorageError with the file's name.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  ~AtomicFile();

  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);

  /// When it returns, the file and its name are on the disk.
  void commit();

 private:
  void flush();

  std::filesystem::path path_;
  std::filesystem::path aside_;  ///< Empty once it has been renamed.
  int descriptor_ = -1;
  std::string buffer_;
};

/// Throws StorageError, which names `path`.
void write_all(int descriptor, std::string_view bytes, const std::filesystem::path& path);

/// Puts a new file's name on the disk, where the file system has a way to.
void sync_folder_of(const std::filesystem::path& path);

/// Removes what a killed process left half written in `folder`. Nothing else may be writing there.
void remove_unfinished_files(const std::filesystem::path& folder);

/// Throws StorageError, with the reason that `errno` gives.
[[noreturn]] void fail_writing(const std::filesystem::path& path);

}  // namespace mocapd
