#include "stream/tcp_outlet.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "wire/wire.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMessagesACall = 256;
constexpr std::size_t kLeastBuffer = std::size_t{32} << 10U;
constexpr std::chrono::milliseconds kMostBuffered(70);  ///< Within the bounds of 2 and 4 periods.

/// Linux may allow a socket no more than 416 kB, some of which goes on its own records.
constexpr std::size_t kSurelyHeld = std::size_t{128} << 10U;
/// A reader of a crowd that takes nothing for this long has stalled, and loses the rest of that tick.
constexpr std::chrono::milliseconds kLongestStall(5);

using WebSocketHeader = std::array<std::uint8_t, 10>;

/// What a server puts before a whole binary message (RFC 6455, 5.2). It lets every connection share the message itself.
Bytes write_header(std::size_t size, WebSocketHeader& header) {
  header[0] = 0x82;
  if (size < 126) {
    header[1] = static_cast<std::uint8_t>(size);
    return Bytes(header).first(2);
  }
  const std::size_t length_bytes = size <= 0xFFFF ? 2 : 8;
  header[1] = length_bytes == 2 ? 126 : 127;
  for (std::size_t n = 0; n < length_bytes; ++n) {
    header[1 + length_bytes - n] = static_cast<std::uint8_t>(size >> 8 * n);
  }
  return Bytes(header).first(2 + length_bytes);
}

}  // namespace

TcpOutlet::TcpOutlet(Transport transport, std::string address, int socket, std::shared_ptr<const void> owner,
                     std::size_t usual_message_bytes)
    : Outlet(transport, std::move(address)), socket_(socket), owner_(std::move(owner)) {
  unfinished_.reserve(usual_message_bytes);
}

void TcpOutlet::queue(Reply reply) {
  const std::scoped_lock lock(queueing_);
  const std::size_t queued = replies_queued_.load(std::memory_order_relaxed);
  if (!can_reply()) return;
  replies_[queued % kMostReplies] = std::move(reply);
  replies_queued_.store(queued + 1, std::memory_order_release);
}

bool TcpOutlet::can_reply() const {
  return replies_queued_.load(std::memory_order_relaxed) - replies_sent_.load(std::memory_order_acquire) < kMostReplies;
}

void TcpOutlet::expect(std::size_t bytes, Clock::Time period) {
  is_crowd_ = bytes > kSurelyHeld;
  const auto set = [this](int level, int option, std::size_t size) {
    const auto value = static_cast<int>(std::min<std::size_t>(size, 1U << 30U));
    ::setsockopt(socket_, level, option, &value, sizeof value);
  };
  const auto periods = static_cast<std::size_t>(std::clamp<std::int64_t>(kMostBuffered / period, 2, 4));
  set(SOL_SOCKET, SO_SNDBUF, std::max(kLeastBuffer, periods * bytes) / 2);  // Linux doubles it.
  set(IPPROTO_TCP, TCP_NOTSENT_LOWAT, bytes);  // The rest of the buffer is only for what is on its way.
}

std::size_t TcpOutlet::write(std::span<const Bytes> parts) {
  // Without the mark at its end, a write would join the last one that is waiting, and so escape the limit on those.
  constexpr int kFlags = MSG_DONTWAIT | MSG_NOSIGNAL | MSG_EOR;
  std::array<iovec, 2 * kMessagesACall> vectors;
  for (std::size_t n = 0; n < parts.size(); ++n) {
    vectors[n] = {const_cast<std::uint8_t*>(parts[n].data()), parts[n].size()};
  }
  const msghdr header{.msg_iov = vectors.data(), .msg_iovlen = parts.size()};
  const ssize_t result = parts.size() == 1 ? ::send(socket_, parts[0].data(), parts[0].size(), kFlags)
                                           : ::sendmsg(socket_, &header, kFlags);
  if (result < 0 && (errno == EPIPE || errno == ECONNRESET)) has_left_ = true;
  const auto taken = static_cast<std::size_t>(std::max<ssize_t>(result, 0));
  uncounted_bytes_ += taken;
  return taken;
}

std::size_t TcpOutlet::send_messages(std::span<const Bytes> messages, bool are_framed) {
  const bool needs_headers = transport() == Transport::WebSocket && !are_framed;
  std::array<WebSocketHeader, kMessagesACall> headers;
  std::span<const Bytes> parts = messages;
  if (needs_headers) {
    thread_local std::array<Bytes, 2 * kMessagesACall> with_headers;
    for (std::size_t n = 0; n < messages.size(); ++n) {
      with_headers[2 * n] = write_header(messages[n].size(), headers[n]);
      with_headers[2 * n + 1] = messages[n];
    }
    parts = std::span(with_headers).first(2 * messages.size());
  }

  const std::size_t parts_a_message = needs_headers ? 2 : 1;
  std::size_t count = 0;
  for (std::size_t taken = write(parts); taken > 0; ++count) {
    for (const Bytes part : parts.subspan(count * parts_a_message, parts_a_message)) {
      const Bytes rest = part.subspan(std::min(taken, part.size()));
      taken -= part.size() - rest.size();
      unfinished_.insert(unfinished_.end(), rest.begin(), rest.end());
    }
  }
  return count;
}

