#pragma once

#include <string>
#include <vector>

#include <glm/vec4.hpp>

#include "motion/pose.hpp"

namespace mocapd {

struct Influence {
  std::uint32_t joint = 0;
  float weight = 0;
};

struct Vertex {
  Vec3 position{0};
  Vec3 normal{0};
  glm::vec2 uv{0};                    ///< From the image's top left corner.
  std::vector<Influence> influences;  ///< Heaviest first, each joint once, and adding up to 1.
};

struct Texture {
  std::string name;
  std::string bytes;  ///< Of its image file. Empty if that was not found.
};

/// How a texture is read, in glTF's numbers. -1 leaves a filter to the viewer.
struct Sampler {
  static constexpr int kRepeat = 10497;

  int wrap_u = kRepeat;
  int wrap_v = kRepeat;
  int enlarging_filter = -1;
  int shrinking_filter = -1;

  bool operator==(const Sampler&) const = default;
};

struct Material {
  static constexpr std::size_t kNoTexture = static_cast<std::size_t>(-1);

  std::string name;
  glm::vec4 colour{1};  ///< Linear, with alpha.
  std::size_t texture = kNoTexture;
  float metallic = 0;
  float roughness = 0.8F;
  std::string alpha_mode = "OPAQUE";  ///< As glTF names it.
  float alpha_cutoff = 0.5F;          ///< For the mode "MASK".
  bool is_double_sided = false;
  Sampler sampler;
};

/// A change to the shape of a mesh, which one curve adds by its value.
struct MorphTarget {
  std::size_t curve = 0;                ///< Among the skeleton's.
  std::vector<std::uint32_t> vertices;  ///< Those that it changes, in rising order.
  std::vector<Vec3> shifts;             ///< For each of those.
  std::vector<Vec3> normal_shifts;      ///< The same.
};

/// Triangles that share a material.
struct Mesh {
  std::string name;
  Material material;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;  ///< Three for each triangle, anticlockwise from outside.
  std::vector<glm::vec4> colours;      ///< Linear, for each vertex. Empty if they have none.
  std::vector<MorphTarget> targets;    ///< At most one for each curve.
};

/// A body that a skeleton moves.
struct Model {
  std::vector<Mesh> meshes;
  std::vector<Texture> textures;
  Pose bind;  ///< Where each joint is among the vertices.
};

/// Puts influences into the form that a Vertex needs, and keeps the heaviest `most`. Without any, it is all
/// `fallback`'s.
void normalise(std::vector<Influence>& influences, std::uint32_t fallback, std::size_t most = kNoJoint);

/// About how much memory it takes.
std::size_t bytes_of(const Model& model);

/// Gives every vertex the mean normal of the triangles around its position.
void smooth_normals(Mesh& mesh);

/// The model of a skeleton that has one, in that skeleton's present units and axes.
Model own_model(const Skeleton& skeleton);

/// The model bent into the pose `world`, which is then its bind pose. It has no morph targets.
Model posed(Model model, const Pose& world);

}  // namespace mocapd
