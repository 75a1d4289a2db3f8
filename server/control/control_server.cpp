#include "control/control_server.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <asio/write.hpp>
#include <fmt/core.h>

#include "control/line_reader.hpp"
#include "control/rpc.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

using asio::ip::tcp;

constexpr long kMostConnections = 64;
constexpr std::size_t kLongestLine = std::size_t{4} << 20U;
constexpr std::chrono::seconds kTimeToGiveToken(10);
constexpr std::chrono::milliseconds kTimeToReadHint(500);

/// What to tell a client whose first bytes show that it speaks another protocol.
std::optional<std::string> hint_for(std::string_view start) {
  const std::string hint = "This is mocapd's control port. It takes JSON-RPC 2.0, one message a line";
  if (start.size() >= 12 && start.substr(8, 4) == "MCPD") {
    return invalid_request_reply(hint + "; subscribers use the stream port") + '\n';
  }
  constexpr std::array kHttpStarts = {"GET ",     "HEAD ",  "POST ",  "PUT ", "DELETE ", "CONNECT ",
                                      "OPTIONS ", "TRACE ", "PATCH ", "PRI ", "\x16\x03"};
  if (std::ranges::none_of(kHttpStarts, [&](const char* word) { return start.starts_with(word); })) return std::nullopt;
  return "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n" + hint +
         ", and not HTTP.\n";
}

/// Reads a line, runs it and writes its reply before it reads the next, so a client that never reads costs one reply.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, Session session, std::shared_ptr<const void> seat)
      : socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        session_(std::move(session)),
        seat_(std::move(seat)) {}

  void start() {
    if (session_.token) close_after(kTimeToGiveToken);
    read();
  }

  /// Closing with unread input would reset the connection and lose the text, so the client gets a moment first.
  void dismiss(std::string text) {
    close_after(kTimeToReadHint);
    write(std::move(text), &Connection::drain);
  }

 private:
  using Step = void (Connection::*)();

  void read() {
    socket_.async_read_some(asio::buffer(chunk_), [self = shared_from_this()](const asio::error_code& failure,
                                                                              std::size_t size) {
      if (failure && failure != asio::error::eof) return;
      self->at_end_ = static_cast<bool>(failure);
      self->lines_.append(failure ? "\n" : std::string_view(self->chunk_.data(), size));  // The last line needs no end.
      self->run_next_line();
    });
  }

  void run_next_line() {
    if (std::optional<std::string> hint = is_first_line_ ? hint_for(lines_.unread()) : std::nullopt) {
      return dismiss(std::move(*hint));
    }
    const std::optional<LineReader::Line> line = lines_.next();
    if (!line) return at_end_ ? void() : read();
    is_first_line_ = false;

    std::string reply;
    if (line->too_long) {
      reply = invalid_request_reply(fmt::format("the line is longer than the limit of {} bytes", kLongestLine));
    } else if (!trim(line->text).empty()) {
      reply = handle_rpc(session_, line->text);
    }
    if (session_.has_given_token) timer_.cancel();
    write(reply.empty() ? "" : reply + '\n', &Connection::run_next_line);
  }

  /// Even with nothing to write this goes round the event loop, so that one busy client cannot starve the others.
  void write(std::string text, Step then) {
    output_ = std::move(text);
    asio::async_write(socket_, asio::buffer(output_),
                      [self = shared_from_this(), then](const asio::error_code& failure, std::size_t) {
                        if (!failure) std::invoke(then, *self);
                      });
  }

  void drain() {
    asio::error_code ignored;
    socket_.shutdown(tcp::socket::shutdown_send, ignored);
    socket_.async_read_some(asio::buffer(chunk_),
                            [self = shared_from_this()](const asio::error_code& failure, std::size_t) {
                              if (!failure) self->drain();
                            });
  }

  void close_after(std::chrono::milliseconds delay) {
    timer_.expires_after(delay);
    timer_.async_wait([weak = weak_from_this()](const asio::error_code& cancelled) {
      asio::error_code ignored;
      if (const auto self = weak.lock(); self && !cancelled) self->socket_.close(ignored);
    });
  }

  tcp::socket socket_;
  asio::steady_timer timer_;
  Session session_;
  std::shared_ptr<const void> seat_;
  std::array<char, 16384> chunk_{};
  LineReader lines_{kLongestLine};
  std::string output_;
  bool is_first_line_ = true;
  bool at_end_ = false;
};

}  // namespace

ControlServer::ControlServer(asio::io_context& io, const Address& address, Session session)
    : session_(std::move(session)),
      seats_(std::make_shared<char>()),
      listener_(io, resolve(io, address, "control"), "control",
                [this](tcp::socket socket) { serve(std::move(socket)); }) {}

void ControlServer::serve(tcp::socket socket) {
  if (seats_.use_count() <= kMostConnections) {
    return std::make_shared<Connection>(std::move(socket), session_, seats_)->start();
  }
  const std::string refusal =
      invalid_request_reply(fmt::format("the control port has its limit of {} connections", kMostConnections)) + '\n';
  asio::error_code ignored;
  socket.non_blocking(true, ignored);
  socket.write_some(asio::buffer(refusal), ignored);
}

}  // namespace mocapd
