#include "formats/gltf/gltf_document.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "formats/gltf/gltf_compression.hpp"
#include "formats/limits.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostGltfValues = 200'000'000;  ///< In all, since accessors can be read any number of times.

template <class Number>
double number_at(const unsigned char* bytes, bool is_normalised) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  if (!is_normalised || std::is_floating_point_v<Number>) return number;
  return std::max(number / static_cast<double>(std::numeric_limits<Number>::max()), -1.0);
}

using NumberReader = double (*)(const unsigned char*, bool);

/// With the size of one, or with 0 for a type that glTF does not have.
std::pair<NumberReader, std::size_t> reader_for(int component_type) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return {number_at<std::int8_t>, 1};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return {number_at<std::uint8_t>, 1};
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return {number_at<std::int16_t>, 2};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return {number_at<std::uint16_t>, 2};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return {number_at<std::uint32_t>, 4};
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return {number_at<float>, 4};
    default:
      return {nullptr, 0};
  }
}

/// The integer that stands for 1 in a normalised accessor.
double largest_of(int component_type) {
  const int bits = 8 * static_cast<int>(reader_for(component_type).second);
  const bool is_signed =
      component_type == TINYGLTF_COMPONENT_TYPE_BYTE || component_type == TINYGLTF_COMPONENT_TYPE_SHORT;
  return component_type == TINYGLTF_COMPONENT_TYPE_FLOAT ? 1 : std::ldexp(1, is_signed ? bits - 1 : bits) - 1;
}

}  // namespace

GltfDocument::Bytes GltfDocument::view_bytes(int view) {
  const tinygltf::BufferView& range = at((*this)->bufferViews, view, "buffer view");
  const tinygltf::Value& compression = extension(range.extensions, kMeshoptExtension);
  if (!compression.IsObject()) {
    return buffer_bytes(range.buffer, range.byteOffset, range.byteLength, fmt::format("buffer view {}", view));
  }
  if (!unpacked_views_.contains(view)) {
    unpacked_views_[view] = decode_meshopt(*this, view, compression, limits::kModelFileBytes - unpacked_bytes_);
    unpacked_bytes_ += unpacked_views_[view].size();
  }
  return unpacked_views_[view];
}

void GltfDocument::read_rows(Rows& rows, int view, std::size_t offset, std::size_t count, int component_type,
                             bool is_normalised) {
  const Bytes bytes = view_bytes(view);
  const tinygltf::BufferView& range = (*this)->bufferViews[static_cast<std::size_t>(view)];
  const auto [read, size] = reader_for(component_type);
  if (size == 0) fail(fmt::format("{} is no type of number", component_type));
  const std::size_t row_bytes = rows.width * size;
  if (range.byteStride != 0 && range.byteStride < row_bytes) {
    fail(fmt::format("buffer view {} has a stride of {} for rows of {} bytes", view, range.byteStride, row_bytes));
  }
  rows.stride = std::max(range.byteStride, row_bytes);
  rows.first_byte = binary_start() + range.byteOffset + offset;
  if (offset > bytes.size() || bytes.size() - offset < row_bytes ||
      count - 1 > (bytes.size() - offset - row_bytes) / rows.stride) {
    fail_at(rows, 0,
            fmt::format("an accessor claims {} rows of {} bytes, and its buffer view has {} bytes", count, row_bytes,
                        bytes.size()));
  }
  rows.values.resize(count * rows.width);
  for (std::size_t n = 0; n < rows.values.size(); ++n) {
    rows.values[n] = read(&bytes[offset + n / rows.width * rows.stride + n % rows.width * size], is_normalised);
  }
  check_values(rows);
}

void GltfDocument::check_values(const Rows& rows) const {
  for (std::size_t n = 0; n < rows.values.size(); ++n) {
    if (!(std::abs(rows.values[n]) <= 5e9)) fail_at(rows, n / rows.width, "a value is not a number, or is too large");
  }
}

void GltfDocument::count_values(int accessor, std::size_t rows, std::size_t width) {
  values_read_ += rows * width;
  if (values_read_ > kMostGltfValues) {
    fail(fmt::format("accessor {} has {} rows, which takes it over the limit on numbers", accessor, rows));
  }
}

