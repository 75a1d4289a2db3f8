#include "control/control_connection.hpp"

#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <poll.h>

#include "control/rpc.hpp"
#include "net/asio.hpp"
#include "support/log.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostUnreadEventBytes = std::size_t{4} << 20U;
constexpr std::chrono::seconds kTimeToGiveToken(10);
constexpr std::chrono::milliseconds kTimeToReadRefusal(500);

/// A call that is quicker than this is made even if its sender does not wait for the reply.
constexpr std::chrono::milliseconds kTimeBetweenLooks(200);

}  // namespace

ControlConnection::ControlConnection(Framing framing, asio::ip::tcp::socket socket, ConnectionSlot slot,
                                     ControlServices& services)
    : framing_(framing),
      socket_(std::move(socket)),
      timer_(socket_.get_executor()),
      call_timer_(socket_.get_executor()),
      slot_(std::move(slot)),
      services_(services) {}

void ControlConnection::start() {
  session_.emplace(services_, [weak = weak_from_this(), network = socket_.get_executor()](std::string line) {
    asio::post(network, [weak, line = std::move(line)] {
      if (const auto self = weak.lock()) self->notify(line);
    });
  });
  if (!session_->is_admitted()) close_after(kTimeToGiveToken);
  listen();
}

ConnectionSlot ControlConnection::evict() {
  log::warning("the control connection from {} is closed to make room, since it has made no call", peer_of(socket_));
  close();
  return std::move(slot_);
}

void ControlConnection::run(std::string line) {
  if (!slot_) return;
  if (trim(line).empty()) return reply({});
  is_silent_ = is_silent_ && !session_->is_admitted();
  is_running_ = true;
  watch_for_leaving();
  services_.show.workers.run(
      [self = shared_from_this(), network = socket_.get_executor(), line = std::move(line)]() mutable {
        std::string text = handle_rpc(*self->session_, line);
        asio::post(network, [self = std::move(self), text = std::move(text)] {
          self->is_running_ = false;
          self->call_timer_.cancel();
          if (self->session_->is_admitted()) {
            self->is_silent_ = false;
            self->timer_.cancel();
          }
          self->reply(text);
          self->session_->release_events();
        });
      });
}

void ControlConnection::watch_for_leaving() {
  call_timer_.expires_after(kTimeBetweenLooks);
  call_timer_.async_wait([self = shared_from_this()](const NetError& cancelled) {
    if (cancelled || !self->is_running_) return;
    if (self->has_left()) return self->session_->abandon();
    self->watch_for_leaving();
  });
}

bool ControlConnection::has_left() {
  pollfd state{socket_.native_handle(), POLLRDHUP, 0};
  if (!socket_.is_open()) return true;
  if (::poll(&state, 1, 0) <= 0) return false;
  if ((state.revents & (POLLERR | POLLHUP)) != 0 || framing_ == Framing::Messages) return true;

  // A client such as netcat closes only its sending half, and waits. It reads past a space, where one that has gone
  // answers with a reset.
  event_bytes_ += 1;
  queue({" "});
  return false;
}

std::string ControlConnection::framed(std::string text) const {
  if (framing_ == Framing::Lines && !text.empty()) text += '\n';
  return text;
}

void ControlConnection::reply(std::string text) { queue({framed(std::move(text)), &ControlConnection::listen}); }

void ControlConnection::dismiss(std::string bytes) {
  is_dismissed_ = true;
  close_after(kTimeToReadRefusal);
  queue({std::move(bytes), &ControlConnection::hang_up});
}

void ControlConnection::notify(const std::string& line) {
  if (!socket_.is_open() || is_dismissed_) return;
  Output output{framed(line)};
  event_bytes_ += output.bytes.size();
  if (event_bytes_ <= kMostUnreadEventBytes) return queue(std::move(output));
  log::warning("the control connection from {} is closed, since it does not read its events", peer_of(socket_));
  close();
}

void ControlConnection::queue(Output output) {
  // Events that are waiting go out in one write. The first output may be on its way already.
  if (framing_ == Framing::Lines && output.then == nullptr && outputs_.size() > 1 && outputs_.back().then == nullptr) {
    outputs_.back().bytes += output.bytes;
    return;
  }
  outputs_.push_back(std::move(output));
  if (outputs_.size() == 1) write_queued();
}

void ControlConnection::write_queued() {
  const auto done = [self = shared_from_this()](const NetError& failure) {
    if (failure) return self->close();
    const Output output = std::move(self->outputs_.front());
    self->outputs_.pop_front();
    if (!self->outputs_.empty()) self->write_queued();
    if (output.then != nullptr) return std::invoke(output.then, *self);
    self->event_bytes_ -= output.bytes.size();
  };

  // Even with nothing to write this goes round the event loop, so that one busy client cannot starve the others.
  if (outputs_.front().bytes.empty()) return asio::post(socket_.get_executor(), [done] { done({}); });
  write(outputs_.front().bytes, done);
}

void ControlConnection::hang_up() { drain(socket_, shared_from_this()); }

void ControlConnection::close_after(std::chrono::milliseconds delay) {
  close_later(socket_, timer_, delay, weak_from_this());
}

void ControlConnection::close() {
  NetError ignored;
  socket_.close(ignored);
}

}  // namespace mocapd
