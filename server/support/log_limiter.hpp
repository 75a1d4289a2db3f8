#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

namespace mocapd {

/// Keeps a warning that repeats from filling the log. In each window, a text is let through once, and a kind of text a
/// few times. One thread uses it at a time.
class LogLimiter {
 public:
  static constexpr std::chrono::seconds kWindow{10};
  static constexpr std::size_t kMostOfAKind = 20;

  /// Nothing if the message is to be left out. Otherwise, how many of its kind were since the last that was not.
  std::optional<std::size_t> admit(std::string_view kind, const std::string& text, std::chrono::nanoseconds now) {
    Kind& entry = kinds_[kind];
    if (entry.texts.empty() || now - entry.since >= kWindow) {
      entry.since = now;
      entry.texts.clear();
    }
    if (entry.texts.size() < kMostOfAKind && entry.texts.insert(text).second) return std::exchange(entry.left_out, 0);
    ++entry.left_out;
    return std::nullopt;
  }

 private:
  struct Kind {
    std::chrono::nanoseconds since{};
    std::set<std::string> texts;
    std::size_t left_out = 0;
  };

  std::map<std::string_view, Kind> kinds_;  ///< By format string, of which the program has only so many.
};

}  // namespace mocapd
