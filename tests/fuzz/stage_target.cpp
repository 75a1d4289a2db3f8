#include <nlohmann/json.hpp>

#include "config/sharded_stage.hpp"
#include "config/stage_file.hpp"
#include "json/document.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "targets.hpp"

namespace mocapd {

void fuzz_stage(const Source& source) {
  try {
    const StageConfig config = read_stage_config(parse_json(source), {"stage"});
    insist(config.tick_rate >= kSlowestTickRate && config.tick_rate <= kFastestTickRate, "the rate is in range");
    if (!config.epoch) return;
    log::set_level(log::Level::Off);
    const StageConfig part = for_shard(config, {.number = 2, .count = 3});
    insist(!part.state_dir || part.state_dir != config.state_dir, "a shard keeps its state apart");
  } catch (const InputError& error) {
    if (!error.path().empty()) insist(line_of(source, error.path()) >= 1, "a fault has a line");
    throw;
  }
}

}  // namespace mocapd
