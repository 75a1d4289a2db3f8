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

/// A whole file in memory, as 8-bit text: UTF-16 is converted, and a byte order mark or a closing Ctrl-Z is dropped.
class TextFile {
 public:
  /// Throws InputError if the file cannot be read or has more than `max_bytes`.
  TextFile(const std::filesystem::path& path, std::size_t max_bytes);

  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;

  const Source& source() const { return source_; }

  /// As they are in the file, which may not be text at all.
  std::string_view bytes() const { return {bytes_.get(), size_}; }

 private:
  std::unique_ptr<char[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): not zeroed, unlike a string.
  std::size_t size_ = 0;
  std::string converted_;
  Source source_;
};

/// The text in `bytes`, as TextFile gives it. The result points into `bytes` or into `storage`.
std::string_view decode_text(std::string_view bytes, std::string& storage);

}  // namespace mocapd
