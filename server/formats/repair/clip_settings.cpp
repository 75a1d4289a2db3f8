#include "formats/repair/clip_settings.hpp"

#include <fmt/format.h>

#include "formats/text/scanner.hpp"
#include "motion/units.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

void ClipSettings::fall_back_on(const ClipSettings& other) {
  const auto fill = [&](auto... members) {
    ((this->*members = this->*members ? this->*members : other.*members), ...);
  };
  fill(&ClipSettings::metres_per_unit, &ClipSettings::up, &ClipSettings::floor, &ClipSettings::rate,
       &ClipSettings::leading_t_pose, &ClipSettings::add_positions, &ClipSettings::travel, &ClipSettings::t_pose);
  if (humanoid.empty()) humanoid = other.humanoid;
}

double parse_units(std::string_view text) {
  const double metres = metres_in(text).value_or(parse_number(text).value_or(0));
  if (metres >= kSmallestUnit && metres <= kLargestUnit) return metres;
  throw InputError(Fault::InvalidValue,
                   fmt::format("expected m, cm, mm, in, ft, or the metres in one unit from {} to {}, but found {}",
                               kSmallestUnit, kLargestUnit, in_quotes(text)));
}

SignedAxis parse_axis(std::string_view text) {
  if (const std::optional<SignedAxis> axis = SignedAxis::named(text)) return *axis;
  throw InputError(Fault::InvalidValue, "expected x, y, z, -x, -y or -z, but found " + in_quotes(text));
}

}  // namespace mocapd
