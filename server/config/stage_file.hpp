#pragma once

#include "config/stage_config.hpp"
#include "json/field.hpp"

namespace mocapd {

/// Throws InputError with the JSON path at fault.
StageConfig read_stage_config(const Json& document, const DocumentContext& context);

/// The JSON Schema of a stage file, from the same tables that read one.
OrderedJson stage_schema();

}  // namespace mocapd
