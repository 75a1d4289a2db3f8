#pragma once

// The GameTutorials format, exactly as a file has it. docs/models.md gives the layout.

#include <array>
#include <string>
#include <vector>

#include "formats/text/text_output.hpp"

namespace mocapd {

struct Gtf {
  /// All three carry the same version.
  enum class Layout { Skinned, Textured, Bare };

  struct Weight {
    float bone = 0;
    float weight = 0;
  };

  struct Move {
    Vec3 translation{0};
    std::array<float, 4> rotation{};  ///< x y z w.
  };

  struct Mesh {
    std::vector<std::array<char, 25>> textures;
    std::vector<Vec3> vertices;
    std::vector<std::int32_t> indices;
    std::vector<Vec3> uvs;  ///< The third is the index of a texture among those of all meshes.
    std::vector<std::int32_t> uv_indices;

    std::uint8_t skinned = 0;
    std::vector<std::vector<Weight>> weights;  ///< For each vertex.
    std::int32_t bones = 0;
    std::int32_t rate = 0;
    std::int32_t frames = 0;
    std::vector<Move> moves;  ///< For each frame, for each bone.
  };

  Layout layout = Layout::Skinned;
  float version = 1;
  std::vector<Mesh> meshes;
};

inline constexpr std::string_view kGtfMagic = "GT3D";

/// A fault throws InputError with the file's name and the byte at fault, before anything is allocated for it.
Gtf read_gtf(const std::string& name, std::string_view bytes);

void write_gtf(const Gtf& gtf, const Sink& sink);

}  // namespace mocapd
