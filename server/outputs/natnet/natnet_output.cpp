#include "outputs/natnet/natnet_output.hpp"

#include "net/sending_socket.hpp"
#include "outputs/natnet/natnet_port.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// The socket that frames are sent from.
struct NatNetDataSocket {
  asio::ip::address host;
  std::shared_ptr<Descriptor> descriptor;
  NatNetDataChannel channel;
};

asio::ip::address_v4 group_of(const NatNetOutputConfig& config, const asio::ip::address& host) {
  NetError failure;
  asio::ip::address_v4 group = asio::ip::make_address_v4(config.group, failure);
  if (failure || !group.is_multicast()) {
    throw InputError(Fault::InvalidValue,
                     in_quotes(config.group) + " is not an IPv4 multicast group, such as 239.255.42.99", "group");
  }
  if (!host.is_v4()) throw InputError(Fault::InvalidValue, "NatNet's multicast needs an IPv4 address", "host");
  if (host.is_loopback() && !config.interface.empty()) {
    throw InputError(Fault::InvalidValue, "needs a host that is not on loopback, such as 0.0.0.0", "interface");
  }
  return group;
}

NatNetDataSocket open_data_socket(const NatNetOutputConfig& config, const std::string& section) {
  asio::io_context io;
  NatNetDataSocket data{resolve(io, config.address, "").address()};
  if (config.is_multicast) data.channel.group = group_of(config, data.host);
  // Multicast clients on this machine listen on the same port.
  auto socket = open_udp_port(io, {data.host.to_string(), config.data_port}, section, PortSharing::Shared, "data_port");
  data.channel.port = socket.local_endpoint().port();
  data.descriptor = std::make_shared<Descriptor>(socket.release());
  data.channel.socket = data.descriptor->number();
  set_up_sending(data.channel.socket);
  // With no interface named, the system sends from the one that has the socket's address.
  if (config.is_multicast) set_up_multicast(data.channel.socket, false, config.interface, config.ttl);
  return data;
}

}  // namespace

Output open_natnet_output(const NatNetOutputConfig& config, const OutputContext& context) {
  AllowList allowed(config.address, config.allow, "");
  const NatNetDataSocket data = open_data_socket(config, context.section);
  const auto handover = std::make_shared<NatNetHandover>();
  if (data.channel.group) {
    const asio::ip::udp::endpoint group(*data.channel.group, data.channel.port);
    handover->destinations.emplace_back(data.channel.socket, group.data(), group.size());
  }
  const NatNetOutlet::Timing timing{context.rate, config.options.rate_divisor,
                                    context.timecode.value_or(TimecodeFormat{.rate = 30})};
  const auto outlet =
      std::make_shared<NatNetOutlet>(to_string(data.host, data.channel.port), handover, timing, data.descriptor);
  const auto port =
      std::make_shared<NatNetPort>(Address{data.host.to_string(), config.address.port}, std::move(allowed),
                                   context.section, data.channel, handover, context.clock);
  log::info("NatNet takes commands on {}, and sends from port {} to {}", port->name(), data.channel.port,
            config.is_multicast ? config.group : "each client");
  return {{{outlet, {config.characters, config.options, std::make_shared<NatNetViewMaker>(config)}}}, port};
}

void check_natnet_output(const NatNetOutputConfig& config, const std::string& section) {
  const AllowList allowed(config.address, config.allow, "");
  open_data_socket(config, section);
}

}  // namespace mocapd
