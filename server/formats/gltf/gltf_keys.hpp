#pragma once

#include <glm/vec4.hpp>

#include "formats/gltf/gltf_document.hpp"

namespace mocapd {

/// The keys of one channel of a glTF animation.
class GltfKeys {
 public:
  enum class Property { Translation, Rotation, Scale, Weights };

  /// `weights` is how many each key has, for that property. Throws InputError.
  GltfKeys(GltfDocument& document, const tinygltf::AnimationSampler& sampler, Property property, std::size_t weights);

  Property property() const { return property_; }
  const std::vector<double>& times() const { return times_.values; }
  bool is_linear() const { return !is_step_ && !is_cubic_; }
  bool is_constant() const;

  /// For a rotation: the widest angle from one key to the next, in radians.
  double widest_turn() const;

  /// The value at `time`, which lasts until the next call. A rotation is x y z w, and may not have unit length.
  /// A key within `slack` seconds counts as at `time`, since its own is rounded.
  std::span<const double> sample(double time, double slack) const;

 private:
  std::span<const double> row(std::size_t index) const { return {values_[index], values_.width}; }
  std::span<const double> value(std::size_t key) const { return row(is_cubic_ ? 3 * key + 1 : key); }

  Property property_;
  bool is_step_;
  bool is_cubic_;
  GltfDocument::Rows times_;
  GltfDocument::Rows values_;
  mutable std::vector<double> sampled_;
};

/// The frames that an animation is sampled at.
struct FrameGrid {
  double start = 0;
  double rate = 1;
  double frames = 1;
  double slack = 0;  ///< See GltfKeys::sample.
};

/// The keys' own rate if they all lie on one grid, and nothing is lost by joining them with straight lines.
FrameGrid grid_for(std::span<const GltfKeys* const> channels, std::optional<double> stated_rate);

/// The same grid, with enough frames between its own to follow an arc.
FrameGrid subdivided(FrameGrid grid);

}  // namespace mocapd
