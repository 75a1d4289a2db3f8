#include "stream/udp_sockets.hpp"

#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include <netinet/in.h>
#include <sys/socket.h>

namespace mocapd {
namespace {

/// One tick's datagrams for every subscriber are queued at once. The kernel caps this at net.core.wmem_max.
constexpr int kSocketBufferBytes = 4 << 20;

void switch_on(UdpSockets::Socket& socket, int level, int option) {
  const int on = 1;
  ::setsockopt(socket.native_handle(), level, option, &on, sizeof on);
}

template <class Data>
Data data_of(const cmsghdr* note) {
  Data data{};
  std::memcpy(&data, CMSG_DATA(note), sizeof data);
  return data;
}

/// The address of this host that a datagram was sent to, if the kernel was asked to tell.
std::optional<asio::ip::address> destination_in(const msghdr& header) {
  const cmsghdr* note = CMSG_FIRSTHDR(&header);
  if (note == nullptr) return std::nullopt;
  if (note->cmsg_level == IPPROTO_IP) return asio::ip::address_v4(ntohl(data_of<in_pktinfo>(note).ipi_spec_dst.s_addr));
  const auto info = data_of<in6_pktinfo>(note);
  asio::ip::address_v6 address(std::bit_cast<asio::ip::address_v6::bytes_type>(info.ipi6_addr));
  if (address.is_multicast()) return std::nullopt;
  if (address.is_link_local()) address.scope_id(info.ipi6_ifindex);
  return address;
}

}  // namespace

UdpSockets::UdpSockets(Socket socket, std::function<void(const Arrival&)> on_arrival)
    : first_(std::move(socket)), on_arrival_(std::move(on_arrival)) {
  if (const asio::ip::address host = first_.local_endpoint().address(); host.is_unspecified()) {
    switch_on(first_, SOL_SOCKET, SO_REUSEPORT);  // Only after binding, so that a port in use is still refused.
    switch_on(first_, host.is_v4() ? IPPROTO_IP : IPPROTO_IPV6, host.is_v4() ? IP_PKTINFO : IPV6_RECVPKTINFO);
  }
  open(first_);
}

void UdpSockets::open(Socket& socket) {
  socket.non_blocking(true);
  socket.set_option(asio::socket_base::send_buffer_size(kSocketBufferBytes));
  socket.set_option(asio::socket_base::receive_buffer_size(kSocketBufferBytes));
  await_datagram(socket);
}

/// Asio cannot give a datagram's destination, so it only peeks.
void UdpSockets::await_datagram(Socket& socket) {
  socket.async_receive(asio::mutable_buffer(), Socket::message_peek,
                       [this, &socket](const NetError& failure, std::size_t) {
                         if (failure == asio::error::operation_aborted) return;
                         receive(socket);
                         await_datagram(socket);
                       });
}

void UdpSockets::receive(Socket& socket) {
  asio::ip::udp::endpoint sender;
  iovec buffer{datagram_.data(), datagram_.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> notes{};
  msghdr header{.msg_name = sender.data(),
                .msg_namelen = static_cast<socklen_t>(sender.capacity()),
                .msg_iov = &buffer,
                .msg_iovlen = 1,
                .msg_control = notes.data(),
                .msg_controllen = notes.size()};
  const ssize_t size = ::recvmsg(socket.native_handle(), &header, 0);
  if (size < 0) return;
  const std::optional<asio::ip::address> local = destination_in(header);
  on_arrival_({Bytes(datagram_).first(static_cast<std::size_t>(size)), sender, local ? socket_for(*local) : socket});
}

UdpSockets::Socket& UdpSockets::socket_for(const asio::ip::address& local) {
  if (const auto known = by_address_.find(local); known != by_address_.end()) return known->second;
  if (by_address_.size() == kMostAddresses) return first_;
  const asio::ip::udp::endpoint endpoint(local, first_.local_endpoint().port());
  Socket socket(first_.get_executor());
  NetError failure;
  socket.open(endpoint.protocol(), failure);
  if (failure) return first_;
  switch_on(socket, SOL_SOCKET, SO_REUSEPORT);
  socket.bind(endpoint, failure);
  if (failure) return first_;
  Socket& kept = by_address_.emplace(local, std::move(socket)).first->second;
  open(kept);
  return kept;
}

}  // namespace mocapd
