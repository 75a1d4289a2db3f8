#pragma once

#include <filesystem>

#include "config/stage_config.hpp"

namespace mocapd {

/// Paths in the document are relative to `folder`. Throws InputError with the JSON path at fault.
StageConfig read_stage_config(const Json& document, const std::filesystem::path& folder);

}  // namespace mocapd
