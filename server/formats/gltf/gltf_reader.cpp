#include <algorithm>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

#include "formats/gltf/gltf.hpp"
#include "formats/gltf/gltf_rig.hpp"
#include "formats/limits.hpp"
#include "motion/channels.hpp"
#include "motion/segment_shape.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr double kRateForIrregularKeys = 60;
constexpr std::size_t kMostAnimations = 1024;

/// How one property of one node changes.
class Curve {
 public:
  Curve(GltfDocument& document, const tinygltf::AnimationChannel& channel, const tinygltf::AnimationSampler& sampler)
      : node_(static_cast<std::size_t>(channel.target_node)),
        property_(channel.target_path[0]),
        is_step_(sampler.interpolation == "STEP"),
        is_cubic_(sampler.interpolation == "CUBICSPLINE"),
        times_(document.rows(sampler.input, 1)),
        values_(document.rows(sampler.output, property_ == 'r' ? 4 : 3)) {
    if (is_linear() && sampler.interpolation != "LINEAR") {
      document.fail("there is no interpolation " + in_quotes(sampler.interpolation));
    }
    if (values_.size() != times_.size() * (is_cubic_ ? 3 : 1)) {
      document.fail_at(values_, 0, fmt::format("there are {} values for {} keys", values_.size(), times_.size()));
    }
    if (const auto late = std::ranges::is_sorted_until(times_.values); late != times_.values.end()) {
      document.fail_at(times_, static_cast<std::size_t>(late - times_.values.begin()),
                       "a key comes before the one in front of it");
    }
  }

  const std::vector<double>& times() const { return times_.values; }
  bool is_linear() const { return !is_step_ && !is_cubic_; }
  bool is_scale() const { return property_ == 's'; }

  bool is_constant() const {
    for (std::size_t key = 1; key < times().size(); ++key) {
      if (glm::distance(value(key), value(0)) > 1e-5) return false;
    }
    return !is_cubic_ || times().size() == 1;
  }

  /// A key within `slack` seconds counts as at `time`, since its own is rounded.
  void apply(double time, double slack, std::vector<NodePose>& nodes) const {
    const glm::dvec4 now = sample(time, slack);
    NodePose& node = nodes[node_];
    node.matrix.reset();
    if (property_ == 't') node.translation = now;
    if (property_ == 'r') node.rotation = glm::normalize(glm::dquat(now.w, now.x, now.y, now.z));
    if (property_ == 's') node.scale = now;
  }

 private:
  glm::dvec4 row(std::size_t index) const {
    return values_.width == 4 ? glm::make_vec4(values_[index]) : glm::dvec4(glm::make_vec3(values_[index]), 0);
  }
  glm::dvec4 value(std::size_t key) const { return row(is_cubic_ ? 3 * key + 1 : key); }

  glm::dvec4 sample(double time, double slack) const {
    const auto after = static_cast<std::size_t>(std::ranges::upper_bound(times(), time + slack) - times().begin());
    if (after == 0) return value(0);
    const std::size_t key = after - 1;
    if (after == times().size() || is_step_ || time - times()[key] <= slack) return value(key);
    const double span = times()[after] - times()[key];
    const double t = (time - times()[key]) / span;
    const glm::dvec4 a = value(key);
    const glm::dvec4 b = value(after);
    if (is_cubic_) {
      return glm::mix(a, b, t * t * (3 - 2 * t)) +
             span * t * (1 - t) * ((1 - t) * row(3 * key + 2) - t * row(3 * after));
    }
    if (property_ != 'r') return glm::mix(a, b, t);
    const glm::dquat q =
        glm::slerp(glm::normalize(glm::dquat(a.w, a.x, a.y, a.z)), glm::normalize(glm::dquat(b.w, b.x, b.y, b.z)), t);
    return {q.x, q.y, q.z, q.w};
  }

  std::size_t node_;
  char property_;  ///< The first letter of its name.
  bool is_step_;
  bool is_cubic_;
  GltfDocument::Rows times_;
  GltfDocument::Rows values_;
};

