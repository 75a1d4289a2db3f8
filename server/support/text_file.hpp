#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace mocapd {

/// Some text and the name by which messages call it. It does not own the text.
struct Source {
  std::string name;
  std::string_view text;

  struct Position {
    std::size_t line = 1;
    std::size_t column = 1;  ///< In characters.
  };

  /// Counts from the start, so it is for messages and not for loops. LF, CRLF and CR all end a line.
  Position position_of(std::size_t offset) const;

  /// "name:line:column"
  std::string locate(std::size_t offset) const;
};

/// A whole file in memory.
class FileBytes {
 public:
  /// Throws InputError if the file cannot be read or has more than `max_bytes`.
  FileBytes(const std::filesystem::path& path, std::size_t max_bytes);

  std::string_view view() const { return {bytes_.get(), size_}; }

 private:
  std::unique_ptr<char[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): not zeroed, unlike a string.
  std::size_t size_ = 0;
};

/// A whole file in memory, as `text_of_file` gives it.
class TextFile {
 public:
  /// Throws as FileBytes does.
  TextFile(const std::filesystem::path& path, std::size_t max_bytes);

  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;

  const Source& source() const { return source_; }

 private:
  FileBytes bytes_;
  std::string converted_;
  Source source_;
};

/// A file's bytes, decoded and without padding. The result points into `bytes` or into `storage`.
std::string_view text_of_file(std::string_view bytes, std::string& storage);

}  // namespace mocapd
