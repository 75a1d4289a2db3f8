#include "formats/gltf/gltf_images.hpp"

#include <algorithm>
#include <memory>

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <webp/decode.h>

namespace mocapd {
namespace {

constexpr int kWidestImage = 8192;

using Pixels = std::unique_ptr<unsigned char, void (*)(void*)>;

}  // namespace

std::string make_portable(std::string& image) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(image.data());
  const auto size = static_cast<int>(image.size());
  int width = 0;
  int height = 0;
  int channels = 4;
  const bool is_webp = WebPGetInfo(bytes, image.size(), &width, &height) != 0;
  if (!is_webp && stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0) return {};
  if (image.starts_with("\x89PNG")) return image.find("IEND") != std::string::npos ? "image/png" : "";
  if (image.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (std::max(std::abs(width), std::abs(height)) > kWidestImage) return {};

  const Pixels pixels =
      is_webp ? Pixels(WebPDecodeRGBA(bytes, image.size(), &width, &height), WebPFree)
              : Pixels(stbi_load_from_memory(bytes, size, &width, &height, &channels, 0), stbi_image_free);
  if (!pixels || width == 0 || height == 0) return {};
  image.clear();
  const auto append = [](void* to, void* data, int count) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), static_cast<std::size_t>(count));
  };
  return stbi_write_png_to_func(append, &image, width, height, channels, pixels.get(), 0) != 0 ? "image/png" : "";
}

}  // namespace mocapd
