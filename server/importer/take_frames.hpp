#pragma once

#include <optional>

#include "importer/take_keys.hpp"

namespace mocapd {

/// The times at which a take is sampled.
struct TakeFrames {
  double start = 0;  ///< Seconds, on the file's own clock.
  double rate = 0;
  std::size_t count = 0;

  double time(std::size_t frame) const { return start + static_cast<double>(frame) / rate; }
  double slack() const;  ///< The seconds by which a key may miss its frame.
};

/// The frames lie on the keys of a baked take, and cover as much of its span as has keys. It
/// throws `Refusal` if there are too many.
TakeFrames frames_of(const TakeKeys& keys, std::optional<double> file_rate);

}  // namespace mocapd
