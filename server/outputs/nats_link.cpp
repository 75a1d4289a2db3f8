#include "outputs/nats_link.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <nats/nats.h>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/secret.hpp"
#include "support/text.hpp"
#include "support/worker_pool.hpp"
#include "tls_deadline.hpp"

namespace mocapd {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kTimeToConnect(1000);
constexpr milliseconds kTimeToShakeHands(2000);
constexpr milliseconds kRestFromConnecting(200);
constexpr milliseconds kTimeBetweenPings(50);
constexpr milliseconds kTimeToPong(400);  ///< Longer than any way round the world.
constexpr int kMostMissedPongs = 10;
constexpr int kMostWaitingRequests = 8192;

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

std::string text_of(natsStatus status) {
  const char* detail = nats_GetLastError(nullptr);
  const std::string_view text = detail != nullptr ? detail : "";
  const std::size_t after_place = text.find("): ");  // It starts with the library's own file and line.
  return after_place == std::string_view::npos ? natsStatus_GetText(status) : std::string(text.substr(after_place + 3));
}

void require(natsStatus status, const char* key) {
  if (status != NATS_OK) throw InputError(Fault::InvalidValue, text_of(status), key);
}

std::string without_password(const std::string& url) {
  const std::size_t at = url.rfind('@');
  return at == std::string::npos ? url : url.substr(at + 1);
}

void set_credentials(natsOptions* options, const NatsOutputConfig& config) {
  const auto secret = [](const char* key, const std::filesystem::path& file) {
    return under_path(key, [&] { return read_secret(file); });
  };
  if (const auto& file = config.credentials_file) {
    secret("credentials_file", *file);  // The library reads it only as it connects.
    require(natsOptions_SetUserCredentialsFromFiles(options, file->c_str(), nullptr), "credentials_file");
  }
  if (config.token_file) {
    require(natsOptions_SetToken(options, secret("token_file", *config.token_file).c_str()), "token_file");
  }
  if (config.password_file) {
    require(
        natsOptions_SetUserInfo(options, config.user.c_str(), secret("password_file", *config.password_file).c_str()),
        "user");
  }
  // The library takes no notice of the scheme, and would publish in the clear.
  const bool has_tls_url =
      std::ranges::any_of(config.urls, [](const std::string& url) { return url.starts_with("tls://"); });
  if (config.tls || has_tls_url) require(natsOptions_SetSecure(options, true), "tls");
  const NatsOutputConfig::Tls tls = config.tls.value_or(NatsOutputConfig::Tls());
  if (tls.ca_file) require(natsOptions_LoadCATrustedCertificates(options, tls.ca_file->c_str()), "tls.ca_file");
  if (tls.cert_file) {
    require(natsOptions_LoadCertificatesChain(options, tls.cert_file->c_str(), tls.key_file->c_str()), "tls.cert_file");
  }
}

/// The library's error handler can run after its connection has gone, so it is given nothing, and looks here.
struct ReceiptsByConnection {
  std::mutex mutex;
  std::map<const natsConnection*, std::shared_ptr<NatsReceipts>> all;
};

/// Never destroyed, since the library's threads run on while the program exits.
ReceiptsByConnection& receipts_by_connection() {
  static auto* const instance = new ReceiptsByConnection;
  return *instance;
}

struct RefusedSubject {
  std::string text;
  bool is_whole = true;  ///< The library keeps only the first 255 bytes of the broker's words.
};

/// The broker's words are: Permissions Violation for Publish to "SUBJECT"
std::optional<RefusedSubject> refused_subject(std::string_view words) {
  constexpr std::string_view kBefore = "Publish to \"";
  const std::size_t start = words.find(kBefore);
  if (start == std::string_view::npos) return std::nullopt;
  words.remove_prefix(start + kBefore.size());
  const std::size_t end = words.find('"');
  if (end != std::string_view::npos) return RefusedSubject{std::string(words.substr(0, end))};
  return RefusedSubject{std::string(words.substr(0, words.find_last_not_of('.') + 1)), false};  // Dots mark the cut.
}

void on_broker_error(natsConnection* connection, natsSubscription*, natsStatus status, void*) {
  if (status != NATS_NOT_PERMITTED) return log::warning("NATS: {}", natsStatus_GetText(status));
  const char* const last = nats_GetLastError(nullptr);
  const std::string words = last != nullptr ? last : natsStatus_GetText(status);
  const std::optional<RefusedSubject> subject = refused_subject(words);
  if (subject && subject->text.starts_with("_INBOX.")) {
    log::warning(R"(NATS refuses a description that was asked for; let the server publish to "_INBOX.>": {})", words);
  } else {
    log::warning("NATS refuses: {}", words);
  }
  if (!subject) return;
  ReceiptsByConnection& receipts = receipts_by_connection();
  const std::scoped_lock lock(receipts.mutex);
  const auto found = receipts.all.find(connection);
  if (found == receipts.all.end()) return;
  found->second->note_refusal(subject->text, subject->is_whole, std::chrono::steady_clock::now());
}

/// Throws InputError.
Owned<natsOptions> options_for(const NatsOutputConfig& config) {
  natsOptions* options = nullptr;
  require(natsOptions_Create(&options), "url");
  Owned<natsOptions> owner(options, natsOptions_Destroy);
  std::vector<const char*> urls;
  for (const std::string& url : config.urls) {
    const std::size_t scheme = url.find("://");
    if (scheme != std::string::npos && !url.starts_with("nats://") && !url.starts_with("tls://")) {
      throw InputError(Fault::InvalidValue, "expected nats://HOST:PORT or tls://HOST:PORT", "url");
    }
    urls.push_back(url.c_str());
  }
  require(natsOptions_SetServers(options, urls.data(), static_cast<int>(urls.size())), "url");
  natsOptions_SetName(options, "mocapd");
  natsOptions_SetTimeout(options, kTimeToConnect.count());
  natsOptions_SetWriteDeadline(options, kTimeToConnect.count());
  natsOptions_SetSendAsap(options, true);
  natsOptions_SetAllowReconnect(options, false);  // Its own would keep frames meanwhile, and send them stale.
  natsOptions_SetErrorHandler(options, on_broker_error, nullptr);
  set_credentials(options, config);
  return owner;
}

}  // namespace

