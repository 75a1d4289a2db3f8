#include "outputs/output_types.hpp"

#include <algorithm>

#include "outputs/datagram_socket.hpp"
#include "outputs/natnet/natnet_output.hpp"
#include "outputs/nats/nats_output.hpp"
#include "outputs/osc_view.hpp"
#include "outputs/vmc/vmc_view.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

Output open_one(const UdpOutputConfig& config, const OutputContext& context) {
  const Tick describe_every = std::max<Tick>(std::llround(config.describe_every.count() * context.rate.hertz()), 1);
  const Transport transport = config.is_multicast ? Transport::Multicast : Transport::FixedUdp;
  const Output::Member member{open_udp_outlet(transport, config, describe_every), {config.characters, config.options}};
  return {{member}};
}

Output open_one(const VmcOutputConfig& config, const OutputContext& /*context*/) {
  Output::Member member{open_udp_outlet(Transport::Vmc, {config.address}, 0), Subscription()};
  member.subscription.characters = {config.character};
  member.subscription.maker = std::make_shared<VmcViewMaker>(config);
  return {{member}};
}

Output open_one(const OscOutputConfig& config, const OutputContext& /*context*/) {
  const Subscription subscription{config.characters, config.options, std::make_shared<OscViewMaker>(config)};
  const Output::Member member{open_udp_outlet(Transport::Osc, {config.address}, 0), subscription};
  return {{member}};
}

Output open_one(const NatNetOutputConfig& config, const OutputContext& context) {
  return open_natnet_output(config, context);
}

void check_one(const UdpOutputConfig& config) { open_udp_outlet(Transport::FixedUdp, config, 0); }
void check_one(const VmcOutputConfig& config) { check_one(UdpOutputConfig{config.address}); }
void check_one(const OscOutputConfig& config) { check_one(UdpOutputConfig{config.address}); }

#ifdef MOCAPD_WITH_NATS
void check_one(const NatsOutputConfig& config) { check_nats_output(config); }
Output open_one(const NatsOutputConfig& config, const OutputContext& /*context*/) { return open_nats_output(config); }
#else
[[noreturn]] void check_one(const NatsOutputConfig& /*config*/) {
  throw InputError(Fault::NotConfigured, "this mocapd was built without NATS; install libnats-dev and build it again",
                   "type");
}
Output open_one(const NatsOutputConfig& config, const OutputContext& /*context*/) { check_one(config); }
#endif

/// They may come later, so a name that the stage lacks is no error.
void warn_of_absent(const std::set<std::string>& characters, const std::set<std::string>& joints, const Cast& cast,
                    const Shard& shard) {
  std::vector<std::string> known_characters;
  std::set<std::string> known_joints;
  for (const CharacterId id : cast.ids()) {
    const Character& character = cast[id];
    known_characters.push_back(character.name);
    if (!character.body || !(characters.empty() || characters.contains(character.name))) continue;
    for (const Joint& joint : character.body->skeleton.joints) known_joints.insert(joint.name);
  }
  const auto warn = [](const char* what, const std::set<std::string>& names, const std::vector<std::string>& known) {
    for (const std::string& name : names) {
      if (std::ranges::find(known, name) != known.end()) continue;
      log::warning("an output waits for the {} {}, which is not on the stage; {}", what, in_quotes(name),
                   suggestion(name, known));
    }
  };
  std::set<std::string> own = characters;
  std::erase_if(own, [&](const std::string& name) { return !shard.has(name) || cast.named(name) != nullptr; });
  warn("character", own, known_characters);
  if (!known_joints.empty()) warn("joint", joints, {known_joints.begin(), known_joints.end()});
}

template <class Config>
void check_fit_of(const Config& config, const Cast& cast, const Shard& shard) {
  warn_of_absent(config.characters, config.options.joints, cast, shard);
}

void check_fit_of(const VmcOutputConfig& config, const Cast& cast, const Shard& shard) {
  warn_of_absent({config.character}, {}, cast, shard);
  const Character* character = cast.named(config.character);
  if (character != nullptr && character->body) check_vmc_rig(*character->body->rig, config);
}

}  // namespace

Address* address_of(OutputConfig& config) {
  const auto find = [](auto& one) -> Address* {
    if constexpr (requires { one.address; }) return &one.address;
    return nullptr;
  };
  return std::visit(find, config);
}

Output open_output(const OutputConfig& config, const OutputContext& context) {
  return std::visit([&](const auto& one) { return open_one(one, context); }, config);
}

void check_opening(const OutputConfig& config, const std::string& section) {
  const auto check = [&]<class Config>(const Config& one) {
    if constexpr (std::is_same_v<Config, NatNetOutputConfig>) {
      check_natnet_output(one, section);
    } else {
      check_one(one);
    }
  };
  std::visit(check, config);
}

void check_fit(const OutputConfig& config, const Cast& cast, const Shard& shard) {
  std::visit([&](const auto& one) { check_fit_of(one, cast, shard); }, config);
}

}  // namespace mocapd
