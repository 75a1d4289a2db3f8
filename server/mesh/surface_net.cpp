#include "mesh/surface_net.hpp"

#include <array>

namespace mocapd {
namespace {

glm::ivec3 unit_along(int axis) {
  glm::ivec3 unit(0);
  unit[axis % 3] = 1;
  return unit;
}

/// Where the surface crosses the edge from `at` along `axis`, if it does.
std::optional<Vec3> crossing(const DistanceGrid& grid, const glm::ivec3& at, int axis) {
  const glm::ivec3 next = at + unit_along(axis);
  const float here = grid.values[grid.index(at)];
  const float there = grid.values[grid.index(next)];
  if ((here < 0) == (there < 0)) return std::nullopt;
  return glm::mix(grid.point(at), grid.point(next), here / (here - there));
}

}  // namespace

Mesh surface_net(const DistanceGrid& grid) {
  // Each edge that is crossed gives a quad of the four cells around it, and pulls their vertices towards its crossing.
  Mesh mesh;
  constexpr auto kNoVertex = static_cast<std::uint32_t>(-1);
  std::vector<std::uint32_t> vertex_in(grid.values.size(), kNoVertex);
  std::vector<float> crossings;
  const auto pull = [&](const glm::ivec3& cell, const Vec3& point) {
    std::uint32_t& vertex = vertex_in[grid.index(cell)];
    if (vertex == kNoVertex) {
      vertex = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.emplace_back();
      crossings.push_back(0);
    }
    Vec3& mean = mesh.vertices[vertex].position;
    mean += (point - mean) / ++crossings[vertex];
    return vertex;
  };

  for_each_point(glm::ivec3(1), grid.size - 1, [&](const glm::ivec3& at) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<Vec3> point = crossing(grid, at, axis);
      if (!point) continue;
      const glm::ivec3 u = unit_along(axis + 1);
      const glm::ivec3 v = unit_along(axis + 2);
      std::array quad = {pull(at, *point), pull(at - u, *point), pull(at - u - v, *point), pull(at - v, *point)};
      if (grid.values[grid.index(at)] >= 0) std::swap(quad[1], quad[3]);
      mesh.indices.insert(mesh.indices.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
    }
  });
  return mesh;
}

}  // namespace mocapd
