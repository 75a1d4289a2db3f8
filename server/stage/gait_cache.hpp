#pragma once

#include <map>
#include <mutex>
#include <stop_token>

#include "stage/take_cache.hpp"
#include "steering/gait/gait.hpp"
#include "timeline/timeline.hpp"

namespace mocapd {

/// Gaits and idles that have been made, each for as long as anything uses it. Any thread may use it.
class GaitCache {
 public:
  /// What a gait is made for.
  struct Target {
    const Library& library;
    std::shared_ptr<const Rig> rig;
    IdleFingers fingers = IdleFingers::Relaxed;
    std::stop_token stop;
  };

  explicit GaitCache(TakeCache& takes) : takes_(takes) {}

  // These two throw InputError or Cancelled.

  /// One of the library's. An error says which, and has no path.
  std::shared_ptr<const Gait> named(const std::string& name, const Target& target);
  /// Of a mark's one clip, which has been found. An error has the path of one of the item's fields.
  std::shared_ptr<const Gait> of_cycle(const Item& item, const Target& target);

  /// All of a timeline, on a humanoid, as one clip. Throws InputError if it is too long.
  std::shared_ptr<const GaitClip> idle(const std::shared_ptr<const Timeline>& timeline);

 private:
  using Key = std::pair<const Rig*, std::vector<std::tuple<const Take*, Seconds, Seconds>>>;

  std::shared_ptr<const Gait> gait_of(const Target& target, std::span<const Cut> cuts, std::span<const Cut> mirrored);

  TakeCache& takes_;
  std::mutex mutex_;
  // A gait or an idle keeps alive whatever its key points to.
  std::map<Key, std::weak_ptr<const Gait>> gaits_;
  std::map<const Timeline*, std::weak_ptr<const GaitClip>> idles_;
};

/// The clip whose rig a character takes from its gait. Throws InputError.
std::string first_clip_of_gait(const Library& library, const std::string& gait);

}  // namespace mocapd
