#include "formats/model_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/limits.hpp"
#include "mesh/mannequin.hpp"
#include "motion/channels.hpp"
#include "rig/rehanging.hpp"
#include "rig/t_pose.hpp"
#include "support/confined_path.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

/// A few frames from all through the performance, with Y up, to find its T-pose by.
Clip sampled_clip(const Performance& performance) {
  constexpr std::size_t kFrames = 200;
  const std::size_t frames = performance.t_pose ? 1 : std::min(performance.frames, kFrames);
  Clip clip{performance.skeleton, performance.rate, Tracks(performance.skeleton, frames)};
  PerformedFrame frame{rest_pose(clip.skeleton), std::vector<Vec3>(clip.skeleton.size())};
  for (std::size_t n = 0; n < frames; ++n) {
    performance.make_frame(n * performance.frames / frames, frame);
    clip.tracks.write(n, performance.t_pose.value_or(frame.pose));
  }
  AxisChange(performance.up, kYUp, false).apply(clip);
  return clip;
}

/// The local pose in which a humanoid's mannequin is made.
Pose pose_to_fit(const Clip& clip, const HumanoidMap& map) {
  if (map.attachments.empty()) return fitting_pose(clip.skeleton, map, derive_t_pose(clip, map, 0, std::nullopt));
  const Rehanging body(clip.skeleton, map.attachments);
  Pose pose = pose_to_fit(body.to_body(clip), map.renumbered(body.body_indices()));
  Pose scratch(pose.size());
  body.to_file(pose, scratch);
  return pose;
}

}  // namespace

std::optional<fs::path> file_beside(const fs::path& model, std::string name) {
  if (name.empty() || name.find('\0') != std::string::npos) return std::nullopt;
  std::ranges::replace(name, '\\', '/');
  const fs::path folder = model.parent_path() / ".";
  const auto will_do = [&](const fs::path& path) {
    std::error_code ignored;
    return is_inside(path, folder) && fs::is_regular_file(path, ignored);
  };
  if (will_do(folder / name)) return folder / name;
  // The exporter may have kept a path on its own machine, where case did not matter.
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (equal_ignoring_case(entry.path().filename().string(), fs::path(name).filename().string()) &&
        will_do(entry.path()))
      return entry.path();
  }
  return std::nullopt;
}

std::string read_texture(const fs::path& model, const std::string& name, std::vector<std::string>& warnings) {
  std::string reason = "is not in the model's folder";
  try {
    if (const std::optional<fs::path> path = file_beside(model, name)) {
      std::string bytes(FileBytes(*path, limits::kTextureBytes).view());
      if (!bytes.empty()) return bytes;
      reason = "is empty";
    }
  } catch (const InputError& error) {
    reason = fmt::format("is unusable ({})", error.what());
  }
  if (warnings.size() < limits::kWarnings) {
    warnings.push_back(
        fmt::format("{}: the texture {} {}, so it is left out", model.string(), in_quotes(name), reason));
  }
  return {};
}

Model model_for(const Performance& performance) {
  const Skeleton& skeleton = performance.skeleton;
  if (skeleton.skin.model && !skeleton.skin.model->meshes.empty()) return own_model(skeleton);
  const Clip sampled = sampled_clip(performance);
  const HumanoidMap& map = performance.humanoid_map;
  if (!map.missing().empty()) {
    const Pose world = to_world(skeleton, sampled.pose_at_frame(0));
    return make_mannequin(skeleton, world, plain_solids(skeleton, world));
  }
  const Pose world = to_world(skeleton, pose_to_fit(sampled, map));
  return make_mannequin(skeleton, world, humanoid_solids(skeleton, map, world));
}

}  // namespace mocapd