/// The frames that an animation is sampled at.
struct FrameGrid {
  double start = 0;
  double rate = kRateForIrregularKeys;
  double frames = 1;
  double slack = 0;
};

/// The keys' own rate if they all lie on one grid, and nothing is lost by joining them with straight lines.
FrameGrid grid_for(const std::vector<Curve>& curves, std::optional<double> stated_rate) {
  FrameGrid grid{.rate = stated_rate.value_or(kRateForIrregularKeys)};
  if (curves.empty()) return grid;
  grid.start = curves[0].times().front();
  double end = grid.start;
  double shortest = std::numeric_limits<double>::infinity();
  for (const Curve& curve : curves) {
    grid.start = std::min(grid.start, curve.times().front());
    end = std::max(end, curve.times().back());
    if (const std::size_t keys = curve.times().size(); keys > 1 && curve.times().back() > curve.times().front()) {
      shortest = std::min(shortest, (curve.times().back() - curve.times().front()) / static_cast<double>(keys - 1));
    }
  }
  grid.slack = 2.5e-7 * std::max({std::abs(grid.start), std::abs(end), 1.0});  // Times are 32-bit floats.
  const double span = end - grid.start;
  if (span == 0) return grid;

  const double steps = std::max(std::round(stated_rate ? span * *stated_rate : span / shortest), 1.0);
  double rate = stated_rate.value_or(steps / span);
  if (!stated_rate && std::abs(rate - std::round(rate)) * span <= rate * grid.slack && rate >= 1) {
    rate = std::round(rate);
  }
  const double tolerance = std::max(grid.slack, 2e-3 / rate);
  const bool is_regular = rate >= 1 / limits::kLongestFrameTime && rate <= 1 / limits::kShortestFrameTime &&
                          std::ranges::all_of(curves, [&](const Curve& curve) {
                            const auto is_on_grid = [&](double time) {
                              return std::abs(std::remainder(time - grid.start, 1 / rate)) <= tolerance;
                            };
                            return (curve.is_linear() || rate >= kRateForIrregularKeys || curve.is_constant()) &&
                                   std::ranges::all_of(curve.times(), is_on_grid);
                          });
  if (is_regular) return {grid.start, rate, steps + 1, tolerance};
  return {grid.start, kRateForIrregularKeys, std::ceil((span - grid.slack) * kRateForIrregularKeys) + 1, grid.slack};
}

std::vector<Curve> curves_of(GltfDocument& document, const GltfRig& rig, const tinygltf::Animation& animation) {
  std::vector<Curve> curves;
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    const std::string& property = channel.target_path;
    if (channel.target_node < 0 || (property != "translation" && property != "rotation" && property != "scale")) {
      continue;
    }
    document.at(document->nodes, channel.target_node, "node");
    if (!rig.matters(static_cast<std::size_t>(channel.target_node))) continue;
    if (curves.size() == 6 * limits::kJoints) {
      document.fail("an animation has more channels than its nodes have properties");
    }
    const Curve& curve =
        curves.emplace_back(document, channel, document.at(animation.samplers, channel.sampler, "sampler"));
    if (curve.is_scale() && !curve.is_constant()) {
      document.warn("a changing scale moves the joints below it, but the body does not swell with it");
    }
  }
  return curves;
}

/// Only the roots, and the joints that stray from their offsets, keep position channels.
Clip without_idle_positions(const Clip& clip) {
  Skeleton skeleton = clip.skeleton;
  const float noise = 1e-5F * std::max(longest_reach(skeleton), 1e-9F);
  std::vector<bool> strays(skeleton.size());
  for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
    const std::span<const Vec3> positions = clip.tracks.positions(frame);
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      strays[joint] = strays[joint] || glm::distance(positions[joint], skeleton[joint].offset) >
                                           noise + 4e-7F * glm::length(positions[0]);
    }
  }
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    if (!strays[joint] && skeleton[joint].parent != kNoJoint) {
      std::erase_if(skeleton[joint].channels, std::not_fn(is_rotation));
    }
  }
  return map_poses(clip, std::move(skeleton), [](const Pose& from, Pose& to) { to = from; });
}

