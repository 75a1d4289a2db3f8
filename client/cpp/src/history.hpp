#pragma once

#include <deque>
#include <map>
#include <utility>

#include "common.hpp"

namespace mocapd::client {

/// The recent frames of each character, by its name and in the order of their ticks, each tick once.
class History {
 public:
  using SharedFrame = std::shared_ptr<const Frame>;

  static constexpr std::size_t max_frames = 4096;  ///< For each character.

  /// Keeps enough to reach `span` back from each character's newest frame.
  explicit History(Nanoseconds span) : span_(span) {}

  void add(SharedFrame frame);

  /// Drops a character's frames, unless another has taken its name.
  void forget(const Description& character);
  void clear() { tracks_.clear(); }

  const Frame* newest(std::string_view character) const;

  /// The last frame up to `time` and the first after it. Beyond either end, that end twice. Null if there are none.
  std::pair<SharedFrame, SharedFrame> around(std::string_view character, Nanoseconds time) const;

 private:
  Nanoseconds span_;
  std::map<std::string, std::deque<SharedFrame>, std::less<>> tracks_;  ///< None is empty.
};

}  // namespace mocapd::client
