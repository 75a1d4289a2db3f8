#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "json/document.hpp"
#include "show/show.hpp"

namespace mocapd {

/// A refusal that is not about the value of one parameter.
class MethodError : public std::runtime_error {
 public:
  static MethodError unauthorized(const std::string& message) { return {-32002, "unauthorized", message}; }

  MethodError(int error_code, std::string_view error_kind, const std::string& message)
      : std::runtime_error(message), code(error_code), kind(error_kind) {}

  int code;
  std::string_view kind;
};

/// What every control connection shares. Any thread may use it.
class ControlServices {
 public:
  ControlServices(Show& its_show, std::optional<std::string> its_token) : show(its_show), token(std::move(its_token)) {}

  Show& show;
  const std::optional<std::string> token;  ///< The one that a connection has to give, if any.

  void count_error(std::string_view kind);
  std::map<std::string, std::uint64_t, std::less<>> errors() const;

  /// The notification for an event. It is written once, however many connections listen.
  std::string line_for(const Event& event);

 private:
  mutable std::mutex mutex_;
  std::pair<std::uint64_t, std::string> last_event_;  ///< Its number and its line.
  std::map<std::string, std::uint64_t, std::less<>> errors_;
};

/// What the calls of one connection work on. They run one at a time, though on any thread.
class Session {
 public:
  /// `notify` sends a line to the client. It is called on any thread, and must not wait.
  explicit Session(ControlServices& services, std::function<void(std::string line)> notify = {})
      : services_(services),
        notify_(std::move(notify)),
        on_stopping_(services.show.stopping(), [this] { abandon(); }) {}

  ControlServices& services() const { return services_; }
  Show& show() const { return services_.show; }

  bool is_admitted() const { return !services_.token || has_given_token_; }

  /// Throws MethodError if it is wrong.
  void give_token(std::string_view token);

  /// Gives up the call that is running, since nobody is left to read its reply. Any thread may call it.
  void abandon() { abandoned_.request_stop(); }
  /// For the call that is about to run. A notification asks for no reply, so it runs even if its sender has gone.
  void expect_reply(bool is_expected) { is_reply_expected_ = is_expected; }
  std::stop_token stop_token() const { return is_reply_expected_ ? abandoned_.get_token() : show().stopping(); }

  /// Returns the snapshot. The events are held back until `release_events`, so that they cannot overtake it.
  OrderedJson subscribe();
  void release_events();
  void unsubscribe() { relay_.reset(); }

  /// The file whose pieces `clip.add` is being given, if there is one.
  std::unique_ptr<ClipUpload> upload;

 private:
  class Relay;

  ControlServices& services_;
  std::function<void(std::string line)> notify_;
  bool has_given_token_ = false;
  std::shared_ptr<Relay> relay_;
  bool is_reply_expected_ = true;
  std::stop_source abandoned_;
  std::stop_callback<std::function<void()>> on_stopping_;
};

}  // namespace mocapd
