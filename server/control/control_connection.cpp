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
constexpr std::chrono::milliseconds kTimeToReadLastWords(500);

}  // namespace

Conversation::Conversation(asio::ip::tcp::socket socket, std::shared_ptr<const void> seat, ControlDesk& desk)
    : socket_(std::move(socket)), timer_(socket_.get_executor()), seat_(std::move(seat)), desk_(desk) {}

void Conversation::start() {
  session_.emplace(desk_, [weak = weak_from_this(), network = socket_.get_executor()](std::string line) {
    asio::post(network, [weak, line = std::move(line)] {
      if (const auto self = weak.lock()) self->notify(line);
    });
  });
  if (!session_->is_admitted()) close_after(kTimeToGiveToken);
  listen();
}

void Conversation::run(std::string line) {
  if (trim(line).empty()) return send_then_listen({});
  desk_.show.workers.run(
      [self = shared_from_this(), network = socket_.get_executor(), line = std::move(line)]() mutable {
        std::string text = handle_rpc(*self->session_, line);
        asio::post(network, [self = std::move(self), text = std::move(text)] {
          if (self->session_->is_admitted()) self->timer_.cancel();
          self->reply(text);
          self->session_->release_events();
        });
      });
}

void Conversation::reply(const std::string& text) { send_then_listen(text.empty() ? "" : framed(text)); }

void Conversation::send_then_listen(std::string bytes) { queue({std::move(bytes), &Conversation::listen}); }

void Conversation::dismiss(std::string bytes) {
  is_dismissed_ = true;
  close_after(kTimeToReadLastWords);
  queue({std::move(bytes), &Conversation::hang_up});
}

void Conversation::notify(const std::string& line) {
  if (!socket_.is_open() || is_dismissed_) return;
  Output output{framed(line)};
  event_bytes_ += output.bytes.size();
  if (event_bytes_ <= kMostUnreadEventBytes) return queue(std::move(output));
  log::warning("the control connection from {} is closed, since it does not read its events", peer_of(socket_));
  close();
}

void Conversation::queue(Output output) {
  // Events that are waiting go out in one write. The first output may be on its way already.
  if (output.then == nullptr && outputs_.size() > 1 && outputs_.back().then == nullptr) {
    outputs_.back().bytes += output.bytes;
    return;
  }
  outputs_.push_back(std::move(output));
  if (outputs_.size() == 1) write_queued();
}

/// Even with nothing to write this goes round the event loop, so that one busy client cannot starve the others.
void Conversation::write_queued() {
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

void Conversation::hang_up() { drain(socket_, shared_from_this()); }

void Conversation::close_after(std::chrono::milliseconds delay) {
  close_later(socket_, timer_, delay, weak_from_this());
}

void Conversation::close() {
  asio::error_code ignored;
  socket_.close(ignored);
}

}  // namespace mocapd
