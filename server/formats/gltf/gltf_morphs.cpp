#include "formats/gltf/gltf_morphs.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "formats/limits.hpp"

namespace mocapd {

std::vector<MorphTarget> GltfMorphs::read(const tinygltf::Primitive& primitive, const GltfCurves::Shares& shares,
                                          const Mesh& mesh, std::span<const VertexSpace> spaces) {
  // VRM's primitives often have all of their mesh's vertices, and use a few.
  std::vector<bool> is_used(mesh.vertices.size());
  for (const std::uint32_t index : mesh.indices) is_used[index] = true;

  std::vector<MorphTarget> targets;
  for (const auto& [curve, parts] : shares) {
    Sums sums;
    for (const auto& [target, weight] : parts) {
      if (target >= primitive.targets.size()) continue;
      if (!add_target(primitive.targets[target], static_cast<float>(weight), is_used, sums)) return targets;
    }
    if (sums.empty()) continue;

    MorphTarget& target = targets.emplace_back(MorphTarget{curve});
    for (const auto& [vertex, sum] : sums) {
      target.vertices.push_back(vertex);
      target.shifts.push_back(spaces[vertex].for_shifts * sum[0]);
      target.normal_shifts.push_back(spaces[vertex].for_normals * sum[1]);
      if (!(glm::length(target.shifts.back()) + glm::length(target.normal_shifts.back()) <= limits::kLargestValue)) {
        document_.fail("a morph target takes a vertex too far away");
      }
    }
  }
  return targets;
}

/// False if the file is over its limit.
bool GltfMorphs::add_target(const std::map<std::string, int>& target, float weight, const std::vector<bool>& is_used,
                            Sums& sums) {
  for (std::size_t kind = 0; kind < 2; ++kind) {
    const Shifts& shifts = shifts_of(target, kind == 0 ? "POSITION" : "NORMAL", is_used.size());
    if (!has_room_for(shifts.size())) return false;
    for (const auto& [vertex, shift] : shifts) {
      if (is_used[vertex]) sums.try_emplace(vertex, std::array{Vec3(0), Vec3(0)}).first->second[kind] += shift * weight;
    }
  }
  return true;
}

const GltfMorphs::Shifts& GltfMorphs::shifts_of(const std::map<std::string, int>& target, const std::string& attribute,
                                                std::size_t vertices) {
  const auto found = target.find(attribute);
  const int accessor = found == target.end() ? -1 : found->second;
  const auto [entry, is_new] = known_.try_emplace({accessor, vertices});
  Shifts& shifts = entry->second;
  if (!is_new || accessor < 0) return shifts;
  if (!document_.can_spare(3 * vertices)) {
    document_.warn("its morph targets take it over the limit on numbers, so some are left out");
    return shifts;
  }

  const GltfDocument::Rows rows = document_.rows(accessor, 3);
  if (rows.size() != vertices) {
    document_.fail_at(rows, 0, fmt::format("a morph target has {} rows for {} vertices", rows.size(), vertices));
  }
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
    if (const Vec3 shift = glm::make_vec3(rows[vertex]); shift != Vec3(0)) shifts.emplace_back(vertex, shift);
  }
  return shifts;
}

bool GltfMorphs::has_room_for(std::size_t shifts) {
  shifts_used_ += shifts;
  if (shifts_used_ <= limits::kMorphShifts) return true;
  document_.warn(
      fmt::format("its morph targets are over the limit of {} shifts, so some are left out", limits::kMorphShifts));
  return false;
}

}  // namespace mocapd
