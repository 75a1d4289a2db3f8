#include "control/control_server.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include "control/control_connection.hpp"
#include "control/line_reader.hpp"
#include "control/rpc.hpp"

namespace mocapd {
namespace {

using asio::ip::tcp;

/// What to tell a client whose first bytes show that it speaks another protocol.
std::optional<std::string> hint_for(ControlServices& services, std::string_view start) {
  const std::string hint = "This is mocapd's control port. It takes JSON-RPC 2.0, one message a line";
  if (start.size() >= 12 && start.substr(8, 4) == "MCPD") {
    return invalid_request_reply(services, hint + "; subscribers use the stream port") + '\n';
  }
  constexpr std::array kHttpStarts = {"GET ",     "HEAD ",  "POST ",  "PUT ", "DELETE ", "CONNECT ",
                                      "OPTIONS ", "TRACE ", "PATCH ", "PRI ", "\x16\x03"};
  if (std::ranges::none_of(kHttpStarts, [&](const char* word) { return start.starts_with(word); })) return std::nullopt;
  return "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n" + hint +
         ", and not HTTP.\n";
}

class LineConnection : public ControlConnection {
 public:
  LineConnection(tcp::socket socket, ConnectionSlot slot, ControlServices& services)
      : ControlConnection(Framing::Lines, std::move(socket), std::move(slot), services) {}

 private:
  void write(const std::string& bytes, Written done) override {
    asio::async_write(socket(), asio::buffer(bytes),
                      [done = std::move(done)](const NetError& failure, std::size_t) { done(failure); });
  }

  void listen() override {
    if (std::optional<std::string> hint = is_first_line_ ? hint_for(services(), lines_.unread()) : std::nullopt) {
      return dismiss(std::move(*hint));
    }
    std::optional<LineReader::Line> line = lines_.next();
    if (!line) return at_end_ ? void() : read();
    is_first_line_ = false;
    if (!line->too_long) return run(std::move(line->text));
    reply(invalid_request_reply(services(),
                                fmt::format("the line is longer than the limit of {} bytes", kLongestControlLine)));
  }

  void read() {
    socket().async_read_some(
        asio::buffer(chunk_), [this, self = shared_from_this()](const NetError& failure, std::size_t size) {
          if (failure && failure != asio::error::eof) return;
          at_end_ = static_cast<bool>(failure);
          lines_.append(failure ? "\n" : std::string_view(chunk_.data(), size));  // The last line needs no end.
          listen();
        });
  }

  std::array<char, 16384> chunk_{};
  LineReader lines_{kLongestControlLine};
  bool is_first_line_ = true;
  bool at_end_ = false;
};

}  // namespace

ControlServer::ControlServer(asio::io_context& io, const Address& address, ControlServices& services)
    : services_(services),
      connections_(kMostControlConnections),
      listener_(io, resolve(io, address, "control"), "control",
                [this](tcp::socket socket) { serve(std::move(socket)); }) {}

void ControlServer::serve(tcp::socket socket) {
  if (ConnectionSlot slot = connections_.take()) {
    const auto connection = std::make_shared<LineConnection>(std::move(socket), std::move(slot), services_);
    connections_.note_silent(connection);
    return connection->start();
  }
  const std::string reason = fmt::format("the control port has its limit of {} connections", connections_.limit());
  turn_away(std::move(socket), asio::buffer(invalid_request_reply(services_, reason) + '\n'));
}

}  // namespace mocapd
