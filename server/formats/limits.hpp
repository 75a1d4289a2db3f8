#pragma once

// The most that a file may hold. docs/formats.md states them for users.

#include <algorithm>
#include <cstddef>

#include "support/text.hpp"

namespace mocapd::limits {

inline constexpr std::size_t kClipFileBytes = std::size_t{2} << 30U;
inline constexpr std::size_t kSmallFileBytes = std::size_t{16} << 20U;  ///< Stage and resequence files.
inline constexpr std::size_t kJoints = 2048;
inline constexpr std::size_t kDepth = 512;
inline constexpr std::size_t kNameBytes = kLongestName;
inline constexpr std::size_t kFrames = 20'000'000;
inline constexpr std::size_t kJointFrames = 200'000'000;  ///< Joints times frames, which is what takes memory.
/// A short glTF file can claim a long animation, so all of them together get less than a file of rows does.
inline constexpr std::size_t kGltfJointFrames = kJointFrames / 4;
inline constexpr std::size_t kModelFileBytes = std::size_t{1} << 30U;  ///< A glTF file, or one of its buffers.
inline constexpr std::size_t kVertices = 4'000'000;
inline constexpr std::size_t kInfluences = 64;  ///< On one vertex.
inline constexpr std::size_t kCurves = 1024;
inline constexpr double kLargestWeight = 1e3;            ///< Of a morph target, either side of 0.
inline constexpr std::size_t kMorphShifts = 30'000'000;  ///< Of a position or a normal, in all of a model's targets.
inline constexpr std::size_t kTextures = 256;
inline constexpr std::size_t kTextureBytes = std::size_t{64} << 20U;
// What the process that imports an FBX file may take.
inline constexpr std::size_t kImportSeconds = 30;
inline constexpr std::size_t kImportBytesASecond = 1'000'000;  ///< Each so many bytes of the file add a second.
inline constexpr std::size_t kImportMegabytes = 2048;

inline constexpr std::size_t kWarnings = 20;
inline constexpr double kLargestValue = 1e9;
inline constexpr double kShortestFrameTime = 1e-5;  ///< Seconds.
inline constexpr double kLongestFrameTime = 3600;

constexpr std::size_t most_frames(std::size_t joints) { return std::min(kFrames, kJointFrames / joints); }

}  // namespace mocapd::limits
