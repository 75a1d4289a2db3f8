#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include <nats/nats.h>

#include "common.hpp"

namespace mocapd::client {

struct NatsDeleter {
  void operator()(natsConnection* connection) const { natsConnection_Destroy(connection); }
  void operator()(natsInbox* inbox) const { natsInbox_Destroy(inbox); }
  void operator()(natsMsg* message) const { natsMsg_Destroy(message); }
  void operator()(natsOptions* options) const { natsOptions_Destroy(options); }
  void operator()(natsSubscription* subscription) const { natsSubscription_Destroy(subscription); }
};

template <typename Object>
using NatsOwner = std::unique_ptr<Object, NatsDeleter>;
using NatsMessage = NatsOwner<natsMsg>;

/// Takes what the threads of the NATS library deliver to the subscriber's thread. Any thread may use it.
class NatsMailbox {
 public:
  // They hold a tick of the largest crowd. Beyond either, the oldest message is dropped.
  static constexpr std::size_t max_messages = 131'072;
  static constexpr std::size_t max_bytes = std::size_t{256} << 20;

  ~NatsMailbox() { close(); }

  /// Gives the closure for one connection's callbacks. The library may call them after the connection has been
  /// destroyed, so it is no pointer but a ticket, which `close` makes void.
  void* open();
  void close();

  static void on_message(natsConnection* connection, natsSubscription* subscription, natsMsg* message, void* ticket);
  static void on_error(natsConnection* connection, natsSubscription* subscription, natsStatus status, void* ticket);
  static void on_closed(natsConnection* connection, void* ticket);

  /// Null if the deadline came first. Throws `Failure` once the connection is of no more use.
  NatsMessage take(Time deadline);

  void sleep_until(Time deadline);
  void interrupt();
  bool interrupted() const;

 private:
  template <typename Change>
  static void deliver(void* ticket, const Change& change);

  NatsMessage pop();

  std::uintptr_t ticket_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<NatsMessage> messages_;
  std::size_t bytes_ = 0;
  std::optional<Failure> failure_;
  bool interrupted_ = false;
};

}  // namespace mocapd::client
