#include "formats/gltf/gltf_document.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "formats/gltf/gltf.hpp"
#include "formats/limits.hpp"
#include "formats/model_files.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kDeepestGltfJson = 64;
constexpr std::size_t kMostGltfValues = 200'000'000;  ///< In all, since accessors can be read any number of times.

/// The parser recurses, so it must not be given deep nesting.
bool nests_too_deep(std::string_view json) {
  std::size_t depth = 0;
  bool is_in_text = false;
  for (std::size_t at = 0; at < json.size() && depth <= kDeepestGltfJson; ++at) {
    const char c = json[at];
    if (c == '"') is_in_text = !is_in_text;
    if (is_in_text && c == '\\') ++at;
    if (!is_in_text && (c == '[' || c == '{')) ++depth;
    if (!is_in_text && (c == ']' || c == '}') && depth > 0) --depth;
  }
  return depth > kDeepestGltfJson;
}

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

/// The library's own would expand shell words in a path, and look in the working folder too.
tinygltf::FsCallbacks confined_to(const std::filesystem::path& model) {
  tinygltf::FsCallbacks callbacks{};
  callbacks.user_data = const_cast<std::filesystem::path*>(&model);
  callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
  callbacks.FileExists = [](const std::string& name, void* path) {
    return file_beside(*static_cast<std::filesystem::path*>(path), name).has_value();
  };
  callbacks.ReadWholeFile = [](std::vector<unsigned char>* bytes, std::string*, const std::string& name, void* path) {
    const FileBytes file(file_beside(*static_cast<std::filesystem::path*>(path), name).value(),
                         limits::kModelFileBytes);
    bytes->assign(file.view().begin(), file.view().end());
    return true;
  };
  return callbacks;
}

/// Images are passed on as they are, and never decoded here. One in a buffer is read later, with its range checked.
bool keep_image(tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* bytes, int size,
                void*) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

GltfDocument::GltfDocument(std::filesystem::path path, std::string_view bytes) : path_(std::move(path)) {
  if (bytes.size() > limits::kModelFileBytes) {
    fail(fmt::format("it has {} bytes, and the limit is {}", bytes.size(), limits::kModelFileBytes));
  }
  const std::string_view json =
      kGlbMagic.starts_with(bytes.substr(0, kGlbMagic.size())) ? check_container(bytes) : bytes;
  if (nests_too_deep(json)) fail(fmt::format("its JSON is nested deeper than the limit of {}", kDeepestGltfJson));
  parse(bytes, json);
  if (!model_.asset.version.starts_with("2.")) {
    fail("it is glTF " + in_quotes(model_.asset.version) + ", and only 2.0 is read");
  }
  for (const std::string& extension : model_.extensionsRequired) {
    if (extension.find("compression") != std::string::npos) {
      fail("it needs " + in_quotes(extension) + "; export it uncompressed");
    }
  }
}

std::string_view GltfDocument::check_container(std::string_view bytes) {
  const auto word_at = [&](std::size_t offset, const char* what) -> std::size_t {
    std::uint32_t word = 0;
    if (offset + sizeof word > bytes.size()) fail(fmt::format("byte {}: expected {}, but the file ends", offset, what));
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
  };
  const auto length_at = [&](std::size_t offset, std::size_t from, const char* what) {
    const std::size_t length = word_at(offset, "a length");
    if (from + length > bytes.size()) {
      fail(fmt::format("byte {}: {} claims {} bytes, and the file ends at {}", offset, what, length, bytes.size()));
    }
    return length;
  };
  word_at(0, R"("glTF")");
  if (word_at(4, "the version") != 2) fail("byte 4: only version 2 of glTF is read");
  const std::size_t total = length_at(8, 0, "the file");
  const std::size_t json = length_at(12, 20, "the JSON");
  binary_start_ = 20 + json + 8;
  if (20 + json < total) length_at(20 + json, binary_start_, "the binary chunk");
  return bytes.substr(20, json);
}

