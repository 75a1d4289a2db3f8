#include "web/websocket.hpp"

#include <array>
#include <utility>

#include <sha1.h>
#include <sodium.h>
#include <wslay/wslay.h>

#include "support/text.hpp"

namespace mocapd {
namespace {

std::uint8_t opcode_of(WebSocket::Kind kind) {
  return kind == WebSocket::Kind::Text ? WSLAY_TEXT_FRAME : WSLAY_BINARY_FRAME;
}

}  // namespace

std::string accept_websocket(const HttpRequest& request) {
  constexpr std::size_t kKeyLength = 24;
  const std::string key = request.header("sec-websocket-key");
  if (!request.asks_for_upgrade || !equal_ignoring_case(request.header("upgrade"), "websocket") ||
      request.header("sec-websocket-version") != "13" || key.size() != kKeyLength) {
    throw HttpRefusal(426, "invalid_request", request.path + " takes a WebSocket, of version 13");
  }
  const std::string challenge = key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";  // RFC 6455, 4.2.2.
  SHA1_CTX hash;
  std::array<std::uint8_t, SHA1_DIGEST_LENGTH> digest{};
  SHA1Init(&hash);
  SHA1Update(&hash, reinterpret_cast<const std::uint8_t*>(challenge.data()), challenge.size());
  SHA1Final(digest.data(), &hash);
  std::array<char, 32> answer{};
  sodium_bin2base64(answer.data(), answer.size(), digest.data(), digest.size(), sodium_base64_VARIANT_ORIGINAL);
  return "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: " +
         std::string(answer.data()) + "\r\n\r\n";
}

WebSocket::WebSocket(Kind kind, std::size_t longest_message)
    : kind_(kind), context_(nullptr, wslay_event_context_free) {
  wslay_event_callbacks callbacks{};
  callbacks.recv_callback = [](wslay_event_context* context, std::uint8_t* to, std::size_t room, int,
                               void* self) -> ssize_t {
    std::string_view& input = static_cast<WebSocket*>(self)->input_;
    const std::size_t count = input.copy(reinterpret_cast<char*>(to), room);
    input.remove_prefix(count);
    if (count > 0) return static_cast<ssize_t>(count);
    wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
    return -1;
  };
  callbacks.send_callback = [](wslay_event_context*, const std::uint8_t* bytes, std::size_t count, int, void* self) {
    static_cast<WebSocket*>(self)->output_.append(reinterpret_cast<const char*>(bytes), count);
    return static_cast<ssize_t>(count);
  };
  callbacks.on_msg_recv_callback = [](wslay_event_context* context, const wslay_event_on_msg_recv_arg* message,
                                      void* self) {
    WebSocket& socket = *static_cast<WebSocket*>(self);
    if (message->opcode == opcode_of(socket.kind_)) {
      socket.messages_.emplace_back(message->msg, message->msg + message->msg_length);
    } else if (wslay_is_ctrl_frame(message->opcode) == 0) {
      wslay_event_queue_close(context, WSLAY_CODE_UNSUPPORTED_DATA, nullptr, 0);
      wslay_event_shutdown_read(context);
    }
  };
  wslay_event_context* context = nullptr;
  if (wslay_event_context_server_init(&context, &callbacks, this) != 0) throw std::bad_alloc();
  context_.reset(context);
  wslay_event_config_set_max_recv_msg_length(context, longest_message);
}

void WebSocket::feed(std::string_view bytes) {
  input_ = bytes;
  if (wslay_event_recv(context_.get()) != 0) wslay_event_shutdown_read(context_.get());
  input_ = {};
}

std::optional<std::string> WebSocket::next_message() {
  if (messages_.empty()) return std::nullopt;
  std::string message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

bool WebSocket::is_closed() const { return wslay_event_want_read(context_.get()) == 0; }

void WebSocket::close_for_fault() {
  wslay_event_queue_close(context_.get(), WSLAY_CODE_POLICY_VIOLATION, nullptr, 0);
  wslay_event_shutdown_read(context_.get());
}

std::string WebSocket::take_output() {
  wslay_event_send(context_.get());
  return std::exchange(output_, {});
}

std::string WebSocket::frame(std::string_view message) {
  const wslay_event_msg queued{opcode_of(kind_), reinterpret_cast<const std::uint8_t*>(message.data()), message.size()};
  wslay_event_queue_msg(context_.get(), &queued);
  return take_output();
}

}  // namespace mocapd