struct NatsLink::Connection {
  explicit Connection(std::shared_ptr<NatsReceipts> kept) : receipts(std::move(kept)) {}

  ~Connection() {
    const std::scoped_lock lock(receipts_by_connection().mutex);
    receipts_by_connection().all.erase(handle.get());
  }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  std::shared_ptr<NatsReceipts> receipts;
  Owned<natsConnection> handle{nullptr, natsConnection_Destroy};
  Owned<natsSubscription> requests{nullptr, natsSubscription_Destroy};

  /// Reads the secrets and certificates anew, since they may have been rotated. Throws InputError.
  void open(const NatsOutputConfig& config, const std::string& subjects) {
    natsConnection* connection = nullptr;
    const TlsDeadline handshake(kTimeToShakeHands);
    const natsStatus status = natsConnection_Connect(&connection, options_for(config).get());
    if (status == NATS_SSL_ERROR && handshake.has_passed()) {
      throw InputError(Fault::InvalidValue,
                       fmt::format("the TLS handshake did not end within {} ms", kTimeToShakeHands.count()));
    }
    require(status, "");
    handle.reset(connection);
    {
      const std::scoped_lock lock(receipts_by_connection().mutex);
      receipts_by_connection().all[connection] = receipts;
    }
    natsSubscription* subscription = nullptr;
    require(natsConnection_SubscribeSync(&subscription, connection, subjects.c_str()), "");
    requests.reset(subscription);
    require(natsSubscription_SetPendingLimits(subscription, kMostWaitingRequests, 1 << 20), "");
  }

  void answer_requests(milliseconds duration, const Responder& respond) const {
    const auto end = std::chrono::steady_clock::now() + duration;
    natsMsg* request = nullptr;
    while (std::chrono::steady_clock::now() < end &&
           natsSubscription_NextMsg(&request, requests.get(), duration.count()) == NATS_OK) {
      const Owned<natsMsg> owner(request, natsMsg_Destroy);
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
  options_for(config);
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
