#pragma once

#include <map>
#include <mutex>

#include "library/library.hpp"
#include "rig/take.hpp"

namespace mocapd {

/// Takes that have been made. Each stays for as long as anything plays it, and longer if the library's budget has room,
/// since fitting a long clip to another rig takes seconds. Any thread may use it.
class TakeCache {
 public:
  /// See make_take. It logs the curves that the capture moves and the rig lacks.
  std::shared_ptr<const Take> get(const std::shared_ptr<const Capture>& capture, const std::shared_ptr<const Rig>& rig,
                                  bool mirrored, IdleFingers fingers, MemoryBudget& budget);

  /// Forgets the takes of clips that `library` has replaced or lost, and of rigs that have gone.
  void keep_only(const Library& library);

 private:
  struct Entry {
    // While these two live, the addresses in its key cannot be used again.
    std::weak_ptr<const Capture> capture;
    std::weak_ptr<const Rig> rig;
    MemoryBudget::Kept<Take> kept;  ///< Empty once its clip has been replaced.
    std::weak_ptr<const Take> take;

    bool is_of_use() const { return !take.expired() && !capture.expired() && !rig.expired(); }
  };

  std::mutex mutex_;
  std::map<std::tuple<const Capture*, const Rig*, bool, IdleFingers>, Entry> entries_;
};

}  // namespace mocapd
