#pragma once

// Clips for tests and benchmarks: made from a formula, or real.

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "timeline/timeline.hpp"

namespace mocapd::testing {

using Animation = std::function<void(double seconds, Pose& pose)>;

/// Hips at the origin, and a Nose one metre in front of them.
Skeleton stick();

/// A symmetric figure in a T-pose, facing +Z. With `legs` at 1, its hips are 1 m up and its toes on the floor.
Skeleton person(float legs = 1, const std::string& prefix = "");

/// `animate` is given the rest pose for each frame. The clip is in metres, with Y up.
std::shared_ptr<const Capture> animated(const Skeleton& skeleton, double seconds, double rate,
                                        const Animation& animate);

/// The stick 1 m up, going along +Z at 1 m/s for 4 s while it turns at `degrees_a_second`.
std::shared_ptr<const Capture> glider(double degrees_a_second = 0, double rate = 10);

/// One of the takes in Debian's assimp-testmodels, from the folder MOCAPD_CLIPS if that is set.
/// A name that is an absolute path is that file, without its extension.
std::filesystem::path real_clip_path(const std::string& name);
std::shared_ptr<const Capture> real_capture(const std::string& name);

/// The stretch of 01_03 that walks. It is three steps.
inline constexpr std::pair kRealWalk(0.05_s, 2.25_s);

/// Every item plays `capture`, or the one of `others` whose file name it gives.
std::shared_ptr<const Timeline> compile(const std::shared_ptr<const Capture>& capture, const Playlist& playlist,
                                        const std::vector<std::shared_ptr<const Capture>>& others = {},
                                        const Timeline* earlier = nullptr);

Figure figure_at(const Timeline& timeline, double seconds);
Pose world_at(const Timeline& timeline, double seconds);

/// The direction of a rotation's +Z, in degrees from +Z towards +X.
double heading_of(const Quat& rotation);

inline constexpr Blend kHardCut{.seconds = 0_s};

}  // namespace mocapd::testing
