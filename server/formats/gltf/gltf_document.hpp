#pragma once

#include <filesystem>
#include <span>

#include <fmt/format.h>
#include <glm/mat4x4.hpp>
#include <tiny_gltf.h>

#include "motion/math.hpp"

namespace mocapd {

/// A parsed glTF file, whose every index and range is checked as it is used. Faults throw InputError.
class GltfDocument {
 public:
  /// The numbers of an accessor, row after row, with normalised integers as fractions.
  struct Rows {
    std::vector<double> values;
    std::size_t width = 1;
    std::size_t first_byte = 0;  ///< In its buffer, or in a .glb file.
    std::size_t stride = 0;

    std::size_t size() const { return values.size() / width; }
    const double* operator[](std::size_t row) const { return &values[row * width]; }
  };

  GltfDocument(std::filesystem::path path, std::string_view bytes);

  const tinygltf::Model* operator->() const { return &model_; }

  template <class Element>
  const Element& at(const std::vector<Element>& list, int index, std::string_view what) const {
    if (index < 0 || static_cast<std::size_t>(index) >= list.size()) {
      fail(fmt::format("it names {} {}, and there are {}", what, index, list.size()));
    }
    return list[static_cast<std::size_t>(index)];
  }

  /// The accessor must have rows of `width` numbers.
  Rows rows(int accessor, std::size_t width);

  /// Its file's bytes. There are none, with a warning, if that cannot be had.
  std::string image_bytes(int image);

  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail_at(const Rows& rows, std::size_t row, const std::string& message) const;
  void warn(const std::string& message);

  std::vector<std::string> warnings;

 private:
  /// Returns the JSON.
  std::string_view check_container(std::string_view bytes);
  void parse(std::string_view bytes, std::string_view json);
  std::span<const unsigned char> view_bytes(int view) const;

  /// Fills in `rows` from a buffer view.
  void read_rows(Rows& rows, int view, std::size_t offset, std::size_t count, int component_type,
                 bool is_normalised) const;

  std::filesystem::path path_;
  tinygltf::Model model_;
  std::size_t binary_start_ = 0;
  std::size_t values_read_ = 0;
};

/// The rotation and the shift of a matrix, without its scale.
Transform rigid_part(const glm::dmat4& matrix);

/// What mocapd keeps in an object's `extras` under this key. It is null if there is nothing.
const tinygltf::Value& own_extra(const tinygltf::Value& extras, const std::string& key);

}  // namespace mocapd
