#pragma once

// The two ways in which a glTF file's numbers may be compressed. Faults throw InputError.

#include <map>

#include "formats/gltf/gltf_source.hpp"

namespace mocapd {

inline constexpr const char* kMeshoptExtension = "EXT_meshopt_compression";
inline constexpr const char* kDracoExtension = "KHR_draco_mesh_compression";

/// The bytes of a buffer view that has this extension. It fails if there would be more than `most_bytes`.
std::vector<unsigned char> decode_meshopt(const GltfSource& source, int view, const tinygltf::Value& compression,
                                          std::size_t most_bytes);

struct DracoPrimitive {
  struct Attribute {
    std::vector<double> values;  ///< Vertex after vertex, with integers as they are.
    std::size_t width = 1;
  };

  std::vector<std::uint32_t> indices;
  std::map<std::string, Attribute> attributes;
};

/// The primitive that has this extension, whose buffer view holds `bytes`.
DracoPrimitive decode_draco(const GltfSource& source, const tinygltf::Value& compression, GltfSource::Bytes bytes);

}  // namespace mocapd
