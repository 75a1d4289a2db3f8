#pragma once

// Gaits for tests and benchmarks, and a crowd that is watched as it wanders.

#include <filesystem>

#include "steering/crowd/wander.hpp"

namespace mocapd::testing {

/// On the rig of the first, with their mirror images.
std::shared_ptr<const Gait> gait_of(const std::vector<std::shared_ptr<const Capture>>& captures);

/// Of `kRealWalk` alone.
std::shared_ptr<const Gait> three_steps();

/// The takes in `locomotion` below the folder MOCAPD_CORPUS, in order. There are none if it is absent.
std::vector<std::shared_ptr<const Capture>> corpus_locomotion();

/// The worst that was seen of a crowd's pelvises, in every frame of their walks.
struct CrowdRecord {
  double nearest_pair = 1e9;    ///< Metres.
  double furthest_outside = 0;  ///< Metres.
  Seconds longest_stay{};       ///< Within half a metre of one spot.
  double metres_walked = 0;     ///< By all of them.
};

/// `each_hour` is called as each hour ends.
CrowdRecord watch_crowd(const std::shared_ptr<const Gait>& gait, const WanderSettings& settings, std::size_t count,
                        Seconds length, const std::function<void(const CrowdRecord&)>& each_hour = {});

}  // namespace mocapd::testing
