#pragma once

#include <deque>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <tiny_gltf.h>

namespace mocapd {

/// A glTF file taken apart: its parsed JSON, and the bytes of its buffers and images. Faults throw InputError.
///
/// tinygltf parses only the JSON. It would misread a `+` in a file's name, and refuses compressed buffers.
class GltfSource {
 public:
  using Bytes = std::span<const unsigned char>;

  /// `bytes` must outlive it.
  GltfSource(std::filesystem::path path, std::string_view bytes);

  const tinygltf::Model* operator->() const { return &model_; }

  template <class Element>
  const Element& at(const std::vector<Element>& list, int index, std::string_view what) const {
    if (index < 0 || static_cast<std::size_t>(index) >= list.size()) {
      fail(fmt::format("it names {} {}, and there are {}", what, index, list.size()));
    }
    return list[static_cast<std::size_t>(index)];
  }

  /// As the file stores them, which may be compressed.
  Bytes buffer_bytes(int buffer, std::size_t offset, std::size_t length, std::string_view claimant) const;

  /// Where the buffer of a .glb file starts in it. 0 for any other file.
  std::size_t binary_start() const { return binary_start_; }

  /// The image that a `uri` holds or names. There are no bytes, with a warning, if it cannot be had.
  std::string image_at(const std::string& uri);

  [[noreturn]] void fail(const std::string& message) const;
  void warn(const std::string& message);

  std::vector<std::string> warnings;

 private:
  struct Chunks {
    std::string_view json;
    std::string_view binary;
  };

  Chunks split_container(std::string_view bytes);
  void parse(const Chunks& chunks);
  void add_buffer(const std::string& uri, std::size_t length, std::string_view binary);
  void check_extensions() const;

  std::filesystem::path path_;
  tinygltf::Model model_;
  std::size_t binary_start_ = 0;
  std::vector<std::string_view> buffers_;
  std::deque<std::string> storage_;  ///< Of the buffers that are not in the file's own bytes.
};

/// The name of the file that a `uri` gives. It is empty for one that holds its data.
std::string file_in_uri(const std::string& uri);

// These read JSON that nothing has checked. What is absent, or of another type, gives null or the fallback.

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
/// What mocapd keeps in an object's `extras` under this key.
const tinygltf::Value& own_extra(const tinygltf::Value& extras, const std::string& key);

inline std::span<const tinygltf::Value> elements_of(const tinygltf::Value& list) {
  return list.Get<tinygltf::Value::Array>();
}
inline const std::string& string_of(const tinygltf::Value& text) { return text.Get<std::string>(); }
inline int index_in(const tinygltf::Value& index) { return index.IsInt() ? index.Get<int>() : -1; }
inline double number_or(const tinygltf::Value& number, double fallback) {
  return number.IsNumber() ? number.GetNumberAsDouble() : fallback;
}

}  // namespace mocapd
