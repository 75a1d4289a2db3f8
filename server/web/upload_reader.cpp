#include "web/upload_reader.hpp"

#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/read.hpp>

#include "control/reports.hpp"
#include "json/field.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{256} << 10U;
constexpr std::chrono::seconds kTimeForAPiece(30);
constexpr std::chrono::seconds kTimeToCheck(3600);  ///< Reading a file has limits of its own.

/// Takes turns between the network, which reads a piece, and a worker, which stores it.
class UploadReader : public std::enable_shared_from_this<UploadReader> {
 public:
  UploadReader(std::shared_ptr<UploadConnection> connection, http::request_parser<http::empty_body>&& head, Show& show)
      : connection_(std::move(connection)),
        network_(connection_->socket().get_executor()),
        parser_(std::move(head)),
        show_(show),
        piece_(kPieceBytes, '\0') {}

  void start(const std::string& name, bool may_replace) {
    const auto length = parser_.content_length();
    on_worker([this, name, may_replace, size = length ? std::optional(*length) : std::nullopt] {
      upload_.emplace(show_.uploads, name, may_replace, size);
      return std::nullopt;
    });
  }

 private:
  /// `step` gives the response, or nothing if there is more to read.
  void on_worker(std::function<std::optional<HttpResponse>()> step) {
    connection_->close_after(kTimeToCheck);
    show_.workers.run([self = shared_from_this(), network = network_, step = std::move(step)]() mutable {
      std::optional<HttpResponse> response = or_refusal([&] { return with_upload_statuses(step); });
      if (response) self->upload_.reset();
      asio::post(network, [self = std::move(self), response = std::move(response)]() mutable {
        response ? self->connection_->respond(std::move(*response)) : self->invite();
      });
    });
  }

  static std::optional<HttpResponse> with_upload_statuses(const std::function<std::optional<HttpResponse>()>& step) {
    try {
      return step();
    } catch (const UploadsBusy& error) {
      throw HttpRefusal(http::status::service_unavailable, kind_of(error.fault()), error.what());
    } catch (const InputError& error) {
      if (error.fault() != Fault::Conflict && error.fault() != Fault::Limit) throw;
      throw HttpRefusal(error.fault() == Fault::Conflict ? http::status::conflict : http::status::payload_too_large,
                        kind_of(error.fault()), error.what());
    }
  }

  /// A client may hold its body back until it hears that the head was accepted.
  void invite() {
    static constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
    connection_->close_after(kTimeForAPiece);
    const std::string expectation(parser_.get()[http::field::expect]);
    if (std::exchange(has_invited_, true) || !equal_ignoring_case(expectation, "100-continue")) return read_piece();
    asio::async_write(connection_->socket(), asio::buffer(kContinue.data(), kContinue.size()),
                      [self = shared_from_this()](const NetError&, std::size_t) { self->read_piece(); });
  }

  void read_piece() {
    parser_.get().body().data = piece_.data();
    parser_.get().body().size = piece_.size();
    http::async_read(connection_->socket(), connection_->buffer(), parser_,
                     [self = shared_from_this()](const NetError& failure, std::size_t) {
                       self->on_worker([reader = self.get(), failure] { return reader->store_piece(failure); });
                     });
  }

  std::optional<HttpResponse> store_piece(const NetError& failure) {
    if (failure && failure != http::error::need_buffer) {
      throw HttpRefusal(http::status::bad_request, "invalid_request",
                        "the file did not arrive whole: " + failure.message());
    }
    upload_->append(std::string_view(piece_).substr(0, piece_.size() - parser_.get().body().size));
    if (!parser_.is_done()) return std::nullopt;
    const UploadResult result = upload_->finish(show_.stopping());
    return make_response("application/json", to_text(report(result)) + '\n',
                         result.replaced ? http::status::ok : http::status::created);
  }

  std::shared_ptr<UploadConnection> connection_;
  asio::ip::tcp::socket::executor_type network_;
  http::request_parser<http::buffer_body> parser_;
  Show& show_;
  std::string piece_;
  bool has_invited_ = false;
  std::optional<ClipUpload> upload_;
};

}  // namespace

void read_upload(std::shared_ptr<UploadConnection> connection, const HttpRequest& request,
                 http::request_parser<http::empty_body>&& head, Show& show) {
  constexpr std::array<std::string_view, 2> kAnswers = {"false", "true"};
  const Json document = request.query;
  const Field query = Field(document).allow({"name", "replace"});
  const std::string name = query["name"].text();
  const bool may_replace = query["replace"] && query["replace"].choice(kAnswers) == 1;
  std::make_shared<UploadReader>(std::move(connection), std::move(head), show)->start(name, may_replace);
}

}  // namespace mocapd
