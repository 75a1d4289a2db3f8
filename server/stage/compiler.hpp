#pragma once

#include <memory>
#include <stop_token>

#include "stage/gait_cache.hpp"
#include "support/weak_index.hpp"
#include "timeline/timeline.hpp"

namespace mocapd {

inline constexpr std::string_view kNothingToWalkWith =
    R"(needs the character to have a "gait", or the item a "clip" to walk with)";

/// Makes timelines, and remembers each for as long as anything uses it. Compiling the same playlist again therefore
/// costs next to nothing, so a change can be tried before it takes any lock. Playlists that differ only in their
/// ids share what is compiled. Any thread may use it.
class Compiler {
 public:
  /// What a playlist is compiled for.
  struct Target {
    std::shared_ptr<const Rig> rig;
    IdleFingers fingers = IdleFingers::Relaxed;
    const Timeline* earlier = nullptr;  ///< One that may have seams in common with it.

    // Only marks need these two.
    std::shared_ptr<const Gait> gait;
    std::optional<Placement> start;  ///< See Staging.
  };

  /// An item that has no capture gets the library's.
  /// Throws InputError, with a path such as `items[2].out`, or Cancelled.
  std::shared_ptr<const Timeline> compile(const Library& library, Playlist playlist, const Target& target,
                                          const std::stop_token& stop);

  TakeCache& takes() { return takes_; }
  GaitCache& gaits() { return gaits_; }

 private:
  struct Original;

  Staging staging_for(const Library& library, const Playlist& playlist, const Target& target,
                      const std::stop_token& stop);
  std::vector<std::shared_ptr<const Take>> takes_for(const Library& library, const Playlist& playlist,
                                                     const Target& target, const std::stop_token& stop);

  TakeCache takes_;
  GaitCache gaits_{takes_};
  // Each hash includes the fingers, which a timeline does not know.
  WeakIndex<Timeline> by_ids_;
  WeakIndex<Original> by_motion_;  ///< None that has marks.
};

}  // namespace mocapd
