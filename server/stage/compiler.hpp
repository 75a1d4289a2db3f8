#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "library/library.hpp"
#include "timeline/timeline.hpp"

namespace mocapd {

/// Makes timelines, and remembers each of them and its takes for as long as anything uses it. Compiling the same
/// playlist again therefore costs nothing, so a change can be rehearsed before it takes any lock. Any thread may use
/// it.
class Compiler {
 public:
  /// An item that has no capture gets the library's. Throws InputError, with a path such as `items[2].out`.
  std::shared_ptr<const Timeline> compile(const Library& library, const std::shared_ptr<const Capture>& rig,
                                          Playlist playlist, IdleFingers fingers);

 private:
  std::shared_ptr<const Take> take_for(const Item& item, const Capture& rig, IdleFingers fingers);

  std::mutex mutex_;
  std::map<std::tuple<const Capture*, const Capture*, bool, IdleFingers>, std::weak_ptr<const Take>> takes_;

  /// By the sum of their items' ids.
  std::multimap<std::pair<ItemId, IdleFingers>, std::weak_ptr<const Timeline>> timelines_;
  std::size_t timelines_after_sweep_ = 0;
};

}  // namespace mocapd
