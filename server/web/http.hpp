#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

namespace mocapd {

namespace http = boost::beast::http;

using HttpResponse = http::response<http::string_body>;

/// The head of a request, with its address taken apart.
struct HttpRequest {
  http::request<http::empty_body> message;
  std::string path;
  std::map<std::string, std::string> query;

  /// Fills in the path and the query. Throws HttpRefusal if a percent sign is not a proper escape.
  void read_target();

  /// Empty if it is absent. Repeated ones are joined by commas, so that no check sees only one of them.
  std::string header(http::field name) const;
};

inline constexpr const char* kPlainText = "text/plain; charset=utf-8";

/// For a connection that closes after it.
HttpResponse make_response(const std::string& type, std::string body, http::status status = http::status::ok);

/// Thrown to end a request early.
class HttpRefusal : public std::runtime_error {
 public:
  HttpRefusal(http::status status, std::string_view kind, const std::string& message)
      : std::runtime_error(message), status_(status), kind_(kind) {}

  /// With the JSON body that docs/web-port.md gives.
  HttpResponse response() const;

 private:
  http::status status_;
  std::string_view kind_;
};

/// What `make` returns, or the refusal that it throws.
std::optional<HttpResponse> or_refusal(const std::function<std::optional<HttpResponse>()>& make);

}  // namespace mocapd
