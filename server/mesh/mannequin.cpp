#include "mesh/mannequin.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>

#include "mesh/surface_net.hpp"

namespace mocapd {
namespace {

constexpr float kCellsAcross = 92;  ///< Of the figure's longest side.

// In cells.
constexpr float kThinnest = 0.95F;    ///< A thinner solid would slip through the grid, so it gets a mesh of its own.
constexpr float kFillet = 1.6F;       ///< How far a limb's surface bends to meet the trunk's.
constexpr float kBlendDepth = 0.45F;  ///< A solid's weight falls by e for each of these by which another is nearer.

constexpr std::size_t kMostInfluences = 4;
constexpr float kFar = std::numeric_limits<float>::max() / 4;

struct Bounds {
  Vec3 low{kFar};
  Vec3 high{-kFar};

  void add(const Solid& solid) {
    const Vec3 radius = solid.stretch * std::max(solid.start_radius, solid.end_radius);
    low = glm::min(low, glm::min(solid.start, solid.end) - radius);
    high = glm::max(high, glm::max(solid.start, solid.end) + radius);
  }
};

/// The solids that are thick enough for the grid, as one body.
class SolidField {
 public:
  SolidField(std::vector<Solid> solids, float cell) : solids_(std::move(solids)), cell_(cell) {}

  DistanceGrid sample(const Bounds& bounds) const {
    constexpr int kMargin = 4;
    DistanceGrid trunk{bounds.low - kMargin * cell_, cell_,
                       glm::ivec3((bounds.high - bounds.low) / cell_) + 2 * kMargin + 2};
    trunk.values.assign(trunk.index(trunk.size - 1) + 1, kMargin * cell_);
    DistanceGrid limbs = trunk;
    for (const Solid& solid : solids_) {
      DistanceGrid& grid = solid.is_trunk ? trunk : limbs;
      Bounds own;
      own.add(solid);
      const glm::ivec3 first = glm::max(glm::ivec3((own.low - grid.low) / cell_) - kMargin + 1, 0);
      const glm::ivec3 end = glm::min(glm::ivec3((own.high - grid.low) / cell_) + kMargin + 1, grid.size);
      for_each_point(first, end, [&](const glm::ivec3& at) {
        float& value = grid.values[grid.index(at)];
        value = std::min(value, solid.distance_to(grid.point(at)));
      });
    }
    std::ranges::transform(trunk.values, limbs.values, trunk.values.begin(),
                           [&](float a, float b) { return merged(a, b); });
    return trunk;
  }

  /// Moves a vertex onto the true surface, and gives it that surface's normal and its weights.
  void finish(const Skeleton& skeleton, Vertex& vertex) const {
    const std::vector<const Solid*> near = solids_near(skeleton, vertex.position);
    const auto normal_at = [&](const Vec3& point) {
      Vec3 slope(0);
      for (int axis = 0; axis < 3; ++axis) {
        Vec3 step(0);
        step[axis] = 0.6F * cell_;  // A wide step rounds off the creases between solids.
        slope[axis] = distance(near, point + step) - distance(near, point - step);
      }
      return direction_of(slope / cell_, kUp);
    };
    vertex.position -= normal_at(vertex.position) * std::clamp(distance(near, vertex.position), -cell_ / 2, cell_ / 2);
    vertex.normal = normal_at(vertex.position);

    const float nearest = near.front()->distance_to(vertex.position);
    for (const Solid* solid : near) {
      const float weight = std::exp((nearest - solid->distance_to(vertex.position)) / (kBlendDepth * cell_));
      if (weight > 0.004F) vertex.influences.push_back({static_cast<std::uint32_t>(solid->joint), weight});
    }
    normalise(vertex.influences, 0, kMostInfluences);
  }

 private:
  float merged(float trunk, float limbs) const {
    const float overlap = std::max(kFillet * cell_ - std::abs(trunk - limbs), 0.0F);
    return std::min(trunk, limbs) - overlap * overlap / (4 * kFillet * cell_);
  }

