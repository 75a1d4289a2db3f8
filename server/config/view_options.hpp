#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

namespace mocapd {

// Both are in the order of the wire schema's.
enum class Format : std::uint8_t { Segments, Channels, Local, World };
enum class Axes : std::uint8_t { Default, Unity, Unreal, Godot, Blender };

inline constexpr std::array<std::string_view, 4> kFormatNames = {"segments", "channels", "local", "world"};
inline constexpr std::array<std::string_view, 5> kAxesNames = {"default", "unity", "unreal", "godot", "blender"};

/// How a subscriber or an output wants its frames. docs/stream.md gives the meaning of each field.
struct ViewOptions {
  Format format = Format::Segments;
  Axes axes = Axes::Default;
  double metres_per_unit = 1;
  std::uint16_t rate_divisor = 1;
  std::set<std::string> joints;  ///< Empty means all.
  bool packed_rotations = false;

  auto tied() const { return std::tie(format, axes, metres_per_unit, rate_divisor, joints, packed_rotations); }
  bool operator<(const ViewOptions& other) const { return tied() < other.tied(); }
  bool operator==(const ViewOptions&) const = default;

  bool has_euler_angles() const { return format == Format::Segments || format == Format::Channels; }

  /// Throws InputError, with the field's name as its path, unless the options can be met.
  void check() const;
};

}  // namespace mocapd
