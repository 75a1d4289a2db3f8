#pragma once

#include <set>

#include "merger.hpp"
#include "session.hpp"

namespace mocapd::client {

/// What a `Session` is to one server, for one connection to a broker, behind which servers come and go.
class BrokerSession {
 public:
  BrokerSession(const SubscriberOptions& options, Inbox& inbox, Time now);

  /// Takes one message. Anyone may publish on a subject, so one that makes no sense is only counted.
  void receive(ByteView bytes, Time now);

  /// The requests about the message that was last received. Call it after each `receive`, and at `next_deadline`.
  std::vector<Bytes> take_requests(Time now);
  Time next_deadline() const { return merger_.last_passed() + timeout_; }

  static Bytes farewell() { return {}; }

 private:
  void ask_for_description(std::uint64_t run_id, std::uint32_t view, Time now);

  Format format_;
  std::chrono::milliseconds timeout_;
  Inbox& inbox_;
  Merger merger_;
  std::vector<Bytes> requests_;
  std::set<std::pair<std::uint64_t, std::uint32_t>> asked_views_;
  Time asked_since_;
  Time last_sweep_;
};

}  // namespace mocapd::client
