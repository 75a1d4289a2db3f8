#include "outputs/outputs.hpp"

#include <algorithm>

#include "outputs/datagram_socket.hpp"
#include "outputs/nats_output.hpp"
#include "outputs/vmc_view.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

Output open_output(const UdpOutputConfig& config, TickRate rate) {
  const Tick describe_every = std::max<Tick>(std::llround(config.describe_every * rate.hertz()), 1);
  const Transport transport = config.is_multicast ? Transport::Multicast : Transport::FixedUdp;
  const Output::Line line{open_udp_outlet(transport, config, describe_every), {config.characters, config.options}};
  return {{line}};
}

Output open_output(const VmcOutputConfig& config, TickRate /*rate*/) {
  Output::Line line{open_udp_outlet(Transport::Vmc, {config.address}, 0), Subscription()};
  line.subscription.characters = {config.character};
  line.subscription.maker = std::make_shared<VmcViewMaker>(config);
  return {{line}};
}

#ifdef MOCAPD_WITH_NATS
Output open_output(const NatsOutputConfig& config, TickRate /*rate*/) { return open_nats_output(config); }
void check_output(const NatsOutputConfig& config, TickRate /*rate*/, const Cast& /*cast*/) {
  check_nats_output(config);
}
#else
Output open_output(const NatsOutputConfig& /*config*/, TickRate /*rate*/) {
  throw InputError(Fault::NotConfigured, "this mocapd was built without NATS; install libnats-dev and build it again",
                   "type");
}
void check_output(const NatsOutputConfig& config, TickRate rate, const Cast& /*cast*/) { open_output(config, rate); }
#endif

void check_output(const UdpOutputConfig& config, TickRate rate, const Cast& /*cast*/) { open_output(config, rate); }

void check_output(const VmcOutputConfig& config, TickRate rate, const Cast& cast) {
  open_output(config, rate);
  const Character* character = character_named(cast, config.character);
  if (character == nullptr) {
    log::warning("a vmc output waits for {}, which is not on the stage", in_quotes(config.character));
  } else if (character->body && !character->body->rig->humanoid) {
    throw InputError(Fault::RigMismatch,
                     "VMC needs a humanoid, and its rig lacks " + list_of(character->body->rig->missing_bones),
                     "character");
  }
}

}  // namespace

void Outputs::prepare(const std::vector<OutputConfig>& configs) {
  prepared_.clear();
  for (Entry& entry : open_) entry.is_wanted = false;
  for (std::size_t index = 0; index < configs.size(); ++index) {
    const auto same =
        std::ranges::find_if(open_, [&](const Entry& one) { return !one.is_wanted && one.config == configs[index]; });
    if (same != open_.end()) {
      same->is_wanted = true;
      continue;
    }
    const auto open = [&](const auto& config) { return open_output(config, broadcaster_.context().rate); };
    prepared_.push_back(
        {configs[index], under_path(index_path("outputs", index), [&] { return std::visit(open, configs[index]); })});
  }
}

void Outputs::commit() {
  {
    const auto audience = broadcaster_.audience();
    for (const Entry& entry : open_) {
      if (!entry.is_wanted) std::ranges::for_each(entry.members, [&](SubscriberId id) { audience->dismiss(id); });
    }
    for (Entry& entry : prepared_) {
      for (const auto& [outlet, subscription] : entry.output.lines) {
        audience->subscribe(entry.members.emplace_back(audience->admit(outlet)), subscription);
      }
    }
  }
  open_.remove_if([](const Entry& entry) { return !entry.is_wanted; });
  open_.splice(open_.end(), prepared_);
}

void check_outputs(const StageConfig& config, const Cast& cast) {
  for (std::size_t index = 0; index < config.outputs.size(); ++index) {
    under_path(index_path("outputs", index), [&] {
      std::visit([&](const auto& output) { check_output(output, TickRate(config.tick_rate), cast); },
                 config.outputs[index]);
    });
  }
}

}  // namespace mocapd
