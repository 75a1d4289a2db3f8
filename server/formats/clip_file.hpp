#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "formats/channel_angles.hpp"
#include "motion/clip_space.hpp"
#include "rig/mapping/humanoid_map.hpp"
#include "support/text_file.hpp"

namespace mocapd {

struct Gtf;

struct ReadOptions {
  bool ranges = false;    ///< Fill in ClipFile::angles, from which ranges of motion are measured.
  std::string animation;  ///< The one to put first, of a file that has several.
  std::stop_token stop;   ///< Ends an import, which then throws Cancelled.
};

/// A clip exactly as its file gives it, in the file's units and axes.
struct ClipFile {
  Clip clip;
  std::string format;                     ///< "bvh", "bva", "fbx", "gltf", "gtf", "vrm" or "vrma".
  std::optional<double> metres_per_unit;  ///< Only if the file says so.
  std::optional<SignedAxis> up;           ///< The same.
  BoneOverrides vrm_bones;                ///< The humanoid table of a VRM or VRMA file.
  std::vector<std::string> warnings;
  std::vector<ChannelAngles> angles;
  bool is_cut_short = false;       ///< It has fewer frames than it says, as a file that is being copied does.
  std::size_t claimed_frames = 0;  ///< As a BVH file's header says.

  std::shared_ptr<const Gtf> gtf;  ///< All that a GTF file holds.
  std::string animation;           ///< Its name, in a format that has several.
  std::vector<ClipFile> other_animations;
};

/// Whether the extension, in any case, is that of a format which can be read.
bool is_clip_path(const std::filesystem::path& path);

/// The format is told from the content. A fault throws InputError with the file, and the line and column or the byte.
/// The first reads only the formats that are text.
ClipFile read_clip(const Source& source, const ReadOptions& options = {});
ClipFile read_clip_file(const std::filesystem::path& path, const ReadOptions& options = {});

/// The skeleton and the first few frames, from the start of a BVH file. There is nothing for another format, for a file
/// that is nearly as quick to read whole, or for a start that is faulty.
std::optional<ClipFile> read_clip_start(const std::filesystem::path& path);

/// The message for an animation that is not among a file's `names`.
std::string no_such_animation(const std::string& file, const std::string& animation,
                              std::span<const std::string> names);

/// For readers: the file, with this as the format of all its animations.
ClipFile with_format(ClipFile file, const std::string& format);

}  // namespace mocapd
