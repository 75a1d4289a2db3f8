#include "formats/gltf/gltf_materials.hpp"

#include <algorithm>

#include "formats/limits.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

float share_of(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

/// From KHR_texture_transform, which scales, then turns clockwise, and then shifts.
glm::dmat3x2 uv_transform_of(const tinygltf::Value& transform) {
  const auto pair = [&](const char* key, double fallback) {
    const std::span<const tinygltf::Value> parts = elements_of(member(transform, key));
    if (parts.size() != 2) return glm::dvec2(fallback);
    return glm::clamp(glm::dvec2(number_or(parts[0], fallback), number_or(parts[1], fallback)), -limits::kLargestValue,
                      limits::kLargestValue);
  };
  const double angle = number_or(member(transform, "rotation"), 0);
  const glm::dvec2 scale = pair("scale", 1);
  return {glm::dvec2(std::cos(angle), -std::sin(angle)) * scale.x,
          glm::dvec2(std::sin(angle), std::cos(angle)) * scale.y, pair("offset", 0)};
}

/// A number that glTF does not have gives way to the default.
Sampler sampler_of(const tinygltf::Sampler& source) {
  const auto one_of = [](int value, std::initializer_list<int> known, int fallback) {
    return std::ranges::find(known, value) != known.end() ? value : fallback;
  };
  const auto wrap = [&](int value) {
    return one_of(value, {TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE, TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT},
                  Sampler::kRepeat);
  };
  const auto plain_filter = [&](int value) {
    return one_of(value, {TINYGLTF_TEXTURE_FILTER_NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR}, -1);
  };
  const bool uses_mipmaps = source.minFilter >= TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST &&
                            source.minFilter <= TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
  return {wrap(source.wrapS), wrap(source.wrapT), plain_filter(source.magFilter),
          uses_mipmaps ? source.minFilter : plain_filter(source.minFilter)};
}

}  // namespace

GltfMaterial GltfMaterials::read(int index) {
  if (index < 0) return {};
  const tinygltf::Material& source = document_.at(document_->materials, index, "material");
  const tinygltf::PbrMetallicRoughness& surface = source.pbrMetallicRoughness;
  Material material{.name = source.name,
                    .roughness = share_of(surface.roughnessFactor),
                    .alpha_cutoff = share_of(source.alphaCutoff),
                    .is_double_sided = source.doubleSided};
  // With a texture, which is dropped, the factor only scales that. An unlit material has no use for it.
  if (surface.metallicRoughnessTexture.index < 0 && !source.extensions.contains("KHR_materials_unlit")) {
    material.metallic = share_of(surface.metallicFactor);
  }
  if (source.alphaMode == "MASK" || source.alphaMode == "BLEND") material.alpha_mode = source.alphaMode;
  for (std::size_t n = 0; n < 4 && n < surface.baseColorFactor.size(); ++n) {
    material.colour[static_cast<int>(n)] = share_of(surface.baseColorFactor[n]);
  }

  const tinygltf::TextureInfo& use = surface.baseColorTexture;
  if (use.index < 0) return {material};
  add_texture(document_.at(document_->textures, use.index, "texture"), material);
  const tinygltf::Value& transform = extension(use.extensions, "KHR_texture_transform");
  const int own_set = index_in(member(transform, "texCoord"));
  return {material, own_set >= 0 ? own_set : use.texCoord, uv_transform_of(transform)};
}

void GltfMaterials::add_texture(const tinygltf::Texture& texture, Material& material) {
  const int image = texture.source >= 0 ? texture.source
                                        : index_in(member(extension(texture.extensions, "EXT_texture_webp"), "source"));
  if (image < 0) {
    return document_.warn("the texture of the material " + in_quotes(material.name) +
                          " is in a form that is not read, so it is left out; export it as PNG, JPEG or WebP");
  }
  if (!by_image_.contains(image)) {
    if (textures_.size() == limits::kTextures) {
      return document_.warn(fmt::format("the textures beyond the limit of {} are left out", limits::kTextures));
    }
    const tinygltf::Image& file = document_.at(document_->images, image, "image");
    const std::string name = file_in_uri(file.uri);
    by_image_[image] = textures_.size();
    textures_.push_back({name.empty() ? file.name : name, document_.image_bytes(image)});
  }
  material.texture = by_image_.at(image);
  if (texture.sampler >= 0)
    material.sampler = sampler_of(document_.at(document_->samplers, texture.sampler, "sampler"));
}

}  // namespace mocapd
