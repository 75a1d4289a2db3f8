#include "session.hpp"

#include <algorithm>
#include <utility>

namespace mocapd::client {

Session::Session(SubscriberOptions options, Inbox& inbox, Time now)
    : options_(std::move(options)),
      inbox_(inbox),
      requests_{encode_subscribe(options_, 0)},
      last_heard_(now),
      last_keep_alive_(now),
      asked_since_(now) {}

void Session::receive(ByteView bytes, Time now) {
  if (is_udp()) {
    receive_message(bytes, now);
    return;
  }
  splitter_.append(bytes);
  while (const auto message = splitter_.next()) receive_message(*message, now);
}

std::vector<Bytes> Session::take_requests(Time now) {
  if (now >= last_heard_ + options_.timeout) {
    throw Failure(Fault::Silent, "no answer for " + std::to_string(options_.timeout.count()) + " ms");
  }
  if (now >= last_keep_alive_ + keep_alive_interval()) {
    // A stage with no characters sends no frames, so even TCP needs a question to tell quiet from gone.
    requests_.push_back(is_udp() ? encode_subscribe(options_, cookie_) : encode_ping(now));
    last_keep_alive_ = now;
  }
  return std::exchange(requests_, {});
}

Time Session::next_deadline() const {
  return std::min<Time>(last_heard_ + options_.timeout, last_keep_alive_ + keep_alive_interval());
}

Bytes Session::farewell() const {
  if (cookie_ == 0) return {};  // Over TCP, closing says it.
  return encode_unsubscribe(cookie_);
}

Clock::duration Session::keep_alive_interval() const {
  using std::chrono::milliseconds;
  // A quarter of each time limit, so that two can be lost in a row.
  milliseconds interval = std::min(heartbeat_interval, options_.timeout / 4);
  if (is_udp() && !welcome_) interval = std::min(interval, retry_interval);
  if (is_udp() && welcome_ && welcome_->lapse.count() > 0) interval = std::min(interval, welcome_->lapse / 4);
  return std::max(interval, milliseconds(10));
}

void Session::receive_message(ByteView bytes, Time now) {
  auto message = read(bytes);
  if (auto* fragment = message ? std::get_if<Fragment>(&message->body) : nullptr) {
    const auto whole = reassembler_.add(std::move(*fragment), now);
    message = whole ? read(*whole) : std::nullopt;
  }
  if (message) std::visit([&](auto& body) { handle(std::move(body), now); }, message->body);
}

std::optional<ServerMessage> Session::read(ByteView bytes) {
  auto message = decode(bytes);
  if (!message) {
    if (!is_udp()) throw Failure(Fault::Malformed, "malformed message: it fails verification");
    inbox_.note_invalid_datagram();
  } else if (message->run_id != 0) {
    // The next session has a new socket, where no stray datagram of the old run can arrive.
    if (run_id_ != 0 && message->run_id != run_id_) throw Failure(Fault::Restarted, "the server restarted");
    run_id_ = message->run_id;
  }
  return message;
}

void Session::handle(SignOfLife, Time now) {
  if (welcome_) last_heard_ = now;
}

void Session::handle(Challenge challenge, Time now) {
  // Answering a cookie that was already tried would bounce datagrams to and fro without end.
  if (!is_udp() || challenge.cookie == cookie_) return;
  cookie_ = challenge.cookie;
  requests_.push_back(encode_subscribe(options_, cookie_));
  last_keep_alive_ = now;
}

void Session::handle(const Welcome& welcome, Time now) {
  if (welcome.format != options_.format) {
    throw Failure(Fault::Refused, "the server does not offer the format " + std::string(to_string(options_.format)));
  }
  if (!welcome_) inbox_.note_subscribed(welcome.server);
  welcome_ = welcome;
  last_heard_ = now;
}

void Session::handle(Description description, Time now) {
  last_heard_ = now;
  if (description.format != options_.format) {
    throw Failure(Fault::Malformed, "malformed message: a description is not in the format that was asked for");
  }
  if (characters_.size() == max_characters && !characters_.contains(description.character)) forget_quietest_character();

  Character& character = characters_[description.character];
  const Description* const current = character.description.get();
  if (current && (description.view == current->view || description.revision < current->revision)) return;
  character.description = std::make_shared<const Description>(std::move(description));
  character.last_heard = now;
  inbox_.describe(character.description);
}

void Session::handle(LooseFrame loose, Time now) {
  last_heard_ = now;
  const auto found = characters_.find(loose.character);
  if (found == characters_.end()) return ask_for_description(loose.view, now);

  Character& character = found->second;
  const Description& description = *character.description;
  const bool is_overtaken = character.last_tick && loose.frame.tick <= *character.last_tick;
  if (is_overtaken || loose.revision < description.revision) return inbox_.note_late_frame();
  if (loose.view != description.view) return ask_for_description(loose.view, now);
  if (loose.frame.values.size() != description.value_count()) {
    throw Failure(Fault::Malformed, "malformed message: a frame has " + std::to_string(loose.frame.values.size()) +
                                        " values, and its description needs " +
                                        std::to_string(description.value_count()));
  }
  character.last_tick = loose.frame.tick;
  character.last_heard = now;
  loose.frame.description = character.description;
  inbox_.push(std::move(loose.frame));
}

void Session::handle(const Fragment&, Time) { inbox_.note_invalid_datagram(); }

void Session::handle(const Refusal& refusal, Time) const {
  // Later errors answer lesser requests. If the subscription is gone too, silence follows and a new session asks why.
  if (!welcome_) throw Failure(Fault::Refused, "the subscription was refused: " + refusal.reason);
}

void Session::ask_for_description(std::uint32_t view, Time now) {
  if (now - asked_since_ >= retry_interval) {
    asked_views_.clear();
    asked_since_ = now;
  }
  if (asked_views_.size() < max_describes && asked_views_.insert(view).second) {
    requests_.push_back(encode_describe(view, cookie_));
  }
}

void Session::forget_quietest_character() {
  const auto last_heard = [](const auto& entry) { return entry.second.last_heard; };
  const auto quietest = std::ranges::min_element(characters_, {}, last_heard);
  inbox_.forget(quietest->first);
  characters_.erase(quietest);
}

}  // namespace mocapd::client
