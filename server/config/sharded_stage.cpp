#include "config/sharded_stage.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/log.hpp"

namespace mocapd {
namespace {

/// An empty list is of every character.
bool are_on_one_shard(const std::set<std::string>& names, const Shard& shard) {
  const auto is_with_first = [&](const std::string& name) { return shard.owner_of(*names.begin()).has(name); };
  return !names.empty() && std::ranges::all_of(names, is_with_first);
}

void warn_of_what_does_not_cross(const StageConfig& config) {
  for (std::size_t index = 0; index < config.outputs.size(); ++index) {
    const auto* udp = std::get_if<UdpOutputConfig>(&config.outputs[index]);
    const auto* natnet = std::get_if<NatNetOutputConfig>(&config.outputs[index]);
    if (udp == nullptr && natnet == nullptr) continue;
    if (are_on_one_shard(udp != nullptr ? udp->characters : natnet->characters, config.shard)) continue;
    log::warning("outputs[{}]: every shard sends it, each with its own ids, so one receiver cannot take them all",
                 index);
  }

  std::set<std::string> wanderers;
  for (const CharacterConfig& character : config.characters) {
    if (!character.settings.wander) continue;
    const std::vector<std::string> names = names_of_copies(character.settings.name, character.count);
    wanderers.insert(names.begin(), names.end());
  }
  if (wanderers.empty() || are_on_one_shard(wanderers, config.shard)) return;
  log::warning("wanderers avoid only those of their own shard; names that are alike up to a dot share one");
}

}  // namespace

StageConfig for_shard(StageConfig config, const Shard& shard) {
  config.shard = shard;
  if (shard.is_whole()) return config;
  if (!config.epoch) {
    throw InputError(Fault::NotConfigured, "is needed with --shard, so that the servers keep in step", "epoch");
  }
  warn_of_what_does_not_cross(config);
  // Servers on one machine would otherwise write over each other's files.
  const std::string own = fmt::format("shard-{}-of-{}", shard.number, shard.count);
  if (config.state_dir) *config.state_dir /= own;
  if (config.recordings_dir) *config.recordings_dir /= own;
  return config;
}

}  // namespace mocapd
