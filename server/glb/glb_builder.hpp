#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include <tiny_gltf.h>

namespace mocapd {

/// Puts together a binary glTF file that has one scene and one buffer. Each `add` returns the index of what it added.
class GlbBuilder {
 public:
  /// A morph target's shift of one vertex.
  using Shift = std::array<float, 3>;
  using Position = std::array<float, 3>;

  struct Weight {
    std::uint32_t joint = 0;  ///< Its place in the mesh's skin.
    float share = 0;
  };

  GlbBuilder();

  tinygltf::Model* operator->() { return &model_; }

  int add_view(std::span<const std::byte> bytes, int target = 0);

  /// `type` is TINYGLTF_TYPE_VEC3 or the like. The elements may be whole rows or single numbers.
  template <class Element>
  int add_accessor(const std::vector<Element>& elements, int type, int target = 0,
                   int component_type = TINYGLTF_COMPONENT_TYPE_FLOAT) {
    return add_accessor(std::as_bytes(std::span(elements)), type, target, component_type);
  }

  /// The keys' times, in seconds, with the bounds that glTF asks for.
  int add_times(const std::vector<float>& times);

  /// Gives the primitive its vertices' positions, with the bounds that glTF asks for.
  void add_positions(tinygltf::Primitive& primitive, const std::vector<Position>& positions);

  /// Gives it their weights, four to a set. A vertex may have any number.
  void add_weights(tinygltf::Primitive& primitive, const std::vector<std::vector<Weight>>& weights);

  /// An attribute of a morph target, for a primitive of `vertex_count` vertices. Only `vertices`, which rise, are
  /// shifted.
  int add_shifts(std::size_t vertex_count, const std::vector<std::uint32_t>& vertices,
                 const std::vector<Shift>& shifts);

  /// Adds a linear channel to the last animation. `times` and `values` are accessors.
  void add_channel(int node, const std::string& property, int times, int values);

  void write(std::ostream& stream);

 private:
  int add_accessor(std::span<const std::byte> bytes, int type, int target, int component_type);

  tinygltf::Model model_;
};

/// An object's `extras`, with these fields where mocapd keeps its own.
tinygltf::Value own_extras(tinygltf::Value::Object fields);

/// A mesh's `extras`, with the names of its morph targets where every other program looks for them.
tinygltf::Value target_name_extras(const std::vector<std::string>& names);

}  // namespace mocapd
