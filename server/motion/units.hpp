#pragma once

#include <optional>
#include <string_view>

namespace mocapd {

/// Metres in one of a unit: `m`, `cm`, `mm`, `in` or `ft`, or the word, singular or plural, in any case.
std::optional<double> metres_in(std::string_view unit_name);

/// The short name of a standard unit, or nothing.
std::string_view unit_name(double metres);

/// How a BVA file labels lengths of this many metres: `INCHES`, for one, or `UNITS` if it is not known or not standard.
std::string_view bva_label(std::optional<double> metres);

}  // namespace mocapd
