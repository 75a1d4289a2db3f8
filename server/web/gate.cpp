#include "web/gate.hpp"

#include <algorithm>

#include <boost/asio/ip/address.hpp>
#include <fmt/format.h>

#include "net/asio.hpp"
#include "support/secret.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

bool lists(const std::vector<std::string>& list, std::string_view wanted) {
  return std::ranges::any_of(list, [&](std::string_view entry) {
    return equal_ignoring_case(entry.ends_with('/') ? entry.substr(0, entry.size() - 1) : entry, wanted);
  });
}

/// Without its port or its brackets.
std::string name_in(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  if (colon != std::string_view::npos && std::ranges::all_of(host.substr(colon + 1), is_digit)) {
    host = host.substr(0, colon);
  }
  return std::string(host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host);
}

}  // namespace

void check_host(const HttpRequest& request, const WebConfig& config) {
  const std::string name = name_in(request.header(http::field::host));
  NetError is_no_address;
  asio::ip::make_address(name, is_no_address);
  if (!is_no_address || lists({"localhost", config.address.host}, name) || lists(config.allowed_hosts, name)) return;
  throw HttpRefusal(http::status::forbidden, "unauthorized",
                    fmt::format("the host {} is not in web.allowed_hosts", in_quotes(name)));
}

void check_origin(const HttpRequest& request, const WebConfig& config) {
  if (request.message.count(http::field::origin) == 0) return;
  const std::string origin = request.header(http::field::origin);
  const std::string host = request.header(http::field::host);
  if (lists({"http://" + host, "https://" + host}, origin) || lists(config.allowed_origins, origin)) return;
  throw HttpRefusal(http::status::forbidden, "unauthorized",
                    fmt::format("the origin {} is not in web.allowed_origins", in_quotes(origin)));
}

void check_token(const HttpRequest& request, const std::optional<std::string>& token) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string given = request.header(http::field::authorization);
  if (!token || (equal_ignoring_case(given.substr(0, kScheme.size()), kScheme) &&
                 secrets_match(trim(std::string_view(given).substr(kScheme.size())), *token))) {
    return;
  }
  throw HttpRefusal(http::status::unauthorized, "unauthorized",
                    "give the control token, as Authorization: Bearer TOKEN");
}

}  // namespace mocapd
