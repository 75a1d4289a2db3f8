#include "formats/gltf/gltf_source.hpp"

#include <algorithm>
#include <cstring>

#include <nlohmann/json.hpp>

#include "formats/gltf/gltf.hpp"
#include "formats/gltf/gltf_compression.hpp"
#include "formats/limits.hpp"
#include "formats/model_files.hpp"
#include "json_depth.hpp"
#include "support/base64.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

using GltfJson = nlohmann::json;

constexpr std::size_t kDeepestGltfJson = 64;

/// A file may require any extension whose name starts with one of these. mocapd reads it, or can do without it, since
/// it changes only how surfaces look.
constexpr auto kUsableExtensions = std::to_array<std::string_view>(
    {kDracoExtension, kMeshoptExtension, "KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_",
     "MSFT_texture_", "KHR_lights_", "EXT_lights_", "KHR_techniques_webgl", "KHR_xmp", "VRM"});

std::optional<std::string> data_in_uri(std::string_view uri) {
  constexpr std::string_view kMark = ";base64,";
  const std::size_t mark = uri.find(kMark);
  return mark == std::string_view::npos ? std::nullopt : decode_base64(uri.substr(mark + kMark.size()));
}

/// Removes a list from the document.
GltfJson take_list(GltfJson& document, const char* key) {
  GltfJson list = std::move(document[key]);
  document.erase(key);
  return list.is_null() ? GltfJson::array() : list;
}

/// tinygltf refuses indices that have no buffer view, so those of a Draco primitive are left to its decoder.
void hide_draco_indices(GltfJson& document) {
  const GltfJson::json_pointer draco(fmt::format("/extensions/{}", kDracoExtension));
  if (!document.contains("meshes")) return;
  for (GltfJson& mesh : document["meshes"]) {
    for (GltfJson& primitive : mesh["primitives"]) {
      if (primitive.contains(draco)) primitive.erase("indices");
    }
  }
}

}  // namespace

GltfSource::GltfSource(std::filesystem::path path, std::string_view bytes) : path_(std::move(path)) {
  if (bytes.size() > limits::kModelFileBytes) {
    fail(fmt::format("it has {} bytes, and the limit is {}", bytes.size(), limits::kModelFileBytes));
  }
  const Chunks chunks =
      kGlbMagic.starts_with(bytes.substr(0, kGlbMagic.size())) ? split_container(bytes) : Chunks{bytes};
  if (nests_deeper_than(chunks.json, kDeepestGltfJson)) {
    fail(fmt::format("its JSON is nested deeper than the limit of {}", kDeepestGltfJson));
  }
  parse(chunks);
}

GltfSource::Chunks GltfSource::split_container(std::string_view bytes) {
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
  const std::size_t binary = 20 + json < total ? length_at(20 + json, binary_start_, "the binary chunk") : 0;
  return {bytes.substr(20, json), binary > 0 ? bytes.substr(binary_start_, binary) : std::string_view()};
}

void GltfSource::parse(const Chunks& chunks) {
  const auto fail_parsing = [&](std::string_view reason) {
    constexpr std::size_t kLongestReason = 300;
    fail("it is not valid glTF: " + std::string(cut_to(printable(trim(reason)), kLongestReason)));
  };
  try {
    GltfJson document = GltfJson::parse(chunks.json);
    const GltfJson buffers = take_list(document, "buffers");
    const GltfJson images = take_list(document, "images");
    hide_draco_indices(document);

    const std::string rest = document.dump();
    std::string error;
    std::string ignored;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &error, &ignored, rest.data(),
                                                  static_cast<unsigned>(rest.size()), "")) {
      fail_parsing(error);
    }
    if (!model_.asset.version.starts_with("2.")) {
      fail("it is glTF " + in_quotes(model_.asset.version) + ", and only 2.0 is read");
    }
    check_extensions();

    const GltfJson::json_pointer is_fallback(fmt::format("/extensions/{}/fallback", kMeshoptExtension));
    for (const GltfJson& buffer : buffers) {
      const bool is_needed = !buffer.value(is_fallback, false);
      add_buffer(is_needed ? buffer.value("uri", "") : "", is_needed ? buffer.at("byteLength").get<std::size_t>() : 0,
                 chunks.binary);
    }
    for (const GltfJson& entry : images) {
      tinygltf::Image& image = model_.images.emplace_back();
      image.name = entry.value("name", "");
      image.uri = entry.value("uri", "");
      image.bufferView = entry.value("bufferView", -1);
    }
  } catch (const GltfJson::exception& failure) {
    fail_parsing(failure.what());
  }
}

