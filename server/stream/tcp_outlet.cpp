#include "stream/tcp_outlet.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <sys/socket.h>

namespace mocapd {
namespace {

constexpr std::size_t kMessagesACall = 64;
constexpr std::size_t kLeastBuffer = std::size_t{32} << 10U;
constexpr std::size_t kTicksBuffered = 4;

}  // namespace

TcpOutlet::TcpOutlet(int socket, std::shared_ptr<void> owner, std::size_t usual_message_bytes)
    : socket_(socket), owner_(std::move(owner)) {
  unfinished_.reserve(usual_message_bytes);
}

void TcpOutlet::reply(std::vector<std::uint8_t> message) {
  const std::size_t queued = replies_queued_.load(std::memory_order_relaxed);
  if (queued - replies_sent_.load(std::memory_order_acquire) == kMostReplies) return;
  replies_[queued % kMostReplies] = std::move(message);
  replies_queued_.store(queued + 1, std::memory_order_release);
}

void TcpOutlet::fit_buffer(std::size_t bytes_a_tick) const {
  // Linux doubles the figure, to allow for its own records.
  const int size =
      static_cast<int>(std::min<std::size_t>(std::max(kLeastBuffer, kTicksBuffered * bytes_a_tick) / 2, 1U << 30U));
  ::setsockopt(socket_, SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
}

std::size_t TcpOutlet::write(std::span<const Bytes> parts) {
  std::array<iovec, kMessagesACall> vectors;
  for (std::size_t n = 0; n < parts.size(); ++n) {
    vectors[n] = {const_cast<std::uint8_t*>(parts[n].data()), parts[n].size()};
  }
  const msghdr header{.msg_iov = vectors.data(), .msg_iovlen = parts.size()};
  const ssize_t taken = ::sendmsg(socket_, &header, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (taken < 0 && (errno == EPIPE || errno == ECONNRESET)) has_left_ = true;
  return static_cast<std::size_t>(std::max<ssize_t>(taken, 0));
}

std::size_t TcpOutlet::send(std::span<const Bytes> messages) {
  std::size_t taken = write(messages);
  std::size_t count = 0;
  for (; count < messages.size() && taken > 0; ++count) {
    const Bytes rest = messages[count].subspan(std::min(taken, messages[count].size()));
    taken -= messages[count].size() - rest.size();
    unfinished_.assign(rest.begin(), rest.end());
  }
  return count;
}

bool TcpOutlet::flush(std::chrono::nanoseconds now) {
  if (!unfinished_.empty()) {
    const std::size_t taken = write(std::array{Bytes(unfinished_)});
    unfinished_.erase(unfinished_.begin(), unfinished_.begin() + static_cast<std::ptrdiff_t>(taken));
  }
  std::size_t sent = replies_sent_.load(std::memory_order_relaxed);
  while (unfinished_.empty() && sent != replies_queued_.load(std::memory_order_acquire)) {
    std::vector<std::uint8_t>& message = replies_[sent % kMostReplies];
    stamp_if_pong(message, now.count());
    if (send(std::array{Bytes(message)}) == 0) return false;
    replies_sent_.store(++sent, std::memory_order_release);
  }
  return unfinished_.empty();
}

std::size_t TcpOutlet::send_frames(const Feeds& feeds, std::chrono::nanoseconds now) {
  if (!flush(now)) return has_left_ ? 0 : feeds.size();
  const auto feed = [&](std::size_t n) -> Feed& { return *feeds[(first_feed_ + n) % feeds.size()]; };

  std::size_t done = 0;
  for (bool has_room = true; has_room && done < feeds.size();) {
    std::array<Bytes, kMessagesACall> messages;
    std::array<bool, kMessagesACall> describes;
    std::size_t count = 0;
    const auto add = [&](Bytes message, bool is_description) {
      describes[count] = is_description;
      messages[count++] = message;
    };
    for (std::size_t n = done; n < feeds.size() && count + 2 <= kMessagesACall; ++n) {
      if (feed(n).needs_description.load(std::memory_order_relaxed)) add(feed(n).view->description(), true);
      add(feed(n).view->frame(), false);
    }
    const std::size_t sent = send(std::span(messages).first(count));
    for (const bool was_description : std::span(describes).first(sent)) {
      if (was_description) {
        feed(done).needs_description.store(false, std::memory_order_relaxed);
      } else {
        ++done;
      }
    }
    has_room = sent == count && unfinished_.empty();
  }
  first_feed_ = done < feeds.size() ? (first_feed_ + done) % feeds.size() : 0;
  return has_left_ ? 0 : feeds.size() - done;
}

}  // namespace mocapd
