#pragma once

#include <memory>

#include "common.hpp"

namespace mocapd::client {

/// A TCP or UDP connection whose calls block until a deadline. No other part of the library sees Asio.
/// One thread owns it, and any other may `wake` or `interrupt` it.
/// Errors are thrown as `Failure`; `close` it after one.
class Socket {
 public:
  explicit Socket(Transport transport);
  ~Socket();

  void connect(const Address& address, Time deadline);

  /// In place of `connect`: takes the datagrams that are sent to a local address or to a multicast group.
  void listen(const Address& address, const std::string& network_interface, Time deadline);

  void send(ByteView bytes, Time deadline);

  /// Sends a datagram without waiting, whether or not it has been interrupted. Any error only loses the datagram.
  void offer(ByteView datagram);

  /// One datagram or a stretch of the stream, valid until the next call. Empty if the deadline came first.
  ByteView receive(Time deadline);

  /// Over UDP, sends `last_words` first, without waiting and whether or not it has been interrupted.
  void close(ByteView last_words = {});

  void sleep_until(Time deadline);

  /// Makes the present or the next `receive` return early.
  void wake();

  /// Brings forward every deadline, present and future, to now.
  void interrupt();
  bool interrupted() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mocapd::client
