#pragma once

#include <glm/mat3x2.hpp>

#include "formats/gltf/gltf_document.hpp"
#include "motion/model.hpp"

namespace mocapd {

/// A material, and where its texture lies on a mesh.
struct GltfMaterial {
  Material material;
  int uv_set = 0;
  glm::dmat3x2 uv_transform{1};  ///< It takes (u, v, 1) of that set to the place in the image.
};

/// Reads a glTF file's materials, and each of their images once.
class GltfMaterials {
 public:
  /// The images go into `textures`.
  GltfMaterials(GltfDocument& document, std::vector<Texture>& textures) : document_(document), textures_(textures) {}

  /// A negative index gives the default material.
  GltfMaterial read(int index);

 private:
  void add_texture(const tinygltf::Texture& texture, Material& material);

  GltfDocument& document_;
  std::vector<Texture>& textures_;
  std::map<int, std::size_t> by_image_;
};

}  // namespace mocapd
