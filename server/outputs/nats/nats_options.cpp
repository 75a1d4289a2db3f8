#include "outputs/nats/nats_options.hpp"

#include <algorithm>

#include "outputs/nats/nats_refusals.hpp"
#include "support/error.hpp"
#include "support/secret.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::milliseconds kTimeToConnect(1000);

std::string text_of(natsStatus status) {
  const char* detail = nats_GetLastError(nullptr);
  const std::string_view text = detail != nullptr ? detail : "";
  const std::size_t after_place = text.find("): ");  // It starts with the library's own file and line.
  return after_place == std::string_view::npos ? natsStatus_GetText(status) : std::string(text.substr(after_place + 3));
}

void set_credentials(natsOptions* options, const NatsOutputConfig& config) {
  const auto secret = [](const char* key, const std::filesystem::path& file) {
    return under_path(key, [&] { return read_secret(file); });
  };
  if (const auto& file = config.credentials_file) {
    secret("credentials_file", *file);  // The library reads it only as it connects.
    require_nats_ok(natsOptions_SetUserCredentialsFromFiles(options, file->c_str(), nullptr), "credentials_file");
  }
  if (config.token_file) {
    require_nats_ok(natsOptions_SetToken(options, secret("token_file", *config.token_file).c_str()), "token_file");
  }
  if (config.password_file) {
    require_nats_ok(
        natsOptions_SetUserInfo(options, config.user.c_str(), secret("password_file", *config.password_file).c_str()),
        "user");
  }
  // The library takes no notice of the scheme, and would publish in the clear.
  const bool has_tls_url =
      std::ranges::any_of(config.urls, [](const std::string& url) { return url.starts_with("tls://"); });
  if (config.tls || has_tls_url) require_nats_ok(natsOptions_SetSecure(options, true), "tls");
  const NatsOutputConfig::Tls tls = config.tls.value_or(NatsOutputConfig::Tls());
  if (tls.ca_file) require_nats_ok(natsOptions_LoadCATrustedCertificates(options, tls.ca_file->c_str()), "tls.ca_file");
  if (tls.cert_file) {
    require_nats_ok(natsOptions_LoadCertificatesChain(options, tls.cert_file->c_str(), tls.key_file->c_str()),
                    "tls.cert_file");
  }
}

}  // namespace

void require_nats_ok(natsStatus status, const char* key) {
  if (status != NATS_OK) throw InputError(Fault::InvalidValue, text_of(status), key);
}

NatsOwned<natsOptions> nats_options_for(const NatsOutputConfig& config) {
  natsOptions* options = nullptr;
  require_nats_ok(natsOptions_Create(&options), "url");
  NatsOwned<natsOptions> owner(options, natsOptions_Destroy);
  std::vector<const char*> urls;
  for (const std::string& url : config.urls) {
    const std::size_t scheme = url.find("://");
    if (scheme != std::string::npos && !url.starts_with("nats://") && !url.starts_with("tls://")) {
      throw InputError(Fault::InvalidValue, "expected nats://HOST:PORT or tls://HOST:PORT", "url");
    }
    urls.push_back(url.c_str());
  }
  require_nats_ok(natsOptions_SetServers(options, urls.data(), static_cast<int>(urls.size())), "url");
  natsOptions_SetName(options, "mocapd");
  natsOptions_SetTimeout(options, kTimeToConnect.count());
  natsOptions_SetWriteDeadline(options, kTimeToConnect.count());
  natsOptions_SetSendAsap(options, true);
  natsOptions_SetAllowReconnect(options, false);  // Its own would keep frames meanwhile, and send them stale.
  natsOptions_SetErrorHandler(options, on_nats_error, nullptr);
  set_credentials(options, config);
  return owner;
}

}  // namespace mocapd
