#include "web/http.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "json/document.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string address_decoded(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  if (std::optional<std::string> decoded = percent_decoded(spaced)) return std::move(*decoded);
  throw HttpRefusal(http::status::bad_request, "invalid_request",
                    "the address has a % that two hexadecimal digits do not follow");
}

/// Removes from `text` all up to and including the first `end`, and gives what was before that.
std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace

void HttpRequest::read_target() {
  std::string_view target(message.target().data(), message.target().size());
  path = address_decoded(take_until(target, '?'));
  while (!target.empty()) {
    std::string_view pair = take_until(target, '&');
    const std::string key = address_decoded(take_until(pair, '='));
    query[key] = address_decoded(pair);
  }
}

std::string HttpRequest::header(http::field name) const {
  std::string joined;
  for (auto [one, end] = message.equal_range(name); one != end; ++one) {
    joined += (joined.empty() ? "" : ", ") + std::string(one->value());
  }
  return joined;
}

HttpResponse make_response(const std::string& type, std::string body, http::status status) {
  HttpResponse response(status, 11, std::move(body));
  response.set(http::field::content_type, type);
  response.set(http::field::cache_control, "no-store");
  response.set("X-Content-Type-Options", "nosniff");
  response.keep_alive(false);
  response.prepare_payload();
  return response;
}

HttpResponse HttpRefusal::response() const {
  HttpResponse response =
      make_response("application/json", to_text({{"error", {{"kind", kind_}, {"message", what()}}}}) + '\n', status_);
  if (status_ == http::status::unauthorized) response.set(http::field::www_authenticate, "Bearer");
  if (status_ == http::status::method_not_allowed) response.set(http::field::allow, "GET, HEAD, OPTIONS");
  if (status_ == http::status::upgrade_required) {
    response.set(http::field::upgrade, "websocket");
    response.set(http::field::sec_websocket_version, "13");
  }
  return response;
}

std::optional<HttpResponse> or_refusal(const std::function<std::optional<HttpResponse>()>& make) {
  try {
    return make();
  } catch (const HttpRefusal& refusal) {
    return refusal.response();
  } catch (const InputError& error) {
    const bool is_absent = error.fault() == Fault::UnknownClip || error.fault() == Fault::UnknownCharacter;
    return HttpRefusal(is_absent ? http::status::not_found : http::status::bad_request, kind_of(error.fault()),
                       error.what())
        .response();
  } catch (const Cancelled& error) {
    return HttpRefusal(http::status::service_unavailable, "cancelled", error.what()).response();
  } catch (const std::exception& error) {
    log::error("a web request failed: {}", error.what());
    return HttpRefusal(http::status::internal_server_error, "internal", error.what()).response();
  }
}

}  // namespace mocapd
