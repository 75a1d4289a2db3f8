#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "config/output_config.hpp"
#include "outputs/nats/nats_receipts.hpp"
#include "wire/wire.hpp"

namespace mocapd {

/// A connection to a broker that mends itself, and that knows whether the broker is keeping up.
class NatsLink {
 public:
  /// Gives the reply to a request on a subject, or nothing. It is called on the link's own thread.
  using Responder = std::function<std::vector<std::uint8_t>(std::string_view subject)>;

  /// Throws InputError, with the key at fault as its path.
  explicit NatsLink(const NatsOutputConfig& config);
  ~NatsLink();

  NatsLink(const NatsLink&) = delete;
  NatsLink& operator=(const NatsLink&) = delete;

  /// The brokers, with no password.
  const std::string& name() const { return name_; }

  /// Connects in the background, and answers requests on the subjects that match `requests`.
  void start(std::string requests, Responder respond);

  /// The message is dropped if the broker is absent or behind, or refuses it.
  /// It can block for a moment, so it is not for the tick thread.
  void publish(const std::string& subject, Bytes message, bool is_frame);

  /// What has become of the messages since the last call.
  NatsReceipts::Counts take_counts() { return receipts_->take_counts(); }

 private:
  struct Connection;

  void serve(const std::stop_token& stop, const std::shared_ptr<Connection>& connection, const Responder& respond);
  void set_ready(std::shared_ptr<Connection> connection);

  std::string name_;
  NatsOutputConfig config_;
  std::shared_ptr<NatsReceipts> receipts_ = std::make_shared<NatsReceipts>();
  std::mutex mutex_;
  std::shared_ptr<Connection> ready_;  ///< Null unless the broker has just answered.
  std::jthread thread_;
};

}  // namespace mocapd
