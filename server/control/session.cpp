#include "control/session.hpp"

#include <utility>

#include "control/reports.hpp"
#include "support/secret.hpp"

namespace mocapd {

void ControlServices::count_error(std::string_view kind) {
  const std::scoped_lock lock(mutex_);
  ++errors_[std::string(kind)];
}

std::map<std::string, std::uint64_t, std::less<>> ControlServices::errors() const {
  const std::scoped_lock lock(mutex_);
  return errors_;
}

std::string ControlServices::line_for(const Event& event) {
  const std::scoped_lock lock(mutex_);
  if (last_event_.first != event.number) {
    last_event_ = {event.number, R"({"jsonrpc":"2.0","method":"event","params":)" + to_text(report(event)) + "}"};
  }
  return last_event_.second;
}

class Session::Relay : public EventListener {
 public:
  Relay(ControlServices& services, std::function<void(std::string line)> notify)
      : services_(services), notify_(std::move(notify)) {}

  void on_event(const Event& event) override {
    const std::scoped_lock lock(mutex_);
    held_.push_back(services_.line_for(event));
    if (is_open_) pass_on();
  }

  void open() {
    const std::scoped_lock lock(mutex_);
    is_open_ = true;
    pass_on();
  }

 private:
  void pass_on() {
    for (std::string& line : held_) notify_(std::move(line));
    held_.clear();
  }

  ControlServices& services_;
  std::function<void(std::string line)> notify_;
  std::mutex mutex_;
  std::vector<std::string> held_;
  bool is_open_ = false;
};

void Session::give_token(std::string_view token) {
  has_given_token_ = services_.token && secrets_match(token, *services_.token);
  if (is_admitted()) return;
  unsubscribe();
  throw MethodError::unauthorized(token.empty() ? "this server needs a token" : "the token is wrong");
}

OrderedJson Session::subscribe() {
  relay_ = std::make_shared<Relay>(
      services_, notify_ ? notify_ : [](const std::string&) {});
  return report(show().follower.subscribe(relay_));
}

void Session::release_events() {
  if (relay_) relay_->open();
}

}  // namespace mocapd
