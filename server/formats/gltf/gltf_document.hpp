#pragma once

#include <map>
#include <optional>

#include "formats/gltf/gltf_source.hpp"

namespace mocapd {

/// A glTF file with the numbers of its accessors. Every index and range is checked as it is used, and faults throw
/// InputError.
class GltfDocument : public GltfSource {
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

  using GltfSource::GltfSource;

  /// The accessor must have rows of `width` numbers.
  Rows rows(int accessor, std::size_t width);

  /// Whether so many numbers that are not essential may be read, and leave room under the limit for the rest.
  bool can_spare(std::size_t numbers) const;

  /// If the primitive is compressed with Draco, its accessors give its vertices from now on, and this its indices.
  std::optional<std::vector<std::uint32_t>> unpack(const tinygltf::Primitive& primitive);

  /// Its file's bytes. There are none, with a warning, if that cannot be had.
  std::string image_bytes(int image);

  [[noreturn]] void fail_at(const Rows& rows, std::size_t row, const std::string& message) const;

 private:
  Bytes view_bytes(int view);
  /// Fills in `rows` from a buffer view.
  void read_rows(Rows& rows, int view, std::size_t offset, std::size_t count, int component_type, bool is_normalised);
  void check_values(const Rows& rows) const;
  void count_values(int accessor, std::size_t rows, std::size_t width);

  std::size_t values_read_ = 0;
  std::map<int, std::vector<unsigned char>> unpacked_views_;
  std::size_t unpacked_bytes_ = 0;
  std::map<int, Rows> unpacked_accessors_;  ///< Of the latest Draco primitive.
};

}  // namespace mocapd
