#include "formats/gltf/gltf_animation.hpp"

#include <algorithm>

#include "formats/gltf/gltf_keys.hpp"
#include "formats/limits.hpp"
#include "motion/channels.hpp"
#include "motion/segment_shape.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

using Property = GltfKeys::Property;

/// Keys, and what they move.
struct BoundKeys {
  GltfKeys keys;
  std::size_t node = 0;
  std::vector<std::size_t> curves;  ///< For each of a key's first numbers, the curve that it gives or kNoCurve.
};

std::optional<Property> property_named(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames = {"translation", "rotation", "scale", "weights"};
  const auto* found = std::ranges::find(kNames, name);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<Property>(found - kNames.begin()));
}

/// Nothing if the channel moves no joint and no curve.
std::optional<BoundKeys> bind_channel(GltfDocument& document, const GltfRig& rig, const tinygltf::Animation& animation,
                                      const tinygltf::AnimationChannel& channel) {
  const std::optional<Property> property = property_named(channel.target_path);
  if (channel.target_node < 0 || !property) return std::nullopt;
  const int mesh = document.at(document->nodes, channel.target_node, "node").mesh;
  const auto node = static_cast<std::size_t>(channel.target_node);
  const auto keys = [&](std::size_t weights) {
    return GltfKeys(document, document.at(animation.samplers, channel.sampler, "sampler"), *property, weights);
  };

  if (property == Property::Weights) {
    if (!rig.nodes().is_shown(node) || rig.curves().of_targets(mesh).empty()) return std::nullopt;
    const std::span<const std::size_t> curves = rig.curves().of_targets(mesh);
    return BoundKeys{keys(curves.size()), node, {curves.begin(), curves.end()}};
  }
  const std::size_t expression = rig.curves().of_node(channel.target_node);
  if (expression != GltfCurves::kNoCurve && property == Property::Translation)
    return BoundKeys{keys(0), node, {expression}};
  if (channel.target_node == rig.vrm().gaze_node && !keys(0).is_constant()) {
    document.warn("the direction of its gaze is left out, so the eyes look ahead");
  }
  return rig.matters(node) ? std::optional(BoundKeys{keys(0), node}) : std::nullopt;
}

/// Evaluates the channels of one animation.
class AnimationPlayer {
 public:
  AnimationPlayer(GltfDocument& document, const GltfRig& rig, const tinygltf::Animation& animation)
      : document_(document), rig_(rig), name_(in_quotes(animation.name)), nodes_(rig.nodes().rest()) {
    std::vector<bool> is_moved(nodes_.size());
    std::vector<bool> is_scaled(nodes_.size());
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      std::optional<BoundKeys> bound = bind_channel(document, rig, animation, channel);
      if (!bound) continue;
      if (channels_.size() == 6 * limits::kJoints + limits::kCurves) {
        document.fail("an animation has more channels than its nodes have properties");
      }
      if (bound->keys.property() == Property::Scale && !bound->keys.is_constant()) {
        document.warn("a changing scale moves the joints below it, but the body does not swell with it");
      }
      if (bound->curves.empty()) is_moved[bound->node] = true;
      if (bound->keys.property() == Property::Scale) is_scaled[bound->node] = true;
      channels_.push_back(std::move(*bound));
    }
    moving_ = rig.moving_parts(is_moved, std::move(is_scaled));
  }

  FrameGrid grid(std::optional<double> stated_rate) const {
    std::vector<const GltfKeys*> keys;
    keys.reserve(channels_.size());
    for (const BoundKeys& channel : channels_) keys.push_back(&channel.keys);
    const FrameGrid grid = grid_for(keys, stated_rate);
    const bool has_arcs =
        std::ranges::any_of(channels_, [&](const BoundKeys& channel) { return swings_roots(channel); });
    return has_arcs ? subdivided(grid) : grid;
  }

  /// The joints that have position channels even if they stay where they are. Those are the roots, except in a VRMA.
  /// There they are the joints that have keys for it, since hips that have none leave an avatar's in their own place.
  std::vector<bool> placed_joints() const {
    const Skeleton& skeleton = rig_.skeleton();
    std::vector<bool> is_placed(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      is_placed[joint] = !rig_.vrm().is_animation && skeleton[joint].parent == kNoJoint;
    }
    for (const BoundKeys& channel : channels_) {
      if (rig_.vrm().is_animation && channel.keys.property() == Property::Translation && rig_.is_joint(channel.node)) {
        is_placed[rig_.joint_over(channel.node)] = true;
      }
    }
    return is_placed;
  }

  void play(double time, double slack, Pose& pose) {
    is_given_.assign(pose.curves.size(), false);
    for (const BoundKeys& channel : channels_) {
      const std::span<const double> value = channel.keys.sample(time, slack);
      if (channel.curves.empty()) pose_node(channel, value);
      // An expression's value, unlike a morph target's weight, is held from 0 to 1.
      const bool is_expression = channel.keys.property() == Property::Translation;
      for (std::size_t n = 0; n < channel.curves.size(); ++n) {
        give_curve(channel.curves[n], is_expression ? std::clamp(value[n], 0.0, 1.0) : value[n], pose);
      }
    }
    if (!rig_.pose(nodes_, moving_, pose)) document_.fail("the animation " + name_ + " takes a joint too far away");
  }

 private:
  /// A node above the joints takes them along an arc, where their own frames are joined by straight lines.
  bool swings_roots(const BoundKeys& channel) const {
    constexpr double kNearlyStraight = to_radians(3);
    return channel.keys.property() == Property::Rotation && !rig_.is_joint(channel.node) &&
           channel.keys.widest_turn() > kNearlyStraight;
  }

  void pose_node(const BoundKeys& channel, std::span<const double> value) {
    NodePose& node = nodes_[channel.node];
    node.matrix.reset();
    if (channel.keys.property() == Property::Rotation) {
      node.rotation = unit_rotation(value);
    } else {
      (channel.keys.property() == Property::Scale ? node.scale : node.translation) = {value[0], value[1], value[2]};
    }
  }

  void give_curve(std::size_t curve, double value, Pose& pose) {
    constexpr float kSameWeight = 1e-3F;
    if (curve == GltfCurves::kNoCurve) return;
    auto weight = static_cast<float>(bounded_weight(value));
    if (is_given_[curve] && std::abs(weight - pose.curves[curve]) > kSameWeight) {
      if (!std::exchange(has_warned_, true)) {
        document_.warn("meshes that share the morph target " + in_quotes(rig_.skeleton().curves[curve].name) +
                       " move it differently, so the greater weight is taken; give each its own name");
      }
      weight = std::max(weight, pose.curves[curve]);
    }
    pose.curves[curve] = weight;
    is_given_[curve] = true;
  }

  GltfDocument& document_;
  const GltfRig& rig_;
  std::string name_;
  std::vector<BoundKeys> channels_;
  std::vector<NodePose> nodes_;
  GltfRig::MovingParts moving_;
  std::vector<bool> is_given_;  ///< For each curve, in this frame.
  bool has_warned_ = false;
};

