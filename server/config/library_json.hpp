#pragma once

#include "json/value_type.hpp"
#include "library/clip_listing.hpp"

namespace mocapd {

/// The stage file's `library`.
ValueType<LibraryConfig> library_type();

/// The metres in a unit that is given by its name or as a number.
ValueType<double> units_type();

/// Those that a command line can give, which are all but `humanoid` and `t_pose`.
OrderedJson to_json(const ClipSettings& settings);

}  // namespace mocapd
