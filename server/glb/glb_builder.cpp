#include "glb/glb_builder.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace mocapd {
namespace {

/// The box around `start` and all the points.
void set_bounds(tinygltf::Accessor& accessor, const GlbBuilder::Position& start,
                const std::vector<GlbBuilder::Position>& points) {
  accessor.minValues.assign(start.begin(), start.end());
  accessor.maxValues = accessor.minValues;
  for (const GlbBuilder::Position& point : points) {
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      accessor.minValues[axis] = std::min<double>(accessor.minValues[axis], point[axis]);
      accessor.maxValues[axis] = std::max<double>(accessor.maxValues[axis], point[axis]);
    }
  }
}

}  // namespace

GlbBuilder::GlbBuilder() {
  model_.asset.version = "2.0";
  model_.buffers.emplace_back();
  model_.scenes.emplace_back();
  model_.defaultScene = 0;
}

int GlbBuilder::add_view(std::span<const std::byte> bytes, int target) {
  std::vector<unsigned char>& data = model_.buffers[0].data;
  tinygltf::BufferView& view = model_.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = bytes.size();
  view.target = target;
  data.resize(data.size() + (bytes.size() + 3) / 4 * 4);
  std::memcpy(&data[view.byteOffset], bytes.data(), bytes.size());
  return static_cast<int>(model_.bufferViews.size()) - 1;
}

int GlbBuilder::add_accessor(std::span<const std::byte> bytes, int type, int target, int component_type) {
  const int row_bytes = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(type)) *
                        tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(component_type));
  tinygltf::Accessor& accessor = model_.accessors.emplace_back();
  accessor.bufferView = add_view(bytes, target);
  accessor.count = bytes.size() / static_cast<std::size_t>(row_bytes);
  accessor.type = type;
  accessor.componentType = component_type;
  return static_cast<int>(model_.accessors.size()) - 1;
}

int GlbBuilder::add_times(const std::vector<float>& times) {
  assert(!times.empty());
  const int accessor = add_accessor(times, TINYGLTF_TYPE_SCALAR);
  model_.accessors.back().minValues = {times.front()};
  model_.accessors.back().maxValues = {times.back()};
  return accessor;
}

void GlbBuilder::add_positions(tinygltf::Primitive& primitive, const std::vector<Position>& positions) {
  primitive.attributes["POSITION"] = add_accessor(positions, TINYGLTF_TYPE_VEC3, TINYGLTF_TARGET_ARRAY_BUFFER);
  set_bounds(model_.accessors.back(), positions.front(), positions);
}

void GlbBuilder::add_weights(tinygltf::Primitive& primitive, const std::vector<std::vector<Weight>>& weights) {
  std::size_t most = 0;
  for (const std::vector<Weight>& own : weights) most = std::max(most, own.size());
  for (std::size_t set = 0; 4 * set < most; ++set) {
    std::vector<std::uint16_t> joints;
    std::vector<float> shares;
    for (const std::vector<Weight>& own : weights) {
      for (std::size_t n = 4 * set; n < 4 * set + 4; ++n) {
        const Weight weight = n < own.size() ? own[n] : Weight{};
        joints.push_back(static_cast<std::uint16_t>(weight.joint));
        shares.push_back(weight.share);
      }
    }
    primitive.attributes["JOINTS_" + std::to_string(set)] =
        add_accessor(joints, TINYGLTF_TYPE_VEC4, TINYGLTF_TARGET_ARRAY_BUFFER, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
    primitive.attributes["WEIGHTS_" + std::to_string(set)] =
        add_accessor(shares, TINYGLTF_TYPE_VEC4, TINYGLTF_TARGET_ARRAY_BUFFER);
  }
}

int GlbBuilder::add_shifts(std::size_t vertex_count, const std::vector<std::uint32_t>& vertices,
                           const std::vector<Shift>& shifts) {
  assert(vertices.size() == shifts.size());
  // Some readers take an accessor with no data at all for a fault, so one vertex is shifted by nothing.
  if (shifts.empty()) return add_shifts(vertex_count, {0}, {Shift{}});

  tinygltf::Accessor accessor;
  accessor.count = vertex_count;
  accessor.type = TINYGLTF_TYPE_VEC3;
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.sparse.isSparse = true;
  accessor.sparse.count = static_cast<int>(vertices.size());
  accessor.sparse.indices.bufferView = add_view(std::as_bytes(std::span(vertices)));
  accessor.sparse.indices.byteOffset = 0;
  accessor.sparse.indices.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.sparse.values.bufferView = add_view(std::as_bytes(std::span(shifts)));
  accessor.sparse.values.byteOffset = 0;

  set_bounds(accessor, shifts.size() < vertex_count ? Shift{} : shifts.front(), shifts);
  model_.accessors.push_back(std::move(accessor));
  return static_cast<int>(model_.accessors.size()) - 1;
}

void GlbBuilder::add_channel(int node, const std::string& property, int times, int values) {
  tinygltf::Animation& animation = model_.animations.back();
  tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
  channel.sampler = static_cast<int>(animation.samplers.size());
  channel.target_node = node;
  channel.target_path = property;
  tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
  sampler.input = times;
  sampler.output = values;
}

void GlbBuilder::write(std::ostream& stream) {
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, stream, false, true);
}

tinygltf::Value own_extras(tinygltf::Value::Object fields) {
  return tinygltf::Value(tinygltf::Value::Object{{"mocapd", tinygltf::Value(std::move(fields))}});
}

tinygltf::Value target_name_extras(const std::vector<std::string>& names) {
  const tinygltf::Value list(tinygltf::Value::Array(names.begin(), names.end()));
  return tinygltf::Value(tinygltf::Value::Object{{"targetNames", list}});
}

}  // namespace mocapd
