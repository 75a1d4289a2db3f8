#pragma once

#include <deque>
#include <optional>
#include <utility>

#include "common.hpp"
#include "roster.hpp"

namespace mocapd::client {

/// The recent frames of each character, by its name and in the order of their ticks, each tick once.
class History {
 public:
  using SharedFrame = std::shared_ptr<const Frame>;

  /// Where a frame stands in its character's stream.
  struct Stamp {
    std::uint64_t tick = 0;
    Nanoseconds time{};
  };

  static constexpr std::size_t max_frames = 4096;  ///< For each character.

  /// The characters have equal shares of so many bytes for each second of the span, and for no less than two seconds.
  static constexpr std::size_t bytes_per_second = std::size_t{128} << 20;
  static constexpr std::size_t frames_despite_share = 4;  ///< For each character.

  /// Keeps enough to reach `span` back from each character's newest frame.
  explicit History(Nanoseconds span);

  /// Returns the stamp of what was the character's newest frame until now, if it had any.
  std::optional<Stamp> add(SharedFrame frame);

  /// Drops a character's frames, unless another has taken its name.
  void forget(const Description& character);
  void clear() { tracks_.clear(); }

  /// The last frame up to `time` and the first after it. Beyond either end, that end twice. Null if there are none.
  std::pair<SharedFrame, SharedFrame> around(std::string_view character, Nanoseconds time) const;

 private:
  /// It repeats parts of the frame, since a crowd's frames are too many to stay in the processor's cache.
  struct Entry : Stamp {
    std::span<const float> values;
    SharedFrame frame;
  };

  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::size_t most_frames_like(const Frame& frame) const;
  void prefetch_upcoming() const;

  Nanoseconds span_;
  std::size_t max_bytes_;
  Roster<std::string, std::deque<Entry>, NameHash> tracks_;  ///< None is empty.
};

}  // namespace mocapd::client
