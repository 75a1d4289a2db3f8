#include <algorithm>
#include <fstream>

#include "link.hpp"
#include "nats_mailbox.hpp"
#include "tls_deadline.hpp"

namespace mocapd::client {
namespace {

constexpr std::size_t max_brokers = 16;
constexpr std::chrono::milliseconds longest_connect{2000};  // To each broker. Nothing can interrupt it.

std::chrono::milliseconds patience_for(const SubscriberOptions& options) {
  return std::min(options.timeout, longest_connect);
}

std::string explain(natsStatus status) {
  const char* const last = nats_GetLastError(nullptr);
  const std::string_view text = last ? last : "";
  const auto end_of_place = text.find("): ");  // The library starts with its own file and line.
  return end_of_place == std::string_view::npos ? natsStatus_GetText(status)
                                                : std::string(text.substr(end_of_place + 3));
}

Fault fault_in_connecting(natsStatus status) {
  switch (status) {
    case NATS_CONNECTION_AUTH_FAILED:
    case NATS_NOT_PERMITTED:
    case NATS_SECURE_CONNECTION_REQUIRED:
    case NATS_SECURE_CONNECTION_WANTED:
    case NATS_SSL_ERROR:
      return Fault::Refused;
    case NATS_PROTOCOL_ERROR:
      return Fault::WrongPort;
    default:
      return Fault::Unreachable;
  }
}

void check_option(natsStatus status, const std::string& what) {
  if (status != NATS_OK) throw std::invalid_argument(what + " cannot be used: " + explain(status));
}

void check_connected(natsStatus status) {
  if (status != NATS_OK) throw Failure(Fault::Disconnected, explain(status));
}

void set_brokers(natsOptions* options, const std::vector<std::string>& urls) {
  if (urls.empty() || urls.size() > max_brokers) throw std::invalid_argument("NATS needs from 1 to 16 URLs");
  std::vector<const char*> texts;
  for (const std::string& url : urls) {
    const bool has_scheme = url.find("://") != std::string::npos;
    if (url.empty() || (has_scheme && !url.starts_with("nats://") && !url.starts_with("tls://"))) {
      throw std::invalid_argument("a NATS URL must be nats://HOST:PORT or tls://HOST:PORT");
    }
    texts.push_back(url.c_str());
  }
  check_option(natsOptions_SetServers(options, texts.data(), static_cast<int>(texts.size())), "the URL");
}

void set_identity(natsOptions* options, const NatsOptions& nats) {
  if (const std::string& file = nats.credentials_file; !file.empty()) {
    if (!std::ifstream(file)) throw std::invalid_argument(file + " cannot be read");  // The library tries only later.
    check_option(natsOptions_SetUserCredentialsFromFiles(options, file.c_str(), nullptr), file);
  }
  if (!nats.token.empty()) check_option(natsOptions_SetToken(options, nats.token.c_str()), "the token");
  if (!nats.user.empty()) {
    check_option(natsOptions_SetUserInfo(options, nats.user.c_str(), nats.password.c_str()), "the user");
  }
}

void set_tls(natsOptions* options, const NatsOptions& nats) {
  if (nats.cert_file.empty() != nats.key_file.empty()) throw std::invalid_argument("a certificate goes with a key");
  const bool is_in_url = std::ranges::any_of(nats.urls, [](const auto& url) { return url.starts_with("tls://"); });
  if (!nats.tls && !is_in_url && nats.ca_file.empty() && nats.cert_file.empty()) return;
  check_option(natsOptions_SetSecure(options, true), "TLS");
  if (!nats.ca_file.empty()) {
    check_option(natsOptions_LoadCATrustedCertificates(options, nats.ca_file.c_str()), nats.ca_file);
  }
  if (!nats.cert_file.empty()) {
    check_option(natsOptions_LoadCertificatesChain(options, nats.cert_file.c_str(), nats.key_file.c_str()),
                 nats.cert_file);
  }
}

NatsOwner<natsOptions> library_options(const SubscriberOptions& wanted) {
  natsOptions* options = nullptr;
  check_option(natsOptions_Create(&options), "NATS");
  NatsOwner<natsOptions> owner(options);
  set_brokers(options, wanted.nats.urls);
  set_identity(options, wanted.nats);
  set_tls(options, wanted.nats);
  const auto patience = patience_for(wanted).count();
  natsOptions_SetName(options, "mocapd client");
  natsOptions_SetTimeout(options, patience);
  natsOptions_SetWriteDeadline(options, patience);
  natsOptions_SetSendAsap(options, true);
  natsOptions_SetAllowReconnect(options, false);        // The subscriber does that, and reports it.
  natsOptions_UseGlobalMessageDelivery(options, true);  // Or each character would have a thread.
  return owner;
}

/// A character's name as one token of a subject.
std::string subject_token(std::string_view name) {
  constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  constexpr std::string_view digits = "0123456789ABCDEF";
  if (name.empty()) throw std::invalid_argument("a character's name is empty");
  std::string token;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (plain.find(c) != std::string_view::npos) {
      token += c;
    } else {
      token += {'%', digits[byte / 16], digits[byte % 16]};
    }
  }
  return token;
}

std::vector<std::string> subjects_for(const SubscriberOptions& options) {
  const std::string& prefix = options.nats.subject;
  const auto is_unfit = [](unsigned char c) { return c <= ' ' || c == '*' || c == '>'; };
  if (prefix.size() > 255 || std::ranges::any_of(prefix, is_unfit) ||
      ('.' + prefix + '.').find("..") != std::string::npos) {
    throw std::invalid_argument("the subject must be up to 255 bytes of words and dots, with no space or wildcard");
  }
  const auto subject = [&](const std::string& token) {
    return prefix + '.' + token + '.' + std::string(to_string(options.format));
  };
  std::vector<std::string> subjects;
  subjects.reserve(options.characters.size());
  for (const std::string& name : options.characters) subjects.push_back(subject(subject_token(name)));
  if (subjects.empty()) subjects.push_back(subject("*"));
  return subjects;
}

/// With no token or password that a URL may hold.
std::string names_of(const std::vector<std::string>& urls) {
  std::string names;
  for (const std::string& url : urls) {
    const auto at = url.rfind('@');
    names.append(names.empty() ? "" : ", ").append(url, at == std::string::npos ? 0 : at + 1);
  }
  return names + " (NATS)";
}

class NatsLink final : public Link {
 public:
  explicit NatsLink(const SubscriberOptions& options)
      : name_(names_of(options.nats.urls)),
        subjects_(subjects_for(options)),
        patience_(patience_for(options)),
        options_(library_options(options)) {}

