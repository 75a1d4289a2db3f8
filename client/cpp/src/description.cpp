#include "mocapd/client/description.hpp"

#include <array>

namespace mocapd::client {
namespace {

constexpr std::array<std::string_view, 4> format_names{"segments", "channels", "local", "world"};

}  // namespace

std::optional<std::size_t> Description::find_joint(std::string_view joint_name) const {
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    if (joints[joint].name == joint_name) return joint;
  }
  return std::nullopt;
}

std::size_t Description::value_count() const {
  return joints.empty() ? 0 : joints.back().first_value + joints.back().value_count;
}

std::string_view to_string(Format format) { return format_names.at(static_cast<std::size_t>(format)); }

std::optional<Format> parse_format(std::string_view name) {
  for (std::size_t format = 0; format < format_names.size(); ++format) {
    if (format_names[format] == name) return static_cast<Format>(format);
  }
  return std::nullopt;
}

}  // namespace mocapd::client
