#include "outputs/nats/nats_refusals.hpp"

#include <optional>

#include "support/log.hpp"

namespace mocapd {
namespace {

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
  return RefusedSubject{std::string(words), false};
}

}  // namespace

void on_nats_error(natsConnection* connection, natsSubscription* /*subscription*/, natsStatus status,
                   void* /*closure*/) {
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

void watch_refusals(const natsConnection* connection, std::shared_ptr<NatsReceipts> receipts) {
  const std::scoped_lock lock(receipts_by_connection().mutex);
  receipts_by_connection().all[connection] = std::move(receipts);
}

void stop_watching_refusals(const natsConnection* connection) {
  const std::scoped_lock lock(receipts_by_connection().mutex);
  receipts_by_connection().all.erase(connection);
}

}  // namespace mocapd
