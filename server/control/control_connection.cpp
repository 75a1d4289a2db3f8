#include "control/control_connection.hpp"

#include <utility>

#include <asio/post.hpp>
#include <asio/write.hpp>

#include "control/rpc.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostUnreadEventBytes = std::size_t{4} << 20U;
constexpr std::chrono::seconds kTimeToGiveToken(10);
constexpr std::chrono::milliseconds kTimeToReadRefusal(500);

}  // namespace

ControlConnection::ControlConnection(asio::ip::tcp::socket socket, std::shared_ptr<const void> slot,
                                     ControlServices& services)
    : socket_(std::move(socket)), timer_(socket_.get_executor()), slot_(std::move(slot)), services_(services) {}

void ControlConnection::start() {
  session_.emplace(services_, [weak = weak_from_this(), network = socket_.get_executor()](std::string line) {
    asio::post(network, [weak, line = std::move(line)] {
      if (const auto self = weak.lock()) self->notify(line);
    });
  });
  if (!session_->is_admitted()) close_after(kTimeToGiveToken);
  listen();
}

void ControlConnection::run(std::string line) {
  if (trim(line).empty()) return send_then_listen({});
  services_.show.workers.run(
      [self = shared_from_this(), network = socket_.get_executor(), line = std::move(line)]() mutable {
        std::string text = handle_rpc(*self->session_, line);
        asio::post(network, [self = std::move(self), text = std::move(text)] {
          if (self->session_->is_admitted()) self->timer_.cancel();
          self->reply(text);
          self->session_->release_events();
        });
      });
}

void ControlConnection::reply(const std::string& text) { send_then_listen(text.empty() ? "" : framed(text)); }

void ControlConnection::send_then_listen(std::string bytes) { queue({std::move(bytes), &ControlConnection::listen}); }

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
  if (output.then == nullptr && outputs_.size() > 1 && outputs_.back().then == nullptr) {
    outputs_.back().bytes += output.bytes;
    return;
  }
  outputs_.push_back(std::move(output));
  if (outputs_.size() == 1) write_queued();
}

/// Even with nothing to write this goes round the event loop, so that one busy client cannot starve the others.
void ControlConnection::write_queued() {
  asio::async_write(socket_, asio::buffer(outputs_.front().bytes),
                    [self = shared_from_this()](const asio::error_code& failure, std::size_t size) {
                      if (failure) return self->close();
                      const auto then = self->outputs_.front().then;
                      self->outputs_.pop_front();
                      if (!self->outputs_.empty()) self->write_queued();
                      if (then != nullptr) return std::invoke(then, *self);
                      self->event_bytes_ -= size;
                    });
}

void ControlConnection::hang_up() { drain(socket_, shared_from_this()); }

void ControlConnection::close_after(std::chrono::milliseconds delay) {
  close_later(socket_, timer_, delay, weak_from_this());
}

void ControlConnection::close() {
  asio::error_code ignored;
  socket_.close(ignored);
}

}  // namespace mocapd
