#pragma once

#include <map>
#include <string>

#include <assimp/scene.h>

#include "glb/glb_builder.hpp"

namespace mocapd {

/// A material in the glTF file, and how a mesh's UVs must be laid for its texture.
struct Surface {
  int material = -1;
  unsigned uv_set = 0;
  aiUVTransform uv_transform;
};

/// Adds each material and texture when it is first asked for.
class Materials {
 public:
  Materials(const aiScene& scene, GlbBuilder& glb) : scene_(scene), glb_(glb) {}

  const Surface& surface_of(const aiMesh& mesh);

 private:
  Surface add_material(const aiMaterial& source);
  int texture_at(const std::string& path);

  const aiScene& scene_;
  GlbBuilder& glb_;
  std::map<unsigned, Surface> surfaces_;  ///< By assimp's material.
  std::map<std::string, int> textures_;   ///< By path.
};

}  // namespace mocapd
