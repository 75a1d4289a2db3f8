#pragma once

// Servers that a test steps through by hand. They listen on loopback, and throw if a step takes over 20 s.

#include <chrono>
#include <string>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>
#include <asio/write.hpp>

#include "mocapd/client/address.hpp"
#include "wire_messages.hpp"

namespace mocapd::test {

inline constexpr std::chrono::seconds patience{20};

template <typename Socket>
void await_readable(asio::io_context& io, Socket& socket) {
  socket.async_wait(Socket::wait_read, [](const asio::error_code&) {});
  io.restart();
  if (io.run_for(patience) == 0) throw std::runtime_error("the client sent nothing");
}

class TcpMock {
 public:
  client::Address address() const { return {.port = acceptor_.local_endpoint().port()}; }

  void accept() {
    await_readable(io_, acceptor_);
    socket_ = acceptor_.accept();
  }

  Bytes read_message() {
    Bytes message;
    while (message.size() < 4 || message.size() < 4 + flatbuffers::GetPrefixedSize(message.data())) {
      message.push_back(read_byte());
    }
    return message;
  }

  std::string read_line() {
    std::string line;
    while (!line.ends_with('\n')) line += static_cast<char>(read_byte());
    line.pop_back();
    return line;
  }

  void send(const std::vector<Bytes>& messages) {
    for (const Bytes& message : messages) asio::write(socket_, asio::buffer(message));
  }

  void send_line(const std::string& line) { asio::write(socket_, asio::buffer(line + '\n')); }
  void hang_up() { socket_.close(); }

  /// Moves to a port that is bound, so that no other program can take it, but that refuses connections.
  void stop_listening() {
    acceptor_.close();
    acceptor_.open(asio::ip::tcp::v4());
    acceptor_.bind({asio::ip::address_v4::loopback(), 0});
  }

 private:
  std::uint8_t read_byte() {
    std::uint8_t byte = 0;
    if (socket_.available() == 0) await_readable(io_, socket_);
    socket_.read_some(asio::buffer(&byte, 1));
    return byte;
  }

  asio::io_context io_;
  asio::ip::tcp::acceptor acceptor_{io_, {asio::ip::address_v4::loopback(), 0}};
  asio::ip::tcp::socket socket_{io_};
};

class UdpMock {
 public:
  client::Address address() const { return {.port = socket_.local_endpoint().port()}; }

  /// The next request of this type. It skips others, since keep-alives may come at any time.
  Bytes await(wire::Body type) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (std::chrono::steady_clock::now() < deadline) {
      await_readable(io_, socket_);
      Bytes datagram(2048);
      datagram.resize(socket_.receive_from(asio::buffer(datagram), peer_));
      if (request_in(datagram).body_type() == type) return datagram;
    }
    throw std::runtime_error("the client sent only other requests");
  }

  /// Challenges each `Subscribe` until one has the cookie.
  void await_cookie(std::uint64_t cookie) {
    for (int attempt = 0; attempt < 100; ++attempt) {
      if (request_in(await(wire::Body::Subscribe)).body_as_Subscribe()->cookie() == cookie) return;
      send({challenge(cookie)});
    }
    throw std::runtime_error("the client never took the cookie");
  }

  void send(const std::vector<Bytes>& datagrams) {
    for (const Bytes& datagram : datagrams) socket_.send_to(asio::buffer(datagram), peer_);
  }

 private:
  asio::io_context io_;
  asio::ip::udp::socket socket_{io_, {asio::ip::address_v4::loopback(), 0}};
  asio::ip::udp::endpoint peer_;
};

}  // namespace mocapd::test