bool GltfDocument::can_spare(std::size_t numbers) const { return values_read_ + numbers <= kMostGltfValues / 4 * 3; }

std::optional<std::vector<std::uint32_t>> GltfDocument::unpack(const tinygltf::Primitive& primitive) {
  unpacked_accessors_.clear();
  const tinygltf::Value& compression = extension(primitive.extensions, kDracoExtension);
  if (!compression.IsObject()) return std::nullopt;

  DracoPrimitive decoded = decode_draco(*this, compression, view_bytes(index_in(member(compression, "bufferView"))));
  for (const auto& [name, accessor] : primitive.attributes) {
    const tinygltf::Accessor& source = at((*this)->accessors, accessor, "accessor");
    if (!decoded.attributes.contains(name)) {
      if (source.bufferView < 0) fail("a Draco mesh lacks its attribute " + in_quotes(name));
      continue;
    }
    DracoPrimitive::Attribute& attribute = decoded.attributes.at(name);
    if (source.normalized) {
      const double largest = largest_of(source.componentType);
      for (double& value : attribute.values) value = std::max(value / largest, -1.0);
    }
    check_values(unpacked_accessors_[accessor] = {std::move(attribute.values), attribute.width});
  }
  count_values(-1, decoded.indices.size(), 1);
  return std::move(decoded.indices);
}

GltfDocument::Rows GltfDocument::rows(int accessor, std::size_t width) {
  const tinygltf::Accessor& source = at((*this)->accessors, accessor, "accessor");
  if (std::cmp_not_equal(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type)), width) ||
      source.count == 0) {
    fail(fmt::format("expected accessor {} to have rows of {} numbers", accessor, width));
  }
  if (const auto unpacked = unpacked_accessors_.find(accessor); unpacked != unpacked_accessors_.end()) {
    if (unpacked->second.width != width) fail(fmt::format("the Draco data of accessor {} has another width", accessor));
    count_values(accessor, unpacked->second.size(), width);
    return unpacked->second;
  }
  Rows rows{.width = width};
  if (source.bufferView >= 0) {
    read_rows(rows, source.bufferView, source.byteOffset, source.count, source.componentType, source.normalized);
  } else if (source.count > limits::kVertices) {
    fail(fmt::format("accessor {} has {} rows and no buffer view, which is over the limit", accessor, source.count));
  }
  count_values(accessor, source.count, width);
  rows.values.resize(source.count * width);
  if (!source.sparse.isSparse || source.sparse.count <= 0) return rows;

  Rows places;
  Rows changes{.width = width};
  const auto& [count, is_sparse, indices, values] = source.sparse;
  read_rows(places, indices.bufferView, static_cast<std::size_t>(indices.byteOffset), static_cast<std::size_t>(count),
            indices.componentType, false);
  read_rows(changes, values.bufferView, static_cast<std::size_t>(values.byteOffset), static_cast<std::size_t>(count),
            source.componentType, source.normalized);
  for (std::size_t n = 0; n < places.size(); ++n) {
    if (*places[n] < 0 || *places[n] >= static_cast<double>(source.count)) {
      fail_at(places, n, "a sparse index is out of range");
    }
    std::copy_n(changes[n], width, &rows.values[static_cast<std::size_t>(*places[n]) * width]);
  }
  return rows;
}

std::string GltfDocument::image_bytes(int image) {
  const tinygltf::Image& source = at((*this)->images, image, "image");
  if (source.bufferView < 0) return image_at(source.uri);
  const Bytes bytes = view_bytes(source.bufferView);
  if (bytes.size() <= limits::kTextureBytes) return {bytes.begin(), bytes.end()};
  warn(fmt::format("image {} is over the limit of {} bytes, so it is left out", image, limits::kTextureBytes));
  return {};
}

void GltfDocument::fail_at(const Rows& rows, std::size_t row, const std::string& message) const {
  fail(fmt::format("byte {}{}: {}", rows.first_byte + row * rows.stride, binary_start() > 0 ? "" : " of its buffer",
                   message));
}

}  // namespace mocapd
