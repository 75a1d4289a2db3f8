#pragma once

#include "config/stage_config.hpp"

namespace mocapd {

/// A stage as one of the servers that share it is to serve it. It logs what will not work as it does on one
/// server. Throws InputError.
StageConfig for_shard(StageConfig config, const Shard& shard);

}  // namespace mocapd
