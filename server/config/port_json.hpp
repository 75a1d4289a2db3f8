#pragma once

#include "json/field_table.hpp"
#include "net/address.hpp"

namespace mocapd {

/// The most entries in a list of the senders, hosts or origins that a port allows.
inline constexpr std::size_t kMostAllowed = 256;

/// A table that starts with the address on which a port listens.
template <class Port>
FieldTable<Port> port_fields() {
  const auto address =
      FieldTable<Address>()
          .add("host", &Address::host, value::name(), "The address to listen on.")
          .add("port", &Address::port, value::whole_number(0, 65535), "The port to listen on. 0 picks a free one.");
  return FieldTable<Port>().add_all(address, &Port::address);
}

}  // namespace mocapd