  float distance(const std::vector<const Solid*>& solids, const Vec3& point) const {
    std::array<float, 2> nearest = {kFar, kFar / 2};
    for (const Solid* solid : solids) {
      float& least = nearest.at(solid->is_trunk ? 0 : 1);
      least = std::min(least, solid->distance_to(point));
    }
    return merged(nearest[0], nearest[1]);
  }

  /// The nearest first, and then only those on its own line of the skeleton, so that one leg never pulls the other.
  std::vector<const Solid*> solids_near(const Skeleton& skeleton, const Vec3& point) const {
    const Solid& nearest =
        *std::ranges::min_element(solids_, {}, [&](const Solid& solid) { return solid.distance_to(point); });
    const float furthest = nearest.distance_to(point) + 3.5F * cell_;
    std::vector<const Solid*> near = {&nearest};
    for (const Solid& solid : solids_) {
      if (&solid == &nearest || solid.distance_to(point) > furthest) continue;
      if (solid.is_trunk || nearest.is_trunk || skeleton.descends_from(solid.joint, nearest.joint) ||
          skeleton.descends_from(nearest.joint, solid.joint)) {
        near.push_back(&solid);
      }
    }
    return near;
  }

  std::vector<Solid> solids_;
  float cell_;
};

/// Two half spheres and the cone between them, all carried by the solid's joint.
void add_capsule(const Solid& solid, Mesh& mesh) {
  constexpr std::uint32_t kAround = 8;
  constexpr std::uint32_t kRings = 8;
  const Quat turn = swing(kUp, solid.end - solid.start);
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (std::uint32_t ring = 0; ring < kRings; ++ring) {
    const bool is_at_end = ring >= kRings / 2;
    const double latitude = kPi * (ring - (is_at_end ? 1.0 : 0.0)) / (kRings - 2) - kPi / 2;
    for (std::uint32_t side = 0; side < kAround; ++side) {
      const Vec3 normal =
          turn * (yaw_rotation(2 * kPi * side / kAround) * Vec3(0, std::sin(latitude), std::cos(latitude)));
      mesh.vertices.push_back(
          {.position = is_at_end ? solid.end + normal * solid.end_radius : solid.start + normal * solid.start_radius,
           .normal = glm::normalize(normal),
           .influences = {{static_cast<std::uint32_t>(solid.joint), 1}}});
      const std::uint32_t here = first + ring * kAround + side;
      const std::uint32_t beside = first + ring * kAround + (side + 1) % kAround;
      if (ring > 1) mesh.indices.insert(mesh.indices.end(), {here - kAround, beside - kAround, beside});
      if (ring > 0 && ring + 1 < kRings) mesh.indices.insert(mesh.indices.end(), {here - kAround, beside, here});
    }
  }
}

}  // namespace

Model make_mannequin(const Skeleton& skeleton, const Pose& world, const std::vector<Solid>& solids) {
  Bounds bounds;
  for (const Solid& solid : solids) bounds.add(solid);
  const Vec3 sides = bounds.high - bounds.low;
  const float cell = std::max({sides.x, sides.y, sides.z}) / kCellsAcross;
  const auto is_thick = [&](const Solid& solid) {
    return cell > 0 && std::min(solid.start_radius, solid.end_radius) >= kThinnest * cell;
  };

  std::vector<Solid> thick;
  std::ranges::copy_if(solids, std::back_inserter(thick), is_thick);
  Mesh mesh;
  if (!thick.empty()) {
    const SolidField field(std::move(thick), cell);
    mesh = surface_net(field.sample(bounds));
    for (Vertex& vertex : mesh.vertices) field.finish(skeleton, vertex);
  }
  for (const Solid& solid : solids) {
    if (!is_thick(solid)) add_capsule(solid, mesh);
  }
  mesh.name = "Mannequin";
  mesh.material = {.name = "Mannequin", .colour = {0.62F, 0.58F, 0.52F, 1}, .roughness = 0.6F};
  return {{std::move(mesh)}, {}, world};
}

}  // namespace mocapd
