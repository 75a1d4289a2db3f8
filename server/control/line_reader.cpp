#include "control/line_reader.hpp"

#include <utility>

namespace mocapd {

std::optional<LineReader::Line> LineReader::next() {
  for (std::size_t end = buffer_.find('\n', searched_); end != std::string::npos; end = buffer_.find('\n', searched_)) {
    const std::string_view text = unread().substr(0, end - start_);
    start_ = searched_ = end + 1;
    if (std::exchange(discarding_, false)) continue;
    return text.size() > longest_ ? Line{.too_long = true} : Line{std::string(text)};
  }
  buffer_.erase(0, std::exchange(start_, 0));
  const bool overflows = !discarding_ && buffer_.size() > longest_;
  discarding_ = discarding_ || overflows;
  if (discarding_) buffer_ = std::string();
  searched_ = buffer_.size();
  return overflows ? std::optional(Line{.too_long = true}) : std::nullopt;
}

}  // namespace mocapd
