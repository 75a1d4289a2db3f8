#pragma once

#include <nlohmann/json.hpp>

#include "config/stage_config.hpp"
#include "stage/stage_state.hpp"

namespace mocapd {

struct ExportedStage {
  OrderedJson stage;
  std::vector<std::string> left_out;  ///< The paths of the keys that are secret, or that are one server's own.
};

/// The stage file that `config` was read from, with the characters and the cues of `state`. It needs nothing but the
/// library. Its paths are relative to `folder`, or else to that file's own.
ExportedStage export_stage(const StageConfig& config, const StageState& state,
                           const std::optional<std::filesystem::path>& folder);

}  // namespace mocapd
