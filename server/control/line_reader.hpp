#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mocapd {

/// Splits a stream of bytes into lines, in bounded memory.
class LineReader {
 public:
  struct Line {
    std::string text;
    bool too_long = false;  ///< If so it has no text, and the rest of it is discarded as it arrives.
  };

  explicit LineReader(std::size_t longest) : longest_(longest) {}

  void append(std::string_view bytes) { buffer_ += bytes; }
  std::string_view unread() const { return std::string_view(buffer_).substr(start_); }

  /// Nothing until a line is whole, or is known to be too long.
  std::optional<Line> next();

 private:
  std::size_t longest_;
  std::string buffer_;
  std::size_t start_ = 0;     ///< Of the next line.
  std::size_t searched_ = 0;  ///< There is no line end between start_ and here.
  bool discarding_ = false;
};

}  // namespace mocapd
