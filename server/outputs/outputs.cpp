#include "outputs/outputs.hpp"

#include <algorithm>

#include "outputs/datagram_socket.hpp"
#include "outputs/nats_output.hpp"
#include "outputs/vmc_view.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

Output open_output(const UdpOutputConfig& config, TickRate rate) {
  const Tick describe_every = std::max<Tick>(std::llround(config.describe_every.count() * rate.hertz()), 1);
  const Transport transport = config.is_multicast ? Transport::Multicast : Transport::FixedUdp;
  const Output::Member member{open_udp_outlet(transport, config, describe_every), {config.characters, config.options}};
  return {{member}};
}

Output open_output(const VmcOutputConfig& config, TickRate /*rate*/) {
  Output::Member member{open_udp_outlet(Transport::Vmc, {config.address}, 0), Subscription()};
  member.subscription.characters = {config.character};
  member.subscription.maker = std::make_shared<VmcViewMaker>(config);
  return {{member}};
}

/// They may come later, so a name that the stage lacks is no error.
void warn_of_absent(const std::set<std::string>& characters, const std::set<std::string>& joints, const Cast& cast) {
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
  warn("character", characters, known_characters);
  if (!known_joints.empty()) warn("joint", joints, {known_joints.begin(), known_joints.end()});
}

#ifdef MOCAPD_WITH_NATS
Output open_output(const NatsOutputConfig& config, TickRate /*rate*/) { return open_nats_output(config); }
void check_output(const NatsOutputConfig& config, TickRate /*rate*/, const Cast& cast) {
  check_nats_output(config);
  warn_of_absent(config.characters, config.options.joints, cast);
}
#else
Output open_output(const NatsOutputConfig& /*config*/, TickRate /*rate*/) {
  throw InputError(Fault::NotConfigured, "this mocapd was built without NATS; install libnats-dev and build it again",
                   "type");
}
void check_output(const NatsOutputConfig& config, TickRate rate, const Cast& /*cast*/) { open_output(config, rate); }
#endif

void check_output(const UdpOutputConfig& config, TickRate rate, const Cast& cast) {
  open_output(config, rate);
  warn_of_absent(config.characters, config.options.joints, cast);
}

void check_output(const VmcOutputConfig& config, TickRate rate, const Cast& cast) {
  open_output(config, rate);
  warn_of_absent({config.character}, {}, cast);
  const Character* character = cast.named(config.character);
  if (character != nullptr && character->body && !character->body->rig->humanoid) {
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
        {configs[index], under_index("outputs", index, [&] { return std::visit(open, configs[index]); })});
  }
}

void Outputs::commit() {
  {
    const auto subscriptions = broadcaster_.subscriptions();
    for (const Entry& entry : open_) {
      if (!entry.is_wanted) std::ranges::for_each(entry.members, [&](SubscriberId id) { subscriptions->remove(id); });
    }
    for (Entry& entry : prepared_) {
      for (const auto& [outlet, subscription] : entry.output.members) {
        subscriptions->subscribe(entry.members.emplace_back(subscriptions->add(outlet)), subscription);
      }
    }
  }
  open_.remove_if([](const Entry& entry) { return !entry.is_wanted; });
  open_.splice(open_.end(), prepared_);
}

void check_outputs(const StageConfig& config, const Cast& cast) {
  for (std::size_t index = 0; index < config.outputs.size(); ++index) {
    under_index("outputs", index, [&] {
      std::visit([&](const auto& output) { check_output(output, TickRate(config.tick_rate), cast); },
                 config.outputs[index]);
    });
  }
}

}  // namespace mocapd