bool TcpOutlet::flush(const Clock& clock) {
  if (!unfinished_.empty()) {
    const std::size_t taken = write(std::array{Bytes(unfinished_)});
    unfinished_.erase(unfinished_.begin(), unfinished_.begin() + static_cast<std::ptrdiff_t>(taken));
  }
  std::size_t sent = replies_sent_.load(std::memory_order_relaxed);
  while (unfinished_.empty() && !has_left_ && sent != replies_queued_.load(std::memory_order_acquire)) {
    Reply& reply = replies_[sent % kMostReplies];
    if (!reply.is_framed) stamp_if_pong(reply.bytes, clock.now().count());
    if (send_messages(std::array{Bytes(reply.bytes)}, reply.is_framed) == 0) return false;
    has_left_ = reply.is_last;
    replies_sent_.store(++sent, std::memory_order_release);
  }
  return unfinished_.empty() && !has_left_;
}

Feed& TcpOutlet::feed_on(const Feeds& feeds, std::size_t turn) const {
  const std::size_t index = first_feed_ + turn;
  return *feeds[index < feeds.size() ? index : index - feeds.size()];
}

void TcpOutlet::send_feeds(const Feeds& feeds, Round& round) {
  struct Note {
    std::size_t turn;
    bool is_description;
  };
  thread_local std::array<Bytes, kMessagesACall> messages;
  std::array<Note, kMessagesACall> notes;

  while (round.turns < feeds.size() && unfinished_.empty()) {
    std::size_t count = 0;
    for (; round.turns < feeds.size() && count + 2 <= kMessagesACall; ++round.turns) {
      Feed& feed = feed_on(feeds, round.turns);
      if (!feed.view->has_frame()) continue;
      if (feed.needs_description.load(std::memory_order_relaxed)) {
        feed.needs_description = false;  // Before the send, or a request that the send prompts could be erased.
        notes[count] = {round.turns, true};
        messages[count++] = feed.view->description();
      }
      notes[count] = {round.turns, false};
      messages[count++] = feed.view->frame();
    }
    const std::size_t sent = count == 0 ? 0 : send_messages(std::span(messages).first(count), false);
    for (const Note& note : std::span(notes).first(sent)) round.frames += note.is_description ? 0 : 1;
    if (sent == count) continue;
    for (const Note& note : std::span(notes).subspan(sent, count - sent)) {
      if (note.is_description) feed_on(feeds, note.turn).needs_description = true;
    }
    round.turns = notes[sent].turn;
    return;
  }
}

void TcpOutlet::send(const Feeds& feeds, const Sending& sending) {
  if (first_feed_ >= feeds.size()) first_feed_ = 0;
  round_ = Round{};
  send_more(feeds, sending);
}

void TcpOutlet::send_more(const Feeds& feeds, const Sending& sending) {
  Round& round = *round_;
  if (flush(sending.clock)) send_feeds(feeds, round);
  const std::size_t taken = std::exchange(uncounted_bytes_, 0);
  count(&Traffic::bytes, taken, sending.stats);
  const bool is_done = round.turns == feeds.size() && unfinished_.empty();
  if (is_done || has_left_ || !is_crowd_.load(std::memory_order_relaxed)) return end_sending(feeds, sending);

  const Clock::Time now = sending.clock.now();
  if (taken > 0) round.last_progress = now;
  if (!round.last_progress || now - *round.last_progress > kLongestStall) end_sending(feeds, sending);
}

void TcpOutlet::end_sending(const Feeds& feeds, const Sending& sending) {
  const Round round = *std::exchange(round_, std::nullopt);
  std::size_t dropped = 0;
  for (std::size_t turn = round.turns; turn < feeds.size(); ++turn) {
    if (feed_on(feeds, turn).view->has_frame()) ++dropped;
  }
  first_feed_ = round.turns < feeds.size() ? (first_feed_ + round.turns) % feeds.size() : 0;
  count(&Traffic::frames, round.frames, sending.stats);
  if (dropped > 0 && !has_left_) count(&Traffic::dropped_frames, dropped, sending.stats);
}

}  // namespace mocapd
