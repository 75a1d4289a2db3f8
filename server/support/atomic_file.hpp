#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mocapd {

/// A file that is written aside and renamed by `commit`, so that a failure leaves the old one whole.
/// Every failure throws std::runtime_error with the file's name.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  ~AtomicFile();

  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  void flush();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path aside_;  ///< Empty once it has been renamed.
  int descriptor_ = -1;
  std::string buffer_;
};

}  // namespace mocapd
