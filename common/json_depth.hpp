#pragma once

#include <cstddef>
#include <string_view>

namespace mocapd {

/// Whether JSON has more than `most` levels of lists and objects. Code that recurses must not be given such text.
inline bool nests_deeper_than(std::string_view json, std::size_t most) {
  const auto last_of_comment = [&](std::size_t start) {
    const bool is_block = json.substr(start, 2) == "/*";
    const std::size_t end = is_block ? json.find("*/", start + 2) : json.find_first_of("\r\n", start);
    return end == std::string_view::npos ? json.size() : end + (is_block ? 1 : 0);
  };
  std::size_t depth = 0;
  bool is_in_text = false;
  for (std::size_t at = 0; at < json.size() && depth <= most; ++at) {
    const char c = json[at];
    if (c == '"') is_in_text = !is_in_text;
    if (is_in_text && c == '\\') ++at;
    if (!is_in_text && c == '/') at = last_of_comment(at);
    if (!is_in_text && (c == '[' || c == '{')) ++depth;
    if (!is_in_text && (c == ']' || c == '}') && depth > 0) --depth;
  }
  return depth > most;
}

}  // namespace mocapd
