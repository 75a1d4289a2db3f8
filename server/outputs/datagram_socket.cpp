#include "outputs/datagram_socket.hpp"

#include "net/asio.hpp"
#include "net/listener.hpp"
#include "net/sending_socket.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

std::shared_ptr<UdpOutlet> open_udp_outlet(Transport transport, const UdpOutputConfig& config, Tick describe_every) {
  asio::io_context io;
  const asio::ip::tcp::endpoint target = resolve(io, config.address, "");
  if (config.is_multicast && !target.address().is_multicast()) {
    throw InputError(Fault::InvalidValue,
                     in_quotes(config.address.host) + " is not a multicast group, such as 239.255.77.1", "host");
  }
  const auto socket = std::make_shared<Descriptor>(::socket(target.protocol().family(), SOCK_DGRAM | SOCK_CLOEXEC, 0));
  set_up_sending(socket->number());
  if (config.is_multicast) set_up_multicast(socket->number(), target.address().is_v6(), config.interface, config.ttl);
  return std::make_shared<UdpOutlet>(transport, to_string(target.address(), target.port()),
                                     UdpPeer(socket->number(), target.data(), target.size()), socket, describe_every);
}

}  // namespace mocapd