void GltfSource::check_extensions() const {
  for (const std::string& name : model_.extensionsRequired) {
    if (std::ranges::none_of(kUsableExtensions, [&](std::string_view start) { return name.starts_with(start); })) {
      fail("it needs the extension " + in_quotes(name) + ", which mocapd does not read; export it without that");
    }
  }
}

void GltfSource::add_buffer(const std::string& uri, std::size_t length, std::string_view binary) {
  std::string_view bytes = binary;
  if (const std::string name = file_in_uri(uri); !name.empty()) {
    const std::optional<std::filesystem::path> file = file_beside(path_, name);
    if (!file)
      fail("the buffer " + in_quotes(name) + " is not there; a buffer has to be in or below the model's folder");
    std::size_t room = limits::kModelFileBytes;
    for (const std::string& stored : storage_) room -= std::min(stored.size(), room);
    bytes = storage_.emplace_back(FileBytes(*file, room).view());
  } else if (!uri.empty()) {
    std::optional<std::string> data = data_in_uri(uri);
    if (!data) fail(fmt::format("the data of buffer {} is not base64", buffers_.size()));
    bytes = storage_.emplace_back(std::move(*data));
  }
  if (length > bytes.size()) {
    fail(fmt::format("buffer {} claims {} bytes, and has {}", buffers_.size(), length, bytes.size()));
  }
  buffers_.push_back(bytes.substr(0, length));
}

GltfSource::Bytes GltfSource::buffer_bytes(int buffer, std::size_t offset, std::size_t length,
                                           std::string_view claimant) const {
  const std::string_view data = at(buffers_, buffer, "buffer");
  if (offset > data.size() || length > data.size() - offset) {
    fail(fmt::format("byte {}: {} claims {} bytes, and its buffer has {} in all", binary_start_ + offset, claimant,
                     length, data.size()));
  }
  return {reinterpret_cast<const unsigned char*>(data.data()) + offset, length};
}

std::string GltfSource::image_at(const std::string& uri) {
  if (const std::string name = file_in_uri(uri); !name.empty()) return read_texture(path_, name, warnings);
  std::optional<std::string> data = data_in_uri(uri);
  if (!data) warn("an image has no data in base64, so it is left out");
  return std::move(data).value_or("");
}

void GltfSource::fail(const std::string& message) const {
  throw InputError(Fault::BadFile, path_.string() + ": " + message);
}

void GltfSource::warn(const std::string& message) {
  const std::string warning = path_.string() + ": " + message;
  if (warnings.size() < limits::kWarnings && std::ranges::find(warnings, warning) == warnings.end()) {
    warnings.push_back(warning);
  }
}

std::string file_in_uri(const std::string& uri) {
  // Some exporters write a file's name with no escapes, so a % in it may be its own.
  return uri.starts_with("data:") ? "" : percent_decoded(uri).value_or(uri);
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key) {
  return extension(object.Get<tinygltf::Value::Object>(), key);
}

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  static const tinygltf::Value none;
  const auto found = extensions.find(name);
  return found == extensions.end() ? none : found->second;
}

const tinygltf::Value& own_extra(const tinygltf::Value& extras, const std::string& key) {
  return member(member(extras, "mocapd"), key);
}

}  // namespace mocapd
