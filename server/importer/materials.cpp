#include "importer/materials.hpp"

#include <algorithm>

#include "support/encoding.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string media_type_of(std::string_view image) {
  if (image.starts_with("\x89PNG")) return "image/png";
  return image.starts_with("\xFF\xD8") ? "image/jpeg" : "application/octet-stream";
}

std::string texture_path(const aiMaterial& material, aiTextureType type) {
  aiString path;
  material.GetTexture(type, 0, &path);
  return path.C_Str();
}

double share_of(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

}  // namespace

const Surface& Materials::surface_of(const aiMesh& mesh) {
  const auto [known, is_new] = surfaces_.try_emplace(mesh.mMaterialIndex);
  if (is_new) known->second = add_material(*scene_.mMaterials[mesh.mMaterialIndex]);
  return known->second;
}

Surface Materials::add_material(const aiMaterial& source) {
  Surface surface{static_cast<int>(glb_->materials.size())};
  tinygltf::Material& material = glb_->materials.emplace_back();
  material.name = decode_text(source.GetName().C_Str());
  material.doubleSided = true;
  material.pbrMetallicRoughness.metallicFactor = 0;

  // Exporters disagree on what an opacity of 0 means, and none means a figure that cannot be seen.
  float opacity = 1;
  source.Get(AI_MATKEY_OPACITY, opacity);
  const bool is_translucent = opacity > 0 && opacity < 1;
  if (is_translucent) material.alphaMode = "BLEND";

  aiColor3D colour(1);
  const aiTextureType type =
      texture_path(source, aiTextureType_BASE_COLOR).empty() ? aiTextureType_DIFFUSE : aiTextureType_BASE_COLOR;
  if (const std::string path = texture_path(source, type); !path.empty()) {
    const int texture = texture_at(path);
    material.pbrMetallicRoughness.baseColorTexture.index = texture;
    int uv_set = 0;
    source.Get(AI_MATKEY_UVWSRC(type, 0), uv_set);
    surface.uv_set = static_cast<unsigned>(uv_set);
    source.Get(AI_MATKEY_UVTRANSFORM(type, 0), surface.uv_transform);
    if (!is_translucent && texture_path(source, aiTextureType_OPACITY) == path) material.alphaMode = "MASK";
  } else if (source.Get(AI_MATKEY_BASE_COLOR, colour) != aiReturn_SUCCESS) {
    source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
  }
  material.pbrMetallicRoughness.baseColorFactor = {share_of(colour.r), share_of(colour.g), share_of(colour.b),
                                                   is_translucent ? opacity : 1};
  return surface;
}

int Materials::texture_at(const std::string& path) {
  // A file that several textures use is embedded once, and the others only name it.
  const aiTexture* embedded = scene_.GetEmbeddedTexture(path.c_str());
  const std::string name = embedded ? embedded->mFilename.C_Str() : path;
  const auto [known, is_new] = textures_.try_emplace(name.empty() ? path : name, static_cast<int>(textures_.size()));
  if (!is_new) return known->second;

  tinygltf::Image image;
  if (embedded && embedded->pcData) {
    const std::string_view bytes(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
    image.name = decode_text(name.substr(name.find_last_of("/\\") + 1));
    image.mimeType = media_type_of(bytes);
    image.bufferView = glb_.add_view(std::as_bytes(std::span(bytes)));
  } else {
    image.uri = percent_encoded(decode_text(name), "/.-_");
  }
  glb_->images.push_back(std::move(image));
  glb_->textures.emplace_back().source = known->second;
  return known->second;
}

}  // namespace mocapd
