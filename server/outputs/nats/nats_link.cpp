#include "outputs/nats/nats_link.hpp"

#include <utility>

#include <fmt/format.h>

#include "outputs/nats/nats_options.hpp"
#include "outputs/nats/nats_refusals.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "support/worker_pool.hpp"
#include "tls_deadline.hpp"

namespace mocapd {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kTimeToShakeHands(2000);
constexpr milliseconds kRestFromConnecting(200);
constexpr milliseconds kTimeBetweenPings(50);
constexpr milliseconds kTimeToPong(400);  ///< Longer than any way round the world.
constexpr int kMostMissedPongs = 10;
constexpr int kMostWaitingRequests = 8192;

std::string without_password(const std::string& url) {
  const std::size_t at = url.rfind('@');
  return at == std::string::npos ? url : url.substr(at + 1);
}

}  // namespace

struct NatsLink::Connection {
  explicit Connection(std::shared_ptr<NatsReceipts> kept) : receipts(std::move(kept)) {}

  ~Connection() { stop_watching_refusals(handle.get()); }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  std::shared_ptr<NatsReceipts> receipts;
  NatsOwned<natsConnection> handle{nullptr, natsConnection_Destroy};
  NatsOwned<natsSubscription> requests{nullptr, natsSubscription_Destroy};

  /// Reads the secrets and certificates anew, since they may have been rotated. Throws InputError.
  void open(const NatsOutputConfig& config, const std::string& subjects) {
    natsConnection* connection = nullptr;
    const TlsDeadline handshake(kTimeToShakeHands);
    const natsStatus status = natsConnection_Connect(&connection, nats_options_for(config).get());
    if (status == NATS_SSL_ERROR && handshake.has_passed()) {
      throw InputError(Fault::InvalidValue,
                       fmt::format("the TLS handshake did not end within {} ms", kTimeToShakeHands.count()));
    }
    require_nats_ok(status, "");
    handle.reset(connection);
    watch_refusals(connection, receipts);
    natsSubscription* subscription = nullptr;
    require_nats_ok(natsConnection_SubscribeSync(&subscription, connection, subjects.c_str()), "");
    requests.reset(subscription);
    require_nats_ok(natsSubscription_SetPendingLimits(subscription, kMostWaitingRequests, 1 << 20), "");
  }

  void answer_requests(milliseconds duration, const Responder& respond) const {
    const auto end = std::chrono::steady_clock::now() + duration;
    natsMsg* request = nullptr;
    while (std::chrono::steady_clock::now() < end &&
           natsSubscription_NextMsg(&request, requests.get(), duration.count()) == NATS_OK) {
      const NatsOwned<natsMsg> owner(request, natsMsg_Destroy);
      const std::vector<std::uint8_t> reply = respond(natsMsg_GetSubject(request));
      if (reply.empty() || natsMsg_GetReply(request) == nullptr) continue;
      if (!fits(natsMsg_GetSubject(request), reply, false)) continue;
      natsConnection_Publish(handle.get(), natsMsg_GetReply(request), reply.data(), static_cast<int>(reply.size()));
    }
  }

  /// A message that is larger than the broker said that it takes is counted as refused.
  bool fits(std::string_view subject, Bytes message, bool is_frame) const {
    const std::int64_t most = natsConnection_GetMaxPayload(handle.get());
    if (std::cmp_less_equal(message.size(), most)) return true;
    log::warning("NATS refuses {} on {}: Maximum Payload Exceeded, since its max_payload is {} bytes",
                 is_frame ? "a frame" : fmt::format("a description of {} bytes", message.size()), subject, most);
    receipts->note_unsent(is_frame, true);
    return false;
  }

  /// In the words of the broker or the library, if they have any.
  std::string why_lost() const {
    if (!natsConnection_IsClosed(handle.get())) return "it does not answer";
    const char* words = nullptr;
    const natsStatus status = natsConnection_GetLastError(handle.get(), &words);
    // A refusal closes nothing, so that one is from earlier.
    return status == NATS_OK || status == NATS_NOT_PERMITTED ? "the connection was closed" : words;
  }
};

NatsLink::NatsLink(const NatsOutputConfig& config) : config_(config) {
  nats_options_for(config);
  for (const std::string& url : config.urls) name_ += (name_.empty() ? "" : ", ") + without_password(url);
}

NatsLink::~NatsLink() = default;

void NatsLink::start(std::string requests, Responder respond) {
  thread_ =
      std::jthread([this, requests = std::move(requests), respond = std::move(respond)](const std::stop_token& stop) {
        work_in_background("mocapd-broker", 0);
        for (std::string last_failure; !stop.stop_requested(); std::this_thread::sleep_for(kRestFromConnecting)) {
          const auto connection = std::make_shared<Connection>(receipts_);
          try {
            connection->open(config_, requests);
          } catch (const InputError& error) {
            if (std::exchange(last_failure, error.what()) != error.what()) {
              log::warning("NATS at {} cannot be used yet: {}", name_, error.what());
            }
            continue;
          }
          last_failure.clear();
          log::info("publishing on NATS at {}", name_);
          serve(stop, connection, respond);
          if (stop.stop_requested()) return;
          log::warning("NATS at {} is lost: {}", name_, connection->why_lost());
        }
      });
}

/// A socket would take seconds of frames for a broker that has stopped, so they are sent only while it answers pings.
void NatsLink::serve(const std::stop_token& stop, const std::shared_ptr<Connection>& connection,
                     const Responder& respond) {
  natsConnection* handle = connection->handle.get();
  for (int missed = 0; !stop.stop_requested() && missed < kMostMissedPongs && !natsConnection_IsClosed(handle);) {
    missed = natsConnection_FlushTimeout(handle, kTimeToPong.count()) == NATS_OK ? 0 : missed + 1;
    set_ready(missed == 0 ? connection : nullptr);
    if (missed > 0) continue;
    receipts_->note_pong(std::chrono::steady_clock::now());
    connection->answer_requests(kTimeBetweenPings, respond);
  }
  set_ready(nullptr);
  receipts_->note_loss();
}

void NatsLink::set_ready(std::shared_ptr<Connection> connection) {
  const std::scoped_lock lock(mutex_);
  ready_.swap(connection);
}

void NatsLink::publish(const std::string& subject, Bytes message, bool is_frame) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Connection> connection = ready_;
  lock.unlock();
  if (!connection) return receipts_->note_unsent(is_frame, false);
  if (!connection->fits(subject, message, is_frame)) return;
  if (!receipts_->begin_publishing(subject, message.size(), is_frame, std::chrono::steady_clock::now())) return;
  // It fails only with its connection, and the frame is then counted with the loss.
  natsConnection_Publish(connection->handle.get(), subject.c_str(), message.data(), static_cast<int>(message.size()));
}

}  // namespace mocapd