/// Position channels stay on the joints that are placed, and on those that stray from their offsets.
Clip without_idle_positions(Clip& clip, std::vector<bool> is_placed) {
  Skeleton skeleton = clip.skeleton;
  const float noise = 1e-5F * std::max(longest_reach(skeleton), 1e-9F);
  clip.tracks.change_positions([&](JointIndex joint, const Vec3& position) {
    is_placed[joint] = is_placed[joint] || glm::distance(position, skeleton[joint].offset) > noise;
    return position;
  });
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    if (!is_placed[joint]) {
      std::erase_if(skeleton[joint].channels, std::not_fn(is_rotation));
    }
  }
  return map_poses(clip, std::move(skeleton), [](const Pose& from, Pose& to) { to = from; });
}

std::optional<double> stated_rate_of(const tinygltf::Animation& animation) {
  const double rate = number_or(own_extra(animation.extras, "rate"), 0);
  const bool is_usable = rate >= 1 / limits::kLongestFrameTime && rate <= 1 / limits::kShortestFrameTime;
  return is_usable ? std::optional(rate) : std::nullopt;
}

}  // namespace

Clip read_gltf_animation(GltfDocument& document, const GltfRig& rig, const tinygltf::Animation& animation,
                         std::size_t& room) {
  AnimationPlayer player(document, rig, animation);
  const FrameGrid grid = player.grid(stated_rate_of(animation));
  Clip clip{rig.skeleton(), grid.rate};

  // A curve takes a quarter of the memory of a joint.
  const std::size_t width = clip.skeleton.size() + clip.skeleton.curves.size() / 4;
  const std::size_t most = std::min(limits::kFrames, room / width);
  if (!(grid.frames <= static_cast<double>(most))) {
    document.fail(fmt::format("the animation {} has {} frames, and the limit is {}", in_quotes(animation.name),
                              grid.frames, most));
  }
  const auto frames = static_cast<std::size_t>(grid.frames);
  room -= frames * width;

  for (Joint& joint : clip.skeleton.joints) gain_channels(joint, kPositionChannels);
  clip.tracks = Tracks(clip.skeleton, frames);
  Pose pose = rest_pose(clip.skeleton);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    player.play(grid.start + static_cast<double>(frame) / grid.rate, grid.slack, pose);
    clip.tracks.write(frame, pose);
  }
  return without_idle_positions(clip, player.placed_joints());
}

}  // namespace mocapd
