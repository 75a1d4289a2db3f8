#pragma once

#include <optional>
#include <string>
#include <vector>

#include "motion/seconds.hpp"

namespace mocapd {

inline constexpr std::size_t kMostGaits = 256;
inline constexpr std::size_t kMostGaitClips = 1000;

/// A named set of locomotion clips, as people write it.
struct GaitSettings {
  struct Part {
    std::string clip;  ///< A `*` in it matches any run of characters.
    std::optional<Seconds> in;
    std::optional<Seconds> out;

    bool operator==(const Part&) const = default;
  };

  std::vector<Part> clips;
  bool mirror = true;

  bool operator==(const GaitSettings&) const = default;
};

class Library;

/// The clips that a name with a `*` matches, in the library's order, or else that name alone. After a `#`, it matches
/// the takes of a file. Throws InputError if it matches nothing.
std::vector<std::string> clips_matching(const Library& library, const std::string& pattern);

}  // namespace mocapd