  std::string name() const override { return name_; }

  void open(Time) override {
    void* const ticket = mailbox_.open();
    natsOptions_SetErrorHandler(options_.get(), NatsMailbox::on_error, ticket);
    natsOptions_SetClosedCB(options_.get(), NatsMailbox::on_closed, ticket);
    natsConnection* connection = nullptr;
    const TlsDeadline handshake(patience_);
    const natsStatus status = natsConnection_Connect(&connection, options_.get());
    if (status == NATS_SSL_ERROR && handshake.has_passed()) {
      throw Failure(Fault::Unreachable,
                    "the TLS handshake did not end within " + std::to_string(patience_.count()) + " ms");
    }
    if (status != NATS_OK) throw Failure(fault_in_connecting(status), explain(status));
    connection_.reset(connection);

    natsInbox* replies = nullptr;
    check_connected(natsInbox_Create(&replies));
    replies_.reset(replies);
    subscribe(replies, ticket);
    for (const std::string& subject : subjects_) subscribe(subject.c_str(), ticket);
  }

  void close(ByteView) override {
    mailbox_.close();
    message_.reset();
    subscriptions_.clear();
    connection_.reset();
  }

  /// The only request is for the description of the message that was last received.
  void send(ByteView message, Time) override {
    if (!message_) return;
    const std::string subject = natsMsg_GetSubject(message_.get()) + std::string(".describe");
    check_connected(natsConnection_PublishRequest(connection_.get(), subject.c_str(), replies_.get(), message.data(),
                                                  static_cast<int>(message.size())));
  }

  ByteView receive(Time deadline) override {
    message_ = mailbox_.take(deadline);
    if (!message_) return {};
    return {reinterpret_cast<const std::uint8_t*>(natsMsg_GetData(message_.get())),
            static_cast<std::size_t>(natsMsg_GetDataLength(message_.get()))};
  }

  void sleep_until(Time deadline) override { mailbox_.sleep_until(deadline); }
  void wake() override {}  // Through a broker there is no vicinity to send.
  void interrupt() override { mailbox_.interrupt(); }
  bool interrupted() const override { return mailbox_.interrupted(); }

 private:
  void subscribe(const char* subject, void* ticket) {
    natsSubscription* subscription = nullptr;
    check_connected(
        natsConnection_Subscribe(&subscription, connection_.get(), subject, NatsMailbox::on_message, ticket));
    subscriptions_.emplace_back(subscription);
    natsSubscription_SetPendingLimits(subscription, int{NatsMailbox::max_messages}, int{NatsMailbox::max_bytes});
  }

  std::string name_;
  std::vector<std::string> subjects_;
  std::chrono::milliseconds patience_;
  NatsOwner<natsOptions> options_;
  NatsMailbox mailbox_;
  NatsOwner<natsConnection> connection_;
  NatsOwner<natsInbox> replies_;  ///< The subject that descriptions come back on.
  std::vector<NatsOwner<natsSubscription>> subscriptions_;
  NatsMessage message_;
};

}  // namespace

std::unique_ptr<Link> make_nats_link(const SubscriberOptions& options) { return std::make_unique<NatsLink>(options); }

}  // namespace mocapd::client
