#include "net/allow_list.hpp"

#include <algorithm>
#include <charconv>

#include "net/listener.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::array<unsigned char, 16> as_ipv6(const asio::ip::address& address) {
  return (address.is_v4() ? asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6())
      .to_bytes();
}

}  // namespace

AllowList::AllowList(const Address& listening, std::vector<std::string> entries, const std::string& section) {
  if (entries.empty()) {
    if (asio::io_context io; !resolve(io, listening, section).address().is_loopback()) {
      throw InputError(Fault::InvalidValue, "is needed, since other machines could reach " + in_quotes(listening.host),
                       join_path(section, "allow"));
    }
    entries = {"127.0.0.0/8", "::1"};
  }
  for (const std::string& entry : entries) {
    const std::size_t slash = std::min(entry.find('/'), entry.size());
    NetError failure;
    const asio::ip::address address = asio::ip::make_address(entry.substr(0, slash), failure);
    const std::size_t width = address.is_v4() ? 32 : 128;
    std::size_t bits = width;
    const char* end = entry.data() + entry.size();
    const auto parsed =
        slash == entry.size() ? std::from_chars_result{end, {}} : std::from_chars(&entry[slash] + 1, end, bits);
    if (failure || parsed.ec != std::errc() || parsed.ptr != end || bits > width) {
      throw InputError(Fault::InvalidValue,
                       "expected an address or a network such as 10.0.0.0/24, but found " + in_quotes(entry),
                       index_path(join_path(section, "allow"), networks_.size()));
    }
    networks_.push_back({as_ipv6(address), bits + 128 - width});
  }
}

bool AllowList::has(const asio::ip::address& sender) const {
  const std::array bytes = as_ipv6(sender);
  return std::ranges::any_of(networks_, [&](const Network& network) {
    for (std::size_t bit = 0; bit < network.bits; ++bit) {
      if (((bytes.at(bit / 8) ^ network.bytes.at(bit / 8)) & 0x80U >> bit % 8) != 0) return false;
    }
    return true;
  });
}

}  // namespace mocapd
