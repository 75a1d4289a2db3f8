#include "control/token.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "net/listener.hpp"
#include "support/error.hpp"
#include "support/secret.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

std::optional<std::string> token_from(const std::optional<std::filesystem::path>& file, const char* key,
                                      const char* variable) {
  if (file) return under_path(key, [&] { return read_secret(*file); });
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  const std::string_view token = trim(value ? value : "");
  return token.empty() ? std::nullopt : std::optional<std::string>(token);
}

void require_loopback(const Address& address, const std::string& section) {
  if (asio::io_context io; resolve(io, address, section).address().is_loopback()) return;
  throw InputError(
      Fault::InvalidValue,
      fmt::format("other machines could reach {}, so it needs a token: set control.token_file or MOCAPD_CONTROL_TOKEN",
                  in_quotes(address.host)),
      section + ".host");
}

}  // namespace

std::optional<std::string> control_token(const StageConfig& config) {
  std::optional<std::string> token =
      token_from(config.control.token_file, "control.token_file", "MOCAPD_CONTROL_TOKEN");
  if (!token) require_loopback(config.control.address, "control");
  if (!token && config.web.enabled) require_loopback(config.web.address, "web");
  return token;
}

std::optional<std::string> stream_token(const StageConfig& config) {
  return token_from(config.stream.token_file, "stream.token_file", "MOCAPD_STREAM_TOKEN");
}

}  // namespace mocapd
