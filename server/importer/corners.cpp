#include "importer/corners.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "importer/assimp_scene.hpp"

namespace mocapd {
namespace {

using Linear = aiMatrix3x3t<double>;

/// It takes a mesh's points, shifts and normals into another space.
struct VertexSpace {
  explicit VertexSpace(const Matrix& matrix) : points(matrix), shifts(matrix), normals(matrix) {
    if (std::isnormal(normals.Determinant())) normals.Inverse().Transpose();
  }

  Matrix points;
  Linear shifts;
  Linear normals;
};

Corner::Triple triple_of(const Vector& vector) {
  if (!std::isfinite(vector.SquareLength())) throw Refusal::damaged("a vertex is not a number");
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

float finite_or_zero(float value) { return std::isfinite(value) ? value : 0; }

float linear_from_srgb(float value) {
  const float share = std::clamp(finite_or_zero(value), 0.0F, 1.0F);
  return share <= 0.04045F ? share / 12.92F : std::pow((share + 0.055F) / 1.055F, 2.4F);
}

void add_weights(const aiMesh& mesh, const Deformers& deformers, std::vector<Corner>& corners) {
  for (const aiBone* bone : elements(mesh.mBones, mesh.mNumBones)) {
    const std::optional<std::size_t> joint = deformers.skins.joint_of(*bone);
    if (!joint || !deformers.binds.contains(*joint)) continue;
    const auto place = static_cast<std::uint32_t>(std::distance(deformers.binds.begin(), deformers.binds.find(*joint)));
    for (const aiVertexWeight& weight : elements(bone->mWeights, bone->mNumWeights)) {
      if (finite_or_zero(weight.mWeight) > 0) corners.at(weight.mVertexId).weights.push_back({weight.mWeight, place});
    }
  }
  for (Corner& corner : corners) {
    std::ranges::sort(corner.weights, std::greater());
    float sum = 0;
    for (const Corner::Weight& weight : corner.weights) sum += weight.share;
    for (Corner::Weight& weight : corner.weights) weight.share /= sum;
  }
}

void add_looks(const aiMesh& mesh, unsigned vertex, const Surface& surface, Corner& corner) {
  if (const unsigned set = mesh.HasTextureCoords(surface.uv_set) ? surface.uv_set : 0; mesh.HasTextureCoords(set)) {
    const aiVector3D& uv = mesh.mTextureCoords[set][vertex];
    const aiUVTransform& laid = surface.uv_transform;
    corner.uv = {finite_or_zero(uv.x * laid.mScaling.x + laid.mTranslation.x),
                 1 - finite_or_zero(uv.y * laid.mScaling.y + laid.mTranslation.y)};
  }
  if (mesh.HasVertexColors(0)) {
    const aiColor4D& colour = mesh.mColors[0][vertex];
    corner.colour = {linear_from_srgb(colour.r), linear_from_srgb(colour.g), linear_from_srgb(colour.b),
                     std::clamp(finite_or_zero(colour.a), 0.0F, 1.0F)};
  }
}

void add_shifts(const aiMesh& mesh, unsigned vertex, const std::vector<BlendShape>& targets, const VertexSpace& space,
                Corner& corner) {
  for (std::uint32_t target = 0; target < targets.size(); ++target) {
    if (targets[target].shape >= mesh.mNumAnimMeshes) continue;
    const aiVector3D shift = mesh.mAnimMeshes[targets[target].shape]->mVertices[vertex] - mesh.mVertices[vertex];
    if (shift != aiVector3D()) corner.shifts.push_back({target, triple_of(space.shifts * static_cast<Vector>(shift))});
  }
}

}  // namespace

std::vector<Corner> corners_of(const aiMesh& mesh, const Deformers& deformers, const Surface& surface) {
  std::vector<Corner> corners(mesh.mNumVertices);
  add_weights(mesh, deformers, corners);
  const VertexSpace usual(deformers.geometric);
  const VertexSpace unweighted(deformers.unweighted);
  for (unsigned vertex = 0; vertex < mesh.mNumVertices; ++vertex) {
    Corner& corner = corners[vertex];
    const bool is_unweighted = !deformers.binds.empty() && corner.weights.empty();
    if (is_unweighted) corner.weights = {{1, 0}};
    const VertexSpace& space = is_unweighted ? unweighted : usual;
    corner.position = triple_of(space.points * static_cast<Vector>(mesh.mVertices[vertex]));
    if (mesh.HasNormals()) {
      Vector normal = space.normals * static_cast<Vector>(mesh.mNormals[vertex]);
      corner.normal = triple_of(std::isnormal(normal.SquareLength()) ? normal.Normalize() : Vector(0, 1, 0));
    }
    add_looks(mesh, vertex, surface, corner);
    add_shifts(mesh, vertex, deformers.targets, space, corner);
  }
  return corners;
}

}  // namespace mocapd
