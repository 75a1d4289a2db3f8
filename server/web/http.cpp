#include "web/http.hpp"

#include <charconv>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <http_parser.h>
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
        throw HttpRefusal(400, "invalid_request", "the address has a % that two hexadecimal digits do not follow");
      }
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return to_utf8(decoded);
}

void read_target(std::string_view target, HttpRequest& request) {
  const auto take_until = [](std::string_view& text, char end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
  };
  request.path = percent_decoded(take_until(target, '?'));
  while (!target.empty()) {
    std::string_view pair = take_until(target, '&');
    const std::string key = percent_decoded(take_until(pair, '='));
    request.query[key] = percent_decoded(pair);
  }
}

}  // namespace

std::string HttpRequest::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpResponse HttpResponse::refusal(int status, std::string_view kind, const std::string& message) {
  return {status, "application/json", to_text({{"error", {{"kind", kind}, {"message", message}}}}) + '\n'};
}

std::string HttpResponse::head() const {
  std::string text = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: close\r\nCache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\n",
      status, http_status_str(static_cast<http_status>(status)), type, body.size());
  for (const auto& [name, value] : headers) text += fmt::format("{}: {}\r\n", name, value);
  return text + "\r\n";
}

struct HttpReader::State {
  http_parser parser{};
  std::size_t bytes = 0;
  std::string target;
  std::vector<std::pair<std::string, std::string>> headers;
  bool is_in_name = false;
  bool is_whole = false;
  bool asks_for_upgrade = false;

  static State& of(http_parser* parser) { return *static_cast<State*>(parser->data); }
};

HttpReader::HttpReader() : state_(std::make_unique<State>()) {
  http_parser_init(&state_->parser, HTTP_REQUEST);
  state_->parser.data = state_.get();
}

HttpReader::~HttpReader() = default;

std::optional<HttpRequest> HttpReader::feed(std::string_view& bytes) {
  http_parser_settings settings{};
  settings.on_url = [](http_parser* parser, const char* at, std::size_t size) {
    State::of(parser).target.append(at, size);
    return 0;
  };
  settings.on_header_field = [](http_parser* parser, const char* at, std::size_t size) {
    State& state = State::of(parser);
    if (!std::exchange(state.is_in_name, true)) state.headers.emplace_back();
    state.headers.back().first.append(at, size);
    return 0;
  };
  settings.on_header_value = [](http_parser* parser, const char* at, std::size_t size) {
    State::of(parser).is_in_name = false;
    State::of(parser).headers.back().second.append(at, size);
    return 0;
  };
  settings.on_headers_complete = [](http_parser* parser) {
    constexpr int kReadNoFurther = 2;
    State& state = State::of(parser);
    state.is_whole = true;
    state.asks_for_upgrade = parser->upgrade != 0;
    return kReadNoFurther;
  };

  State& state = *state_;
  const std::size_t used = http_parser_execute(&state.parser, &settings, bytes.data(), bytes.size());
  bytes.remove_prefix(used);
  state.bytes += used;
  if (state.bytes > kLongestHead) {
    throw HttpRefusal(431, "limit", fmt::format("the request's head is over the limit of {} bytes", kLongestHead));
  }
  if (state.parser.http_errno != HPE_OK) {
    throw HttpRefusal(400, "invalid_request", "this is mocapd's web port, which takes HTTP/1.1 and WebSocket");
  }
  if (!state.is_whole) return std::nullopt;

  HttpRequest request{.method = http_method_str(static_cast<http_method>(state.parser.method)),
                      .asks_for_upgrade = state.asks_for_upgrade};
  read_target(state.target, request);
  for (const auto& [name, value] : state.headers) {
    const auto [entry, is_new] = request.headers.try_emplace(to_lower(name), trim(value));
    if (!is_new) entry->second += fmt::format(", {}", trim(value));
  }
  return request;
}

}  // namespace mocapd
