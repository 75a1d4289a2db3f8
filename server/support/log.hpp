#pragma once

// The log, on standard error. Every message is one line, whatever text it quotes. Not for the tick thread.

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace mocapd::log {

enum class Level { Debug, Info, Warning, Error, Off };
enum class Style { Text, Json };

void set_level(Level level);
void set_style(Style style);

/// While one lives, no caller waits for the log, which loses its oldest lines if nothing reads it, and a warning or an
/// error that repeats is left out for a while. It must be made before other threads start, and outlive them.
class Live {
 public:
  Live();
  ~Live();

  Live(const Live&) = delete;
  Live& operator=(const Live&) = delete;
};

void write(Level level, fmt::string_view format, fmt::format_args arguments);

/// fmt 9 has only the conversion, which fmt 12 deprecates.
template <class FormatString>
fmt::string_view text_of(const FormatString& format) {
  if constexpr (requires { format.get(); }) {
    return format.get();
  } else {
    return format;
  }
}

template <class... Arguments>
void debug(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::Debug, text_of(format), fmt::make_format_args(arguments...));
}

template <class... Arguments>
void info(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::Info, text_of(format), fmt::make_format_args(arguments...));
}

template <class... Arguments>
void warning(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::Warning, text_of(format), fmt::make_format_args(arguments...));
}

template <class... Arguments>
void error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::Error, text_of(format), fmt::make_format_args(arguments...));
}

/// Says why the program ends, whatever the level.
void fatal(std::string_view message);

}  // namespace mocapd::log
