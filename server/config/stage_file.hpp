#pragma once

#include "config/stage_config.hpp"
#include "json/field.hpp"

namespace mocapd {

struct KeyDescription;

/// Throws InputError with the JSON path at fault.
StageConfig read_stage_config(const Json& document, const DocumentContext& context);

/// The keys at the top of a stage file, in the order in which the schema has them.
std::span<const KeyDescription> stage_keys();

/// The JSON Schema of a stage file, from the same tables that read one.
OrderedJson stage_schema();

}  // namespace mocapd
