#include "web/page.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "mocapd/page_files.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string type_of(const std::string& name) {
  static const std::map<std::string, std::string> types = {{".html", "text/html; charset=utf-8"},
                                                           {".js", "text/javascript; charset=utf-8"},
                                                           {".css", "text/css; charset=utf-8"},
                                                           {".svg", "image/svg+xml"},
                                                           {".txt", "text/plain; charset=utf-8"}};
  const auto found = types.find(std::filesystem::path(name).extension().string());
  return found == types.end() ? "application/octet-stream" : found->second;
}

std::optional<std::string> contents_of(const std::string& name) {
  const char* root = std::getenv("MOCAPD_WEB_ROOT");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  if (root == nullptr) {
    const std::optional<std::string_view> bytes = embedded::page_files(name);
    return bytes ? std::optional<std::string>(*bytes) : std::nullopt;
  }
  if (name.starts_with('.') || name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) return std::nullopt;
  const std::filesystem::path path = std::filesystem::path(root) / name;
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(file), {});
}

}  // namespace

HttpResponse page_file(const HttpRequest& request) {
  const std::string name = request.path.size() <= 1 ? "index.html" : request.path.substr(1);

  std::optional<std::string> body;
  if (request.header(http::field::accept_encoding).find("gzip") != std::string::npos) body = contents_of(name + ".gz");
  const bool is_compressed = body.has_value();
  if (!body) body = contents_of(name);
  if (!body && name == "index.html") {
    throw HttpRefusal(http::status::not_found, "not_configured",
                      "this mocapd was built without its page; install Node.js and npm, and build it again");
  }
  if (!body) throw HttpRefusal(http::status::not_found, "not_found", "there is nothing at " + in_quotes(request.path));

  HttpResponse response = make_response(type_of(name), std::move(*body));
  if (is_compressed) response.set(http::field::content_encoding, "gzip");
  response.set("Content-Security-Policy",
               "default-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob: data: ws: wss:; "
               "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'");
  return response;
}

}  // namespace mocapd
