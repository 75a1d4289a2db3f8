#include "formats/gltf/gltf_curves.hpp"

#include <algorithm>
#include <set>

#include "formats/limits.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::size_t count_targets(const tinygltf::Mesh& mesh) {
  std::size_t count = 0;
  for (const tinygltf::Primitive& primitive : mesh.primitives) count = std::max(count, primitive.targets.size());
  return count;
}

/// glTF has no place for these names, but exporters agree on the mesh's `extras`. Early VRM tools used a primitive's.
std::span<const tinygltf::Value> target_names(const tinygltf::Mesh& mesh) {
  const std::span<const tinygltf::Value> names = elements_of(member(mesh.extras, "targetNames"));
  return names.empty() ? elements_of(member(mesh.primitives.front().extras, "targetNames")) : names;
}

}  // namespace

double bounded_weight(double weight) { return std::clamp(weight, -limits::kLargestWeight, limits::kLargestWeight); }

GltfCurves::GltfCurves(GltfSource& source, const GltfNodes& nodes, const Vrm& vrm) : meshes_(source->meshes.size()) {
  for (const VrmExpression& expression : vrm.expressions) add_expression(source, expression);
  const std::size_t expressions = curves_.size();
  for (const std::size_t node : nodes.shown()) {
    if (source->nodes[node].mesh >= 0) add_targets(source, source->nodes[node], expressions);
  }
}

std::size_t GltfCurves::add(GltfSource& source, const std::string& name, double rest) {
  const std::string usable(cut_to(printable(name), limits::kNameBytes));
  if (const std::size_t known = find_curve(curves_, usable); known < curves_.size()) return known;
  if (curves_.size() == limits::kCurves) {
    source.warn(fmt::format("it has more curves than the limit of {}, so the rest are left out", limits::kCurves));
    return kNoCurve;
  }
  curves_.push_back({usable, static_cast<float>(bounded_weight(rest))});
  return curves_.size() - 1;
}

void GltfCurves::add_expression(GltfSource& source, const VrmExpression& expression) {
  if (expression.name.empty()) return source.warn("an expression that has no name is left out");
  const std::size_t curve = add(source, expression.name, 0);
  if (curve == kNoCurve) return;
  if (expression.node >= 0) by_node_[expression.node] = curve;
  for (const auto& [mesh, target, weight] : expression.binds) {
    const auto index = static_cast<std::size_t>(mesh);
    if (index < meshes_.size() && static_cast<std::size_t>(target) < count_targets(source->meshes[index])) {
      meshes_[index].shares[curve].push_back({static_cast<std::size_t>(target), bounded_weight(weight)});
    } else {
      source.warn("the expression " + in_quotes(expression.name) + " names a morph target that is not there");
    }
  }
}

void GltfCurves::add_targets(GltfSource& source, const tinygltf::Node& node, std::size_t expressions) {
  const tinygltf::Mesh& mesh = source.at(source->meshes, node.mesh, "mesh");
  MeshCurves& own = meshes_[static_cast<std::size_t>(node.mesh)];
  const std::size_t count = count_targets(mesh);
  if (own.of_targets.size() == count) return;

  const std::span<const tinygltf::Value> names = target_names(mesh);
  const std::vector<double>& rests = node.weights.empty() ? mesh.weights : node.weights;
  std::set<std::string> taken;
  for (std::size_t target = 0; target < count; ++target) {
    std::string name = target < names.size() ? string_of(names[target]) : "";
    if (name.empty())
      name = fmt::format("{}_{}", mesh.name.empty() ? fmt::format("mesh{}", node.mesh) : mesh.name, target);
    while (!taken.insert(name).second) name += fmt::format("_{}", target);
    const std::size_t curve = own.of_targets.emplace_back(add(source, name, target < rests.size() ? rests[target] : 0));
    // Where an expression has the same name, that says what the curve does.
    if (curve != kNoCurve && curve >= expressions) own.shares[curve].push_back({target});
  }
}

std::span<const std::size_t> GltfCurves::of_targets(int mesh) const {
  return mesh < 0 ? std::span<const std::size_t>() : meshes_[static_cast<std::size_t>(mesh)].of_targets;
}

std::size_t GltfCurves::of_node(int node) const {
  const auto found = by_node_.find(node);
  return found == by_node_.end() ? kNoCurve : found->second;
}

}  // namespace mocapd
