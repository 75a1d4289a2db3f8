#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "library/library.hpp"
#include "rig/take.hpp"

namespace mocapd {

/// Takes that have been made. Each stays for as long as anything plays it, and the most recent ones stay longer, since
/// fitting a long clip to another rig takes seconds. Any thread may use it.
class TakeCache {
 public:
  static constexpr std::size_t kUsualBudget = std::size_t{512} << 20U;

  /// `budget` is the bytes of retargeted or mirrored motion that it keeps. The latest take is kept whatever its size.
  explicit TakeCache(std::size_t budget = kUsualBudget) : budget_(budget) {}

  /// See make_take.
  std::shared_ptr<const Take> get(const std::shared_ptr<const Capture>& capture, const std::shared_ptr<const Rig>& rig,
                                  bool mirrored, IdleFingers fingers);

  /// Stops keeping the takes of clips that `library` has replaced or lost.
  void keep_only(const Library& library);

 private:
  struct Entry {
    // While these two live, the addresses in its key cannot be used again.
    std::weak_ptr<const Capture> capture;
    std::weak_ptr<const Rig> rig;

    std::weak_ptr<const Take> take;
    std::shared_ptr<const Take> kept;  ///< Null once it is over the budget.
    std::size_t bytes = 0;
    std::uint64_t last_use = 0;
  };

  void trim();

  std::size_t budget_;
  std::mutex mutex_;
  std::map<std::tuple<const Capture*, const Rig*, bool, IdleFingers>, Entry> entries_;
  std::uint64_t uses_ = 0;
};

}  // namespace mocapd
