#include "formats/gltf/gltf_compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "formats/limits.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// meshoptimizer asserts what these check, so it must not be given anything else. False if the sizes do not suit it.
bool decode_stream(const std::string& mode, std::size_t count, std::size_t stride, GltfSource::Bytes from,
                   unsigned char* to) {
  if (mode == "ATTRIBUTES") {
    return stride % 4 == 0 && meshopt_decodeVertexBuffer(to, count, stride, from.data(), from.size()) == 0;
  }
  if (stride != 2 && stride != 4) return false;
  if (mode == "INDICES") return meshopt_decodeIndexSequence(to, count, stride, from.data(), from.size()) == 0;
  return mode == "TRIANGLES" && count % 3 == 0 &&
         meshopt_decodeIndexBuffer(to, count, stride, from.data(), from.size()) == 0;
}

bool undo_filter(const std::string& filter, std::size_t count, std::size_t stride, unsigned char* bytes) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes, count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes, count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes, count, stride);
  } else {
    return filter.empty() || filter == "NONE";
  }
  return true;
}

DracoPrimitive::Attribute values_of(const GltfSource& source, const draco::Mesh& mesh, const std::string& name,
                                    int id) {
  constexpr int kWidest = 4;
  const draco::PointAttribute* attribute = id < 0 ? nullptr : mesh.GetAttributeByUniqueId(static_cast<unsigned>(id));
  if (attribute == nullptr || attribute->num_components() < 1 || attribute->num_components() > kWidest) {
    source.fail("a Draco mesh lacks its attribute " + in_quotes(name));
  }
  const std::size_t width = attribute->num_components();
  DracoPrimitive::Attribute result{std::vector<double>(mesh.num_points() * width), width};
  // Whether integers are fractions is for the glTF accessor to say.
  draco::GeometryAttribute plain = *attribute;
  plain.set_normalized(false);
  for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex index = attribute->mapped_index(draco::PointIndex(point));
    if (index.value() >= attribute->size() || !plain.ConvertValue(index, &result.values[point * width])) {
      source.fail("a Draco mesh has unusable values for " + in_quotes(name));
    }
  }
  return result;
}

}  // namespace

std::vector<unsigned char> decode_meshopt(const GltfSource& source, int view, const tinygltf::Value& compression,
                                          std::size_t most_bytes) {
  constexpr std::size_t kWidestRow = 256;
  const auto size = [&](const char* key) {
    return static_cast<std::size_t>(std::max(index_in(member(compression, key)), 0));
  };
  const std::string name = fmt::format("buffer view {}", view);
  const GltfSource::Bytes packed =
      source.buffer_bytes(index_in(member(compression, "buffer")), size("byteOffset"), size("byteLength"), name);
  const std::size_t count = size("count");
  const std::size_t stride = size("byteStride");

  // No mode packs more than this many bytes into one, so a larger claim is refused before it takes any memory.
  constexpr std::size_t kBestRatio = 1024;
  if (count == 0 || stride == 0 || stride > kWidestRow || count * stride > packed.size() * kBestRatio) {
    source.fail(fmt::format("{} claims {} rows of {} bytes from {} of meshopt", name, count, stride, packed.size()));
  }
  if (count * stride > most_bytes) source.fail(name + " takes the file over the limit on its size when it is unpacked");
  std::vector<unsigned char> bytes(count * stride);
  if (!decode_stream(string_of(member(compression, "mode")), count, stride, packed, bytes.data()) ||
      !undo_filter(string_of(member(compression, "filter")), count, stride, bytes.data())) {
    source.fail(name + " is not valid meshopt data");
  }
  return bytes;
}

DracoPrimitive decode_draco(const GltfSource& source, const tinygltf::Value& compression, GltfSource::Bytes bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) source.fail("a mesh is not valid Draco data: " + in_quotes(decoded.status().error_msg_string()));
  const draco::Mesh& mesh = *decoded.value();
  if (mesh.num_points() > limits::kVertices) {
    source.fail(fmt::format("there are more vertices than the limit of {}", limits::kVertices));
  }

  DracoPrimitive primitive;
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(draco::FaceIndex(face))) {
      if (corner.value() >= mesh.num_points()) source.fail("a Draco mesh has an index that is out of range");
      primitive.indices.push_back(corner.value());
    }
  }
  for (const auto& [name, id] : member(compression, "attributes").Get<tinygltf::Value::Object>()) {
    primitive.attributes[name] = values_of(source, mesh, name, index_in(id));
  }
  return primitive;
}

}  // namespace mocapd
