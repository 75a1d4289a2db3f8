#include "mocapd/client/description.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace mocapd::client {
namespace {

constexpr std::array<std::string_view, 4> format_names{"segments", "channels", "local", "world"};
constexpr std::array<std::string_view, 5> axes_names{"default", "unity", "unreal", "godot", "blender"};

template <typename Enum>
std::optional<Enum> named(std::string_view name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace

std::optional<std::size_t> Description::find_joint(std::string_view joint_name) const {
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    if (joints[joint].name == joint_name) return joint;
  }
  return std::nullopt;
}

std::optional<std::size_t> Description::find_curve(std::string_view curve_name) const {
  const auto found = std::ranges::find(curves, curve_name);
  if (found == curves.end()) return std::nullopt;
  return found - curves.begin();
}

std::size_t Description::value_count() const {
  return joints.empty() ? 0 : joints.back().first_value + joints.back().value_count;
}

std::string_view to_string(Format format) { return format_names.at(static_cast<std::size_t>(format)); }

std::optional<Format> parse_format(std::string_view name) { return named<Format>(name, format_names); }

std::string_view to_string(Axes axes) { return axes_names.at(static_cast<std::size_t>(axes)); }

std::optional<Axes> parse_axes(std::string_view name) { return named<Axes>(name, axes_names); }

}  // namespace mocapd::client
