#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace mocapd {

struct HttpRequest {
  std::string method;
  std::string path;
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  ///< By names in lower case. Repeated ones are joined by commas.
  bool asks_for_upgrade = false;

  /// Empty if it is absent.
  std::string header(const std::string& name) const;
};

struct HttpResponse {
  int status = 200;
  std::string type = "text/plain; charset=utf-8";
  std::string body;
  std::map<std::string, std::string> headers;

  /// With the JSON body that docs/web-port.md gives.
  static HttpResponse refusal(int status, std::string_view kind, const std::string& message);

  /// The status line and the headers, for a connection that closes after it.
  std::string head() const;
};

/// Reads the head of one request.
class HttpReader {
 public:
  static constexpr std::size_t kLongestHead = std::size_t{16} << 10U;

  HttpReader();
  ~HttpReader();

  HttpReader(const HttpReader&) = delete;
  HttpReader& operator=(const HttpReader&) = delete;

  /// The request, once it is whole. `bytes` is then left with what follows it. Throws HttpRefusal.
  std::optional<HttpRequest> feed(std::string_view& bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Thrown to end a request early.
class HttpRefusal : public std::runtime_error {
 public:
  HttpRefusal(int http_status, std::string_view error_kind, const std::string& message)
      : std::runtime_error(message), status(http_status), kind(error_kind) {}

  int status;
  std::string_view kind;
};

}  // namespace mocapd
