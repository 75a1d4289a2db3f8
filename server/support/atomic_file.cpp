#include "support/atomic_file.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/secret.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 18U;

/// Writing to a link replaces the file that it leads to, and keeps the link.
std::filesystem::path through_links(const std::filesystem::path& path) {
  std::error_code failure;
  if (!std::filesystem::is_symlink(path, failure)) return path;
  const std::filesystem::path target = std::filesystem::canonical(path, failure);
  return failure ? path : target;
}

}  // namespace

AtomicFile::AtomicFile(const std::filesystem::path& path)
    : path_(through_links(path)), aside_(path_.parent_path() / fmt::format(".mocapd-{:016x}.part", random_id())) {
  struct stat old {};
  const bool replaces = ::stat(path_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) {
    throw StorageError(fmt::format("{}: cannot be written: Not a regular file", path_.string()));
  }
  descriptor_ = ::open(aside_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_writing(path_);
  if (replaces) ::fchmod(descriptor_, old.st_mode);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!aside_.empty()) ::unlink(aside_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= kBufferBytes) flush();
}

void AtomicFile::commit() {
  flush();
  if (::fsync(descriptor_) != 0 || ::close(std::exchange(descriptor_, -1)) != 0) fail_writing(path_);
  if (::rename(aside_.c_str(), path_.c_str()) != 0) fail_writing(path_);
  aside_.clear();
  sync_folder_of(path_);
}

void AtomicFile::flush() {
  write_all(descriptor_, buffer_, path_);
  buffer_.clear();
}

void write_all(int descriptor, std::string_view bytes, const std::filesystem::path& path) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_writing(path);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void sync_folder_of(const std::filesystem::path& path) {
  const Descriptor folder(::open((path.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC));
  if (folder) ::fsync(folder.number());
}

void remove_unfinished_files(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(".mocapd-") && name.ends_with(".part")) std::filesystem::remove(entry.path(), ignored);
  }
}

void fail_writing(const std::filesystem::path& path) {
  throw StorageError(fmt::format("{}: cannot be written: {}", path.string(), std::generic_category().message(errno)));
}

}  // namespace mocapd
