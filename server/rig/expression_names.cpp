#include "rig/expression_names.hpp"

#include <array>

#include "support/text.hpp"

namespace mocapd {
namespace {

struct Preset {
  std::string_view in_vrm_0;
  std::string_view in_vrm_1;
};

// clang-format off
constexpr auto kPresets = std::to_array<Preset>({
    {"Neutral", "neutral"}, {"Joy", "happy"}, {"Angry", "angry"}, {"Sorrow", "sad"}, {"Fun", "relaxed"},
    {"A", "aa"}, {"I", "ih"}, {"U", "ou"}, {"E", "ee"}, {"O", "oh"},
    {"Blink", "blink"}, {"Blink_L", "blinkLeft"}, {"Blink_R", "blinkRight"},
    {"LookUp", "lookUp"}, {"LookDown", "lookDown"}, {"LookLeft", "lookLeft"}, {"LookRight", "lookRight"}});
// clang-format on

}  // namespace

std::optional<std::string_view> vrm_1_expression(std::string_view vrm_0_name) {
  for (const Preset& preset : kPresets) {
    if (equal_ignoring_case(preset.in_vrm_0, vrm_0_name)) return preset.in_vrm_1;
  }
  return std::nullopt;
}

std::optional<std::string_view> vrm_0_expression(std::string_view vrm_1_name) {
  for (const Preset& preset : kPresets) {
    if (preset.in_vrm_1 == vrm_1_name) return preset.in_vrm_0;
  }
  return std::nullopt;
}

}  // namespace mocapd
