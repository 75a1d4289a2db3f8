#include "web/http.hpp"

#include <charconv>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "json/document.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at] == '+' ? ' ' : static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const std::string_view digits = text.substr(at + 1, 2);
      if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2) {
        throw HttpRefusal(http::status::bad_request, "invalid_request",
                          "the address has a % that two hexadecimal digits do not follow");
      }
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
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
  path = percent_decoded(take_until(target, '?'));
  while (!target.empty()) {
    std::string_view pair = take_until(target, '&');
    const std::string key = percent_decoded(take_until(pair, '='));
    query[key] = percent_decoded(pair);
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

}  // namespace mocapd
