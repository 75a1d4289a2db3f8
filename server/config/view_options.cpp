#include "config/view_options.hpp"

#include <fmt/format.h>

#include "formats/repair/clip_settings.hpp"
#include "support/error.hpp"

namespace mocapd {

void ViewOptions::check() const {
  const auto require = [](bool holds, const char* field, const std::string& reason) {
    if (!holds) throw InputError(Fault::InvalidValue, reason, field);
  };
  require(format <= Format::World, "format", "this server does not know that format");
  require(axes <= Axes::Blender, "axes", "this server does not know those axes");
  require(metres_per_unit >= kSmallestUnit && metres_per_unit <= kLargestUnit, "metres_per_unit",
          fmt::format("must be from {} to {}", kSmallestUnit, kLargestUnit));
  require(rate_divisor > 0, "rate_divisor", "must be 1 or more");
  require(!has_euler_angles() || (axes != Axes::Unity && axes != Axes::Unreal), "axes",
          "segments and channels exist in right-handed axes only; choose the local or world format");
  require(!has_euler_angles() || !packed_rotations, "packed_rotations",
          "segments and channels have no quaternions to pack; choose the local or world format");
}

}  // namespace mocapd