void GltfDocument::parse(std::string_view bytes, std::string_view json) {
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(confined_to(path_));
  parser.SetImageLoader(keep_image, nullptr);
  std::string error;
  std::string ignored;
  const auto size = static_cast<unsigned>(bytes.size());
  bool is_read = false;
  try {
    is_read = json.size() == bytes.size()
                  ? parser.LoadASCIIFromString(&model_, &error, &ignored, bytes.data(), size, "")
                  : parser.LoadBinaryFromMemory(&model_, &error, &ignored,
                                                reinterpret_cast<const unsigned char*>(bytes.data()), size);
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  if (is_read) return;
  constexpr std::size_t kLongestReason = 300;
  fail("it is not valid glTF: " + std::string(cut_to(printable(trim(error)), kLongestReason)) +
       (error.starts_with("File not found") ? "; a buffer has to be in or below the model's folder" : ""));
}

std::span<const unsigned char> GltfDocument::view_bytes(int view) const {
  const tinygltf::BufferView& range = at(model_.bufferViews, view, "buffer view");
  const std::vector<unsigned char>& data = at(model_.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset) {
    fail(fmt::format("byte {}: buffer view {} claims {} bytes, and its buffer has {} in all",
                     binary_start_ + range.byteOffset, view, range.byteLength, data.size()));
  }
  return std::span(data).subspan(range.byteOffset, range.byteLength);
}

void GltfDocument::read_rows(Rows& rows, int view, std::size_t offset, std::size_t count, int component_type,
                             bool is_normalised) const {
  const std::span<const unsigned char> bytes = view_bytes(view);
  const tinygltf::BufferView& range = model_.bufferViews[static_cast<std::size_t>(view)];
  const auto [read, size] = reader_for(component_type);
  if (size == 0) fail(fmt::format("{} is no type of number", component_type));
  const std::size_t row_bytes = rows.width * size;
  if (range.byteStride != 0 && range.byteStride < row_bytes) {
    fail(fmt::format("buffer view {} has a stride of {} for rows of {} bytes", view, range.byteStride, row_bytes));
  }
  rows.stride = std::max(range.byteStride, row_bytes);
  rows.first_byte = binary_start_ + range.byteOffset + offset;
  if (offset > bytes.size() || bytes.size() - offset < row_bytes ||
      count - 1 > (bytes.size() - offset - row_bytes) / rows.stride) {
    fail_at(rows, 0,
            fmt::format("an accessor claims {} rows of {} bytes, and its buffer view has {} bytes", count, row_bytes,
                        bytes.size()));
  }
  rows.values.resize(count * rows.width);
  for (std::size_t n = 0; n < rows.values.size(); ++n) {
    rows.values[n] = read(&bytes[offset + n / rows.width * rows.stride + n % rows.width * size], is_normalised);
    if (!(std::abs(rows.values[n]) <= 5e9)) fail_at(rows, n / rows.width, "a value is not a number, or is too large");
  }
}

GltfDocument::Rows GltfDocument::rows(int accessor, std::size_t width) {
  const tinygltf::Accessor& source = at(model_.accessors, accessor, "accessor");
  if (std::cmp_not_equal(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type)), width) ||
      source.count == 0) {
    fail(fmt::format("expected accessor {} to have rows of {} numbers", accessor, width));
  }
  Rows rows{.width = width};
  if (source.bufferView >= 0) {
    read_rows(rows, source.bufferView, source.byteOffset, source.count, source.componentType, source.normalized);
  }
  values_read_ += source.count * width;
  if ((source.bufferView < 0 && source.count > limits::kVertices) || values_read_ > kMostGltfValues) {
    fail(fmt::format("accessor {} has {} rows, which takes it over the limit on numbers", accessor, source.count));
  }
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
  const tinygltf::Image& source = at(model_.images, image, "image");
  const std::span<const unsigned char> bytes =
      source.bufferView >= 0 ? view_bytes(source.bufferView) : std::span(source.image);
  if (bytes.empty()) warn("the texture " + in_quotes(source.uri) + " is not in the model's folder, so it is left out");
  if (bytes.size() <= limits::kTextureBytes) return {bytes.begin(), bytes.end()};
  warn(fmt::format("image {} is over the limit of {} bytes, so it is left out", image, limits::kTextureBytes));
  return {};
}

void GltfDocument::fail(const std::string& message) const {
  throw InputError(Fault::BadFile, path_.string() + ": " + message);
}

void GltfDocument::fail_at(const Rows& rows, std::size_t row, const std::string& message) const {
  fail(fmt::format("byte {}{}: {}", rows.first_byte + row * rows.stride, binary_start_ > 0 ? "" : " of its buffer",
                   message));
}

void GltfDocument::warn(const std::string& message) {
  const std::string warning = path_.string() + ": " + message;
  if (warnings.size() < limits::kWarnings && std::ranges::find(warnings, warning) == warnings.end()) {
    warnings.push_back(warning);
  }
}

Transform rigid_part(const glm::dmat4& matrix) {
  glm::dmat3 axes(matrix);
  const double volume = glm::determinant(axes);
  if (!(std::abs(volume) > 1e-200)) return {Vec3(matrix[3])};
  for (int axis = 0; axis < 3; ++axis) axes[axis] = glm::normalize(axes[axis]) * (volume < 0 ? -1.0 : 1.0);
  return {Vec3(matrix[3]), Quat(glm::normalize(glm::quat_cast(axes)))};
}

const tinygltf::Value& own_extra(const tinygltf::Value& extras, const std::string& key) {
  static const tinygltf::Value none;
  return extras.Has("mocapd") && extras.Get("mocapd").Has(key) ? extras.Get("mocapd").Get(key) : none;
}

}  // namespace mocapd
