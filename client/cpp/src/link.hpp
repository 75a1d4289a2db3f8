#pragma once

#include <memory>
#include <string>

#include "common.hpp"

namespace mocapd::client {

/// Carries a subscriber's bytes, and knows nothing of what they say. A new transport is a new one of these.
/// The subscriber's thread owns it, and any other may `wake` or `interrupt` it. Errors are thrown as `Failure`.
class Link {
 public:
  virtual ~Link() = default;

  /// For the start of an error's text.
  virtual std::string name() const = 0;

  /// It can be opened again after `close`, which follows every `open`, even one that failed.
  virtual void open(Time deadline) = 0;

  /// Sends `last_words` first if that takes no waiting.
  virtual void close(ByteView last_words) = 0;

  virtual void send(ByteView message, Time deadline) = 0;

  /// One message, or over TCP any stretch of the stream, valid until the next call. Empty if the deadline came first.
  virtual ByteView receive(Time deadline) = 0;

  virtual void sleep_until(Time deadline) = 0;

  /// Makes the present or the next `receive` return early, so that a request can be sent.
  virtual void wake() = 0;

  /// Brings forward every deadline, present and future, to now.
  virtual void interrupt() = 0;
  virtual bool interrupted() const = 0;
};

/// Both throw `std::invalid_argument` for options that could never work.
std::unique_ptr<Link> make_link(const SubscriberOptions& options);
std::unique_ptr<Link> make_nats_link(const SubscriberOptions& options);

}  // namespace mocapd::client
