#include "control/token.hpp"

#include <cstdlib>

#include <fmt/core.h>

#include "stream/listener.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace mocapd {

std::optional<std::string> control_token(const ControlConfig& config) {
  constexpr std::size_t kLongestToken = 4096;
  if (config.token_file) {
    return under_path("control.token_file", [&] {
      std::string token(trim(TextFile(*config.token_file, kLongestToken).source().text));
      if (token.empty()) throw InputError(Fault::BadFile, config.token_file->string() + " is empty");
      return token;
    });
  }
  const char* variable = std::getenv("MOCAPD_CONTROL_TOKEN");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  if (const std::string_view token = trim(variable ? variable : ""); !token.empty()) return std::string(token);

  asio::io_context io;
  if (resolve(io, config.address, "control").address().is_loopback()) return std::nullopt;
  throw InputError(
      Fault::InvalidValue,
      fmt::format("other machines could reach {}, so it needs a token: set control.token_file or MOCAPD_CONTROL_TOKEN",
                  in_quotes(config.address.host)),
      "control.host");
}

}  // namespace mocapd
