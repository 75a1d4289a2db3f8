#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace mocapd {

/// Without the spaces, line ends and no-break spaces around it.
inline std::string_view trim(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\f", "\v", "\xC2\xA0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

/// Without the byte order marks that UTF-8 text may start with.
inline std::string_view without_marks(std::string_view text) {
  while (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text;
}

/// Without the space, Ctrl-Z or zeros that a file may end with.
inline std::string_view without_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(std::string_view("\x1A\0 \t\r\n", 6)) + 1);
}

/// The token or password in the text of a file. The server and mocapctl must find the same one.
inline std::string_view secret_in(std::string_view text) { return trim(without_padding(without_marks(text))); }

}  // namespace mocapd
