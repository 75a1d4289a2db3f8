#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>

#include "net/asio.hpp"
#include "show/show.hpp"
#include "web/http.hpp"

namespace mocapd {

/// A connection on which the head of an upload has been read. The network thread owns it.
class UploadConnection {
 public:
  virtual ~UploadConnection() = default;

  virtual asio::ip::tcp::socket& socket() = 0;
  /// What has been read beyond the head.
  virtual boost::beast::flat_buffer& buffer() = 0;
  virtual void close_after(std::chrono::seconds delay) = 0;
  virtual void respond(HttpResponse response) = 0;
};

/// Reads the body of `PUT /api/clip` into the library's uploads, and responds. The workers do all that takes the disk.
/// Throws InputError for a bad query.
void read_upload(std::shared_ptr<UploadConnection> connection, const HttpRequest& request,
                 http::request_parser<http::empty_body>&& head, Show& show);

}  // namespace mocapd
