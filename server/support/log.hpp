#pragma once

// The log, on standard error. Every message is one line, whatever text it quotes. Not for the tick thread.

#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace mocapd::log {

enum class Level { Debug, Info, Warning, Error, Off };

void set_level(Level level);
void write(Level level, std::string_view message);

template <class... Arguments>
void debug(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::Debug, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void info(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::Info, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void warning(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::Warning, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::Error, fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace mocapd::log
