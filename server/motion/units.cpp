#include "motion/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/text.hpp"

namespace mocapd {
namespace {

struct Unit {
  double metres;
  std::array<std::string_view, 5> names;  ///< The short name, the BVA label, then other spellings.
};

constexpr std::array<Unit, 5> kUnits = {{
    {1, {"m", "METERS", "meter", "metre", "metres"}},
    {0.01, {"cm", "CENTIMETERS", "centimeter", "centimetre", "centimetres"}},
    {0.001, {"mm", "MILLIMETERS", "millimeter", "millimetre", "millimetres"}},
    {0.0254, {"in", "INCHES", "inch"}},
    {0.3048, {"ft", "FEET", "foot"}},
}};

const Unit* unit_of(double metres) {
  const auto* found =
      std::ranges::find_if(kUnits, [&](const Unit& unit) { return std::abs(metres / unit.metres - 1) < 1e-9; });
  return found == kUnits.end() ? nullptr : found;
}

}  // namespace

std::optional<double> metres_in(std::string_view unit_name) {
  for (const Unit& unit : kUnits) {
    const auto matches = [&](std::string_view name) { return !name.empty() && equal_ignoring_case(name, unit_name); };
    if (std::ranges::any_of(unit.names, matches)) return unit.metres;
  }
  return std::nullopt;
}

std::string_view unit_name(double metres) {
  const Unit* unit = unit_of(metres);
  return unit ? unit->names[0] : "";
}

std::string_view bva_label(std::optional<double> metres) {
  const Unit* unit = metres ? unit_of(*metres) : nullptr;
  return unit ? unit->names[1] : "UNITS";
}

}  // namespace mocapd
