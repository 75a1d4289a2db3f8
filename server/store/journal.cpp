#include "store/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <unistd.h>

#include "support/atomic_file.hpp"
#include "support/error.hpp"

namespace mocapd {

Journal::Journal(std::filesystem::path path)
    : path_(std::move(path)),
      file_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666)) {
  if (!file_) fail_writing(path_);
  sync_folder_of(path_);
}

bool Journal::is_usable() const {
  struct stat status {};
  return !is_torn_ && ::fstat(file_.number(), &status) == 0 && status.st_nlink > 0;
}

void Journal::append(const OrderedJson& record, bool sync) {
  const std::string line = to_text(record) + '\n';
  if (bytes_ + line.size() > kLargestStateFile) {
    throw StorageError(fmt::format("{}: would be over the limit of {} bytes", path_.string(), kLargestStateFile));
  }
  try {
    write_all(file_.number(), line, path_);
    if (sync && ::fdatasync(file_.number()) != 0) fail_writing(path_);
  } catch (const StorageError&) {
    is_torn_ = ::ftruncate(file_.number(), static_cast<off_t>(bytes_)) != 0;
    throw;
  }
  bytes_ += line.size();
}

void Journal::sync() const { ::fdatasync(file_.number()); }

JournalReading read_journal(const std::filesystem::path& path, const std::function<void(const Json& record)>& use) {
  JournalReading reading;
  try {
    const FileBytes file(path, kLargestStateFile);
    for (std::string_view rest = file.view(); !rest.empty(); ++reading.records) {
      const std::size_t end = rest.find('\n');
      const std::string_view line = rest.substr(0, end);

      // A power cut can leave zeros in place of a part of the last line, and its end all the same.
      reading.is_torn =
          end == std::string_view::npos || (end + 1 == rest.size() && line.find('\0') != std::string_view::npos);
      if (reading.is_torn) break;
      use(parse_json({"the record", line}, 2 * kMostJsonDepth));
      rest.remove_prefix(end + 1);
    }
  } catch (const InputError& error) {
    reading.damage = fmt::format("{}:{}: {}", path.string(), reading.records + 1, error.what());
  }
  return reading;
}

}  // namespace mocapd
