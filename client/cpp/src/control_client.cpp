#include "mocapd/client/control_client.hpp"

#include <algorithm>
#include <deque>

#include <nlohmann/json.hpp>

#include "json.hpp"
#include "socket.hpp"

namespace mocapd::client {
namespace {

constexpr std::size_t max_reply_size = std::size_t{256} << 20;
constexpr std::size_t max_unread_events_size = std::size_t{8} << 20;

std::string kind_of(Fault fault) {
  if (fault == Fault::Unreachable) return "unreachable";
  if (fault == Fault::Silent) return "timeout";
  return fault == Fault::Disconnected ? "disconnected" : "bad_reply";
}

Json parse_params(std::string_view text) {
  try {
    Json params = parse_json(text);
    if (!params.is_object()) throw std::invalid_argument(std::string("found ") + params.type_name());
    return params;
  } catch (const std::invalid_argument& error) {
    throw ControlError(0, "bad_params", std::string("the parameters are not a JSON object: ") + error.what());
  }
}

Json parse_reply(std::string_view line) {
  try {
    return parse_json(line);
  } catch (const std::invalid_argument& error) {
    throw Failure(Fault::Malformed, std::string("the reply is not JSON: ") + error.what());
  }
}

/// Empty unless `object` has a string under `key`.
std::string string_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : std::string();
}

[[noreturn]] void throw_refusal(const Json& error) {
  if (!error.contains("code") || !error["code"].is_number_integer()) {
    throw Failure(Fault::Malformed, "the reply is an error with no code");
  }
  const Json data = error.contains("data") ? error["data"] : Json();
  throw ControlError(error["code"].get<int>(), string_at(data, "kind"), string_at(error, "message"),
                     string_at(data, "path"), data.is_null() ? "" : to_text(data));
}

}  // namespace

ControlError::ControlError(int code, std::string kind, const std::string& message, std::string path, std::string data)
    : std::runtime_error(message),
      code_(code),
      kind_(std::move(kind)),
      path_(std::move(path)),
      data_(std::move(data)) {}

class ControlClient::Connection {
 public:
  explicit Connection(ControlOptions options) : options_(std::move(options)) {
    check_connection_options(options_.address, options_.timeout);
  }

  std::string call(std::string_view method, const Json& params) {
    deadline_ = Clock::now() + options_.timeout;
    try {
      if (!ready_) open();
      return exchange(method, params);
    } catch (const Failure& failure) {
      abandon(failure);
    }
  }

  void set_timeout(std::chrono::milliseconds timeout) {
    check_connection_options(options_.address, timeout);
    options_.timeout = timeout;
  }

  std::string follow_events() {
    following_ = false;
    std::string snapshot = call("events.subscribe", Json::object());
    events_.clear();
    events_size_ = 0;
    following_ = true;
    return snapshot;
  }

  std::optional<std::string> wait_for_event(std::chrono::milliseconds timeout) {
    deadline_ = Clock::now() + std::clamp(timeout, std::chrono::milliseconds(1), max_timeout);
    try {
      while (following_ && events_.empty()) {
        const auto line = read_line();
        if (!line) return std::nullopt;
        keep_if_event(parse_reply(*line));
      }
    } catch (const Failure& failure) {
      abandon(failure);
    }
    if (events_.empty()) {
      throw ControlError(0, "events_lost", to_string(options_.address) + ": events are not being followed any more");
    }
    std::string event = std::move(events_.front());
    events_.pop_front();
    events_size_ -= event.size();
    return event;
  }

 private:
  [[noreturn]] void abandon(const Failure& failure) {
    ready_ = false;
    following_ = false;
    socket_.close();
    throw ControlError(0, kind_of(failure.fault), to_string(options_.address) + ": " + failure.what());
  }

  void keep_if_event(const Json& message) {
    if (!following_ || string_at(message, "method") != "event" || !message.contains("params")) return;
    events_size_ += events_.emplace_back(to_text(message["params"])).size();
    following_ = events_size_ <= max_unread_events_size;
  }

  void open() {
    socket_.close();  // A refused token leaves it open.
    unread_.clear();
    socket_.connect(options_.address, deadline_);
    if (!options_.token.empty()) exchange("server.hello", {{"token", options_.token}});
    ready_ = true;
  }

  std::string exchange(std::string_view method, const Json& params) {
    const Json id = ++last_id_;
    const std::string line = to_text({{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params}}) + '\n';
    socket_.send(Bytes(line.begin(), line.end()), deadline_);

    while (true) {
      const auto answer = read_line();
      if (!answer) throw Failure(Fault::Silent, "no answer in " + std::to_string(options_.timeout.count()) + " ms");
      const Json reply = parse_reply(*answer);
      if (reply.contains("method")) {  // A notification.
        keep_if_event(reply);
        continue;
      }
      const Json reply_id = reply.contains("id") ? reply["id"] : Json();
      // The id is null where the server refused the line or the connection before it could read one.
      if (reply.contains("error") && (reply_id == id || reply_id.is_null())) throw_refusal(reply["error"]);
      if (reply.contains("result") && reply_id == id) return to_text(reply["result"]);
      throw Failure(Fault::Malformed, "the reply does not answer the call");
    }
  }

  /// Nothing if the deadline comes first.
  std::optional<std::string> read_line() {
    std::size_t searched = 0;
    while (true) {
      if (!unread_.empty() && unread_.front() != '{') {
        throw Failure(Fault::WrongPort, "this is not a control port; is it the stream port, or the web port?");
      }
      if (const auto end = unread_.find('\n', searched); end != std::string::npos) {
        std::string line = unread_.substr(0, end);
        unread_.erase(0, end + 1);
        return line;
      }
      searched = unread_.size();
      if (searched > max_reply_size) throw Failure(Fault::Malformed, "the reply is over the limit of 256 MiB");
      const ByteView bytes = socket_.receive(deadline_);
      if (bytes.empty()) return std::nullopt;
      unread_.append(bytes.begin(), bytes.end());
    }
  }

  ControlOptions options_;
  Socket socket_{Transport::Tcp};
  bool ready_ = false;
  Time deadline_;
  std::uint64_t last_id_ = 0;
  std::string unread_;
  bool following_ = false;  ///< No event has been missed since the snapshot.
  std::deque<std::string> events_;
  std::size_t events_size_ = 0;  ///< Bytes.
};

ControlClient::ControlClient(ControlOptions options) : connection_(std::make_unique<Connection>(std::move(options))) {}
ControlClient::~ControlClient() = default;
ControlClient::ControlClient(ControlClient&& other) noexcept = default;
ControlClient& ControlClient::operator=(ControlClient&& other) noexcept = default;

std::string ControlClient::call(std::string_view method, std::string_view params) {
  return connection_->call(method, parse_params(params));
}

void ControlClient::set_timeout(std::chrono::milliseconds timeout) { connection_->set_timeout(timeout); }

std::string ControlClient::follow_events() { return connection_->follow_events(); }

std::optional<std::string> ControlClient::wait_for_event(std::chrono::milliseconds timeout) {
  return connection_->wait_for_event(timeout);
}

}  // namespace mocapd::client
