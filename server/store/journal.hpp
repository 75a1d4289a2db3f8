#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "json/document.hpp"
#include "support/descriptor.hpp"

namespace mocapd {

/// The most bytes in `state.json`, and in one journal.
inline constexpr std::size_t kLargestStateFile = std::size_t{1} << 30U;

/// A file that records are added to, one to a line. One thread adds at a time, and any may sync.
class Journal {
 public:
  /// Makes it, empty. Throws StorageError.
  explicit Journal(std::filesystem::path path);

  std::size_t bytes() const { return bytes_; }

  /// False once it has been deleted, or has a part of a record that could not be taken out again.
  bool is_usable() const;

  /// With `sync`, the record is on the disk when this returns. Without, it survives the process but not a power cut.
  /// If this throws StorageError, the record is not there.
  void append(const OrderedJson& record, bool sync);

  void sync() const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
  std::size_t bytes_ = 0;
  bool is_torn_ = false;
};

struct JournalReading {
  std::size_t records = 0;  ///< That were used.
  bool is_torn = false;     ///< Its last line was never finished, and so was never acknowledged.
  /// This is the first line that is wrong in any other way. Nothing from there on was used.
  std::optional<std::string> damage;
};

/// Gives `use` each record in turn. That may throw InputError.
JournalReading read_journal(const std::filesystem::path& path, const std::function<void(const Json& record)>& use);

}  // namespace mocapd