Clip clip_of(GltfDocument& document, const GltfRig& rig, const tinygltf::Animation& animation,
             std::size_t& joint_frames_left) {
  const std::vector<Curve> curves = curves_of(document, rig, animation);
  const tinygltf::Value& stated = own_extra(animation.extras, "rate");
  const bool is_stated = stated.IsNumber() && stated.GetNumberAsDouble() >= 1 / limits::kLongestFrameTime &&
                         stated.GetNumberAsDouble() <= 1 / limits::kShortestFrameTime;
  const FrameGrid grid = grid_for(curves, is_stated ? std::optional(stated.GetNumberAsDouble()) : std::nullopt);

  Clip clip{rig.skeleton(), grid.rate};
  const std::size_t most = std::min(limits::kFrames, joint_frames_left / clip.skeleton.size());
  if (!(grid.frames <= static_cast<double>(most))) {
    document.fail(fmt::format("the animation {} has {} frames, and the limit is {}", in_quotes(animation.name),
                              grid.frames, most));
  }
  const auto frames = static_cast<std::size_t>(grid.frames);
  joint_frames_left -= frames * clip.skeleton.size();

  for (Joint& joint : clip.skeleton.joints) gain_channels(joint, kPositionChannels);
  std::vector<NodePose> nodes = rig.rest();
  clip.tracks = tracks_from_world(clip.skeleton, frames, [&](std::size_t frame, Pose& world) {
    for (const Curve& curve : curves) {
      curve.apply(grid.start + static_cast<double>(frame) / grid.rate, grid.slack, nodes);
    }
    rig.pose(nodes, world);
    for (JointIndex joint = 0; joint < world.size(); ++joint) {
      if (glm::length(world.positions[joint]) + glm::length(world.rotations[joint]) <= limits::kLargestValue) continue;
      document.fail(fmt::format("the animation {} takes a joint too far away", in_quotes(animation.name)));
    }
  });
  return without_idle_positions(clip);
}

/// glTF is in metres, but a file that mocapd wrote says which unit it kept, or that it did not know.
std::optional<double> unit_of(const GltfDocument& document) {
  const tinygltf::Value& unit = own_extra(document->asset.extras, "metres_per_unit");
  if (!unit.IsNumber()) return 1;
  return unit.GetNumberAsDouble() >= 1e-6 && unit.GetNumberAsDouble() <= 1e3 ? std::optional(unit.GetNumberAsDouble())
                                                                             : std::nullopt;
}

}  // namespace

ClipFile read_gltf(const std::filesystem::path& path, std::string_view bytes, std::size_t most_joint_frames) {
  GltfDocument document(path, bytes);
  const GltfRig rig(document);
  const Skin skin{read_gltf_model(document, rig)};
  if (document->animations.size() > kMostAnimations) {
    document.fail(fmt::format("it has more animations than the limit of {}", kMostAnimations));
  }

  std::vector<ClipFile> files;
  std::set<std::string> names;
  std::size_t joint_frames_left = most_joint_frames;
  const std::vector<tinygltf::Animation> still(1);
  for (const tinygltf::Animation& animation : document->animations.empty() ? still : document->animations) {
    ClipFile& file =
        files.emplace_back(ClipFile{clip_of(document, rig, animation, joint_frames_left), "gltf", unit_of(document)});
    file.clip.skeleton.skin = skin;
    file.animation = printable(cut_to(animation.name, limits::kNameBytes));
    if (file.animation.empty()) file.animation = std::to_string(files.size() - 1);
    while (!names.insert(file.animation).second) file.animation += fmt::format("_{}", files.size() - 1);
  }
  ClipFile first = std::move(files.front());
  first.warnings = std::move(document.warnings);
  std::ranges::move(files.begin() + 1, files.end(), std::back_inserter(first.other_animations));
  return first;
}

}  // namespace mocapd
