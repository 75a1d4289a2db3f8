#pragma once

// Marks, gaits and wandering to and from JSON.

#include "json/field_table.hpp"
#include "library/gait_settings.hpp"
#include "steering/crowd/wander.hpp"

namespace mocapd {

/// `x` and `z`, which both have to be there.
const FieldTable<GroundPoint>& ground_point_fields();

/// `via`, `face` and `pace`.
const FieldTable<Mark>& mark_option_fields();
/// Those, with `to` and `faced`.
const FieldTable<Mark>& mark_fields();

const FieldTable<WanderSettings>& wander_fields();
ValueType<WanderSettings> wander_type();

ValueType<std::map<std::string, GaitSettings>> gaits_type();

}  // namespace mocapd
