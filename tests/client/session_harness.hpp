#pragma once

#include "client/cpp/src/session.hpp"

namespace mocapd::test {

/// A session with its inbox, on a clock that the test moves.
struct Harness {
  explicit Harness(client::Transport transport, client::Format format = client::Format::Segments,
                   std::size_t capacity = 16)
      : inbox(capacity), session({.transport = transport, .format = format, .characters = {"ada"}}, inbox, now) {}

  void receive(const std::vector<client::Bytes>& messages) {
    for (const auto& message : messages) session.receive(message, now);
  }

  std::vector<client::Bytes> requests_after(int milliseconds) {
    now += std::chrono::milliseconds(milliseconds);
    return session.take_requests(now);
  }

  std::vector<std::uint64_t> take_ticks() {
    std::vector<std::uint64_t> ticks;
    while (const auto frame = inbox.pop()) ticks.push_back(frame->tick);
    return ticks;
  }

  client::Time now{std::chrono::hours(1000)};
  client::Inbox inbox;
  client::Session session;
};

}  // namespace mocapd::test
