// Takes the place of nats_link.cpp in a build without NATS.

#include "link.hpp"

namespace mocapd::client {

std::unique_ptr<Link> make_nats_link(const SubscriberOptions&) {
  throw std::invalid_argument("this client was built without NATS; build it with the NATS C library (libnats-dev)");
}

}  // namespace mocapd::client
