#pragma once

#include "client/cpp/src/session.hpp"
#include "wire_messages.hpp"

namespace mocapd::test {

/// A session with its inbox, on a clock that the test moves.
struct Harness {
  explicit Harness(client::Transport transport, client::Format format = client::Format::Segments,
                   std::size_t capacity = 16)
      : Harness({.transport = transport, .format = format, .characters = {"ada"}, .queue_capacity = capacity}) {}

  explicit Harness(const client::SubscriberOptions& options) : inbox(options), session(options, inbox, now) {}

  void receive(const std::vector<client::Bytes>& messages) {
    for (const auto& message : messages) session.receive(message, now);
  }

  /// Pings keep a rhythm of their own, so they go to `pings` instead.
  std::vector<client::Bytes> requests_after(int milliseconds) {
    now += std::chrono::milliseconds(milliseconds);
    std::vector<client::Bytes> others;
    for (client::Bytes& request : session.take_requests(now)) {
      (request_in(request).body_type() == wire::Body::Ping ? pings : others).push_back(std::move(request));
    }
    return others;
  }

  std::vector<std::uint64_t> take_ticks() {
    std::vector<std::uint64_t> ticks;
    while (const auto frame = inbox.pop()) ticks.push_back(frame->tick);
    return ticks;
  }

  client::Time now{std::chrono::hours(1000)};
  client::Inbox inbox;
  client::Session session;
  std::vector<client::Bytes> pings;
};

}  // namespace mocapd::test
