#include "importer/inexactness.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace mocapd {
namespace {

// An eased curve strays from a straight line by a tenth of its change, so these changes cost under a millimetre.
constexpr double kSlightTurn = 0.005;   ///< Radians.
constexpr double kSlightShift = 0.005;  ///< Metres.
constexpr double kSlightSwell = 0.005;
constexpr double kSlightWeight = 0.02;

constexpr double kSlightScale = 1e-3;

template <class Value, class Differ>
bool changes_across_a_gap(const Keys<Value>& keys, const TakeFrames& frames, Differ differ) {
  for (std::size_t key = 1; key < keys.times.size(); ++key) {
    const double from = keys.times[key - 1];
    const double to = keys.times[key];
    const bool is_in_take = to > frames.start + frames.slack() && from < frames.time(frames.count - 1) - frames.slack();
    if (is_in_take && (to - from) * frames.rate > 1.5 && differ(keys.values[key - 1], keys.values[key])) return true;
  }
  return false;
}

bool has_sparse_curves(const NodeKeys& keys, const TakeFrames& frames, const NodeTree& nodes, double metres_per_unit) {
  const std::optional<std::size_t> parent = nodes[keys.node].parent;
  const aiMatrix3x3t<double> to_world(parent ? nodes[*parent].world : Matrix());
  return changes_across_a_gap(keys, frames, [&](const Trs& from, const Trs& to) {
    return std::abs(cosine_of_half_turn(from.rotation, to.rotation)) < std::cos(kSlightTurn / 2) ||
           (to_world * (to.translation - from.translation)).Length() * metres_per_unit > kSlightShift ||
           (to.scale - from.scale).Length() > kSlightSwell * from.scale.Length();
  });
}

bool has_sparse_curves(const MorphKeys& morph, const TakeFrames& frames) {
  return std::ranges::any_of(morph.targets, [&](const Keys<double>& keys) {
    return changes_across_a_gap(keys, frames,
                                [](double from, double to) { return std::abs(to - from) > kSlightWeight; });
  });
}

/// The kinds of scale that a node has at any time.
struct ScaleKinds {
  bool is_scaled = false;
  bool is_uneven = false;

  void note(const Vector& scale) {
    const auto [least, most] = std::minmax({scale.x, scale.y, scale.z});
    is_scaled = is_scaled || least < 1 - kSlightScale || most > 1 + kSlightScale;
    is_uneven = is_uneven || most - least > kSlightScale * std::abs(most);
  }
};

}  // namespace

void warn_of_unbaked(const TakeKeys& keys, const TakeFrames& frames, const std::string& name, const NodeTree& nodes,
                     double metres_per_unit, Warnings& warnings) {
  if (keys.take->has_layers) {
    warnings.add(fmt::format(
        "the take \"{}\" has animation layers, and only the first is read; merge them or bake the animation", name));
  }
  const auto is_sparse_node = [&](const NodeKeys& moved) {
    const SceneNode& node = nodes[moved.node];
    return node.moves_joints && keys.take->curved_models[node.label] &&
           has_sparse_curves(moved, frames, nodes, metres_per_unit);
  };
  const auto is_sparse_morph = [&](const MorphKeys& morph) {
    return keys.take->has_curved_morphs && has_sparse_curves(morph, frames);
  };
  if (std::ranges::any_of(keys.nodes, is_sparse_node) || std::ranges::any_of(keys.morphs, is_sparse_morph)) {
    warnings.add(fmt::format(
        "the take \"{}\" has sparse keys, whose curves become straight lines; bake it with a key on every frame",
        name));
  }
}

void warn_of_inheritance(const NodeTree& nodes, const std::vector<TakeKeys>& takes, Warnings& warnings) {
  std::vector<ScaleKinds> kinds(nodes.size());
  for (const TakeKeys& take : takes) {
    for (const NodeKeys& keys : take.nodes) {
      for (const Trs& key : keys.values) kinds[keys.node].note(key.scale);
    }
  }
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const SceneNode& node = nodes[index];
    kinds[index].note(node.model->own.scale);
    if (!node.parent) continue;
    const ScaleKinds above = kinds[*node.parent];
    kinds[index].is_uneven = kinds[index].is_uneven || above.is_uneven;
    const Inheritance inheritance = node.model->inheritance;
    if (!node.moves_joints || inheritance == Inheritance::Whole) continue;
    if (above.is_uneven || (above.is_scaled && inheritance == Inheritance::WithoutParentsScale)) {
      return warnings.add(
          fmt::format("\"{}\" has an unusual scale inheritance, which is not followed, so joints may be out of place; "
                      "bake the animation onto joints that have no scale above them",
                      node.model->name));
    }
  }
}

}  // namespace mocapd
