#include "session.hpp"

#include <algorithm>
#include <utility>

namespace mocapd::client {
namespace {

constexpr const char* no_vicinity_offered = "the server does not offer a vicinity";

/// The first option that the server has not taken up, as an older one may not.
std::optional<std::string> unmet_option(const SubscriberOptions& asked, const Terms& given) {
  if (given.format != asked.format) return "the format " + std::string(to_string(asked.format));
  if (given.axes != asked.axes) return "the axes " + std::string(to_string(asked.axes));
  if (given.metres_per_unit != asked.metres_per_unit) return "other units";
  if (given.rate_divisor != asked.rate_divisor) return "a rate divisor";
  if (given.packed_rotations != asked.packed_rotations) return "packed rotations";
  return std::nullopt;
}

/// Whether a view is of a rig that `current` has replaced. The revision alone cannot tell, since it starts again when a
/// character comes back, and the farewell between may have been lost.
bool is_outdated(std::uint32_t view, std::uint32_t revision, const Description& current) {
  return view < current.view && revision != current.revision;
}

}  // namespace

Session::Session(SubscriberOptions options, Inbox& inbox, Time now)
    : options_(std::move(options)),
      inbox_(inbox),
      allows_absent_(options_.characters.size() > 1 && inbox.status().subscriptions > 0),
      last_heard_(now),
      last_renewal_(now),
      last_sweep_(now),
      asked_since_(now) {
  if (!is_listener()) subscribe(now);
}

void Session::receive(ByteView bytes, Time now) {
  if (options_.transport != Transport::Tcp) {
    receive_message(bytes, now);
    return;
  }
  splitter_.append(bytes);
  while (const auto message = splitter_.next()) receive_message(*message, now);
}

std::vector<Bytes> Session::take_requests(Time now) {
  if (now >= last_heard_ + options_.timeout) {
    const std::string what = is_listener() ? "nothing has arrived for " : "no answer for ";
    throw Failure(Fault::Silent, what + std::to_string(options_.timeout.count()) + " ms");
  }
  if (now >= next_move()) move_vicinity(now);
  if (now >= next_renewal()) subscribe(now);
  if (now >= next_ping_) {
    // Besides setting the clock, this tells a stage with no characters, which sends no frames, from one that is gone.
    requests_.push_back(encode_ping(now, cookie_));
    next_ping_ = now + std::clamp(options_.timeout / 4, eager_ping_interval, ping_interval);
  }
  if (now >= last_sweep_ + heartbeat_interval) {
    forget_absent_characters();
    last_sweep_ = now;
  }
  return std::exchange(requests_, {});
}

Time Session::next_deadline() const {
  return std::min<Time>({last_heard_ + options_.timeout, next_renewal(), next_move(), next_ping_});
}

Bytes Session::farewell() const {
  if (cookie_ == 0) return {};  // Over TCP, closing says it.
  return encode_unsubscribe(cookie_);
}

bool Session::wants(const Description& description) const {
  const auto& names = options_.characters;
  return !is_listener() || names.empty() || std::ranges::find(names, description.name) != names.end();
}

Time Session::next_renewal() const {
  using std::chrono::milliseconds;
  if (!is_udp()) return Time::max();
  // A quarter of each time limit, so that two can be lost in a row.
  milliseconds interval = std::min(heartbeat_interval, options_.timeout / 4);
  if (!welcome_) interval = std::min(interval, retry_interval);
  if (welcome_ && welcome_->lapse.count() > 0) interval = std::min(interval, welcome_->lapse / 4);
  return last_renewal_ + std::max(interval, milliseconds(10));
}

Time Session::next_move() const {
  return welcome_ && options_.vicinity != told_vicinity_ ? last_move_ + move_interval : Time::max();
}

void Session::receive_message(ByteView bytes, Time now) {
  auto message = read(bytes, now);
  if (auto* fragment = message ? std::get_if<Fragment>(&message->body) : nullptr) {
    const auto whole = reassembler_.add(std::move(*fragment), now);
    message = whole ? read(*whole, now) : std::nullopt;
  }
  if (message) std::visit([&](auto& body) { handle(std::move(body), now); }, message->body);
}

std::optional<ServerMessage> Session::read(ByteView bytes, Time now) {
  auto message = decode(bytes);
  if (!message) {
    if (options_.transport == Transport::Tcp) {
      throw Failure(Fault::Malformed, "malformed message: it fails verification");
    }
    inbox_.note_invalid_datagram();
  } else if (message->run_id != 0) {
    const bool is_other_run = run_id_ != 0 && message->run_id != run_id_;
    if (is_other_run && is_listener() && now - last_heard_ < loyalty) return std::nullopt;
    // A subscriber's next session has a new socket, where no stray datagram of the old run can arrive.
    if (is_other_run) throw Failure(Fault::Restarted, "the server restarted");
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
  subscribe(now);
}

void Session::handle(const Welcome& welcome, Time now) {
  if (is_listener()) return;
  if (const auto option = unmet_option(options_, welcome.terms)) {
    throw Failure(Fault::Refused, "the server does not offer " + *option);
  }
  if (!welcome_) {
    if (options_.vicinity && !welcome.knows_vicinity) throw Failure(Fault::Refused, no_vicinity_offered);
    inbox_.note_subscribed(welcome.server);
    next_ping_ = now;
  }
  welcome_ = welcome;
  may_have_lapsed_ = false;
  last_heard_ = now;
}

void Session::handle(Description description, Time now) {
  last_heard_ = now;
  if (is_listener() && !welcome_) {  // A description says nearly all that a welcome would.
    welcome_ = {
        {.run_id = run_id_, .tick_rate = description.tick_rate, .epoch_unix_time = description.epoch_unix_time}};
    inbox_.note_subscribed(welcome_->server);
  }
  if (!is_listener() && description.format != options_.format) {
    throw Failure(Fault::Malformed, "malformed message: a description is not in the format that was asked for");
  }
  auto place = characters_.find(description.character);
  if (place == characters_.end()) {
    if (characters_.size() == max_characters) forget(characters_.begin());
    place = characters_.add(description.character);
  }

  Character& character = place->second;
  const Description* const current = character.description.get();
  if (current && description.view == current->view) return;
  if (current && is_outdated(description.view, description.revision, *current)) return;
  // Two outputs may send one character to one address, in views that would otherwise take turns.
  const bool is_rival = current != nullptr && description.revision == current->revision && is_listener();
  if (is_rival && now - character.last_heard < loyalty) return;
  character.is_wanted = wants(description);
  character.description = std::make_shared<const Description>(std::move(description));
  note_heard(place, now);
  if (character.is_wanted) inbox_.describe(character.description);
}

void Session::handle(LooseFrame loose, Time now) {
  last_heard_ = now;
  const auto place = characters_.find(loose.character);
  if (place == characters_.end()) return ask_for_description(loose.view, now);

  const Character& character = place->second;
  const Description& description = *character.description;
  if (is_outdated(loose.view, loose.revision, description)) return inbox_.note_late_frame();
  if (loose.view != description.view) return ask_for_description(loose.view, now);
  fit(loose.frame, description);
  note_heard(place, now);
  if (!character.is_wanted) return;

  loose.frame.description = character.description;
  inbox_.push(std::move(loose.frame), now);
}

void Session::handle(const Fragment&, Time) { inbox_.note_invalid_datagram(); }

void Session::handle(Refusal refusal, Time) {
  if (is_listener()) return;
  if (!welcome_) throw Failure(Fault::Refused, "the subscription was refused: " + refusal.reason);
  // This is no sign of life. If renewals are being refused, silence follows and a new session asks why.
  may_have_lapsed_ = is_udp();
  inbox_.note_notice(std::move(refusal.reason));
}

void Session::handle(const Pong& pong, Time now) {
  if (!welcome_ || is_listener()) return;
  if (!may_have_lapsed_) last_heard_ = now;  // A server answers pings even after a subscription has lapsed.
  const bool answers_a_ping = pong.asked <= now && pong.asked >= now - options_.timeout;
  if (!answers_a_ping) return;
  inbox_.note_pong(pong, now);
  if (pongs_ < eager_pongs) {
    ++pongs_;
    next_ping_ = std::min<Time>(next_ping_, now + eager_ping_interval);
  }
}

void Session::handle(const Farewell& farewell, Time now) {
  last_heard_ = now;
  for (const std::uint32_t id : farewell.characters) {
    if (const auto place = characters_.find(id); place != characters_.end()) forget(place);
  }
}

void Session::subscribe(Time now) {
  requests_.push_back(encode_subscribe(options_, cookie_, allows_absent_));
  last_renewal_ = now;
  if (!welcome_) told_vicinity_ = options_.vicinity;  // Later changes all go through `move_vicinity`.
}

/// Over UDP the request may be lost, and the next renewal then does its work.
void Session::move_vicinity(Time now) {
  if (welcome_->knows_vicinity) {
    requests_.push_back(encode_set_vicinity(options_.vicinity, cookie_));
  } else if (!told_vicinity_) {
    inbox_.note_notice(no_vicinity_offered);
  }
  told_vicinity_ = options_.vicinity;
  last_move_ = now;
}

void Session::ask_for_description(std::uint32_t view, Time now) {
  if (is_listener()) return;  // The sender repeats it.
  if (now - asked_since_ >= retry_interval) {
    asked_views_.clear();
    asked_since_ = now;
  }
  if (asked_views_.size() < max_describes && asked_views_.insert(view).second) {
    requests_.push_back(encode_describe(view, cookie_));
  }
}

void Session::note_heard(Characters::Place place, Time now) {
  place->second.last_heard = now;
  characters_.note_heard(place);
  // A description is fetched a turn before its last joint, which gives the number of values in a frame.
  if (const Character* const later = characters_.upcoming(1)) prefetch(*later->description);
  if (const Character* const next = characters_.upcoming(0)) prefetch(next->description->joints.back());
}

Session::Characters::Place Session::forget(Characters::Place place) {
  inbox_.forget(place->first);
  return characters_.remove(place);
}

/// A farewell can be lost, and the character's frames then just stop.
void Session::forget_absent_characters() {
  auto place = characters_.begin();
  while (place != characters_.end() && last_heard_ - place->second.last_heard > options_.timeout) {
    const auto four_frames = 4 * frame_period(*place->second.description);
    const bool is_absent = last_heard_ - place->second.last_heard > options_.timeout + four_frames;
    place = is_absent ? forget(place) : std::next(place);
  }
}

}  // namespace mocapd::client
