#include "broker_session.hpp"

namespace mocapd::client {

BrokerSession::BrokerSession(const SubscriberOptions& options, Inbox& inbox, Time now)
    : format_(options.format),
      timeout_(options.timeout),
      inbox_(inbox),
      merger_(inbox, now),
      asked_since_(now),
      last_sweep_(now) {}

void BrokerSession::receive(ByteView bytes, Time now) try {
  auto message = decode(bytes);
  if (!message) return inbox_.note_invalid_datagram();
  if (auto* description = std::get_if<Description>(&message->body)) {
    if (description->format != format_) return inbox_.note_invalid_datagram();
    merger_.describe(std::move(*description), now);
  } else if (auto* loose = std::get_if<LooseFrame>(&message->body)) {
    const std::uint32_t view = loose->view;
    if (!merger_.take(message->run_id, std::move(*loose), now)) ask_for_description(message->run_id, view, now);
  }
} catch (const Failure&) {
  inbox_.note_invalid_datagram();
}

std::vector<Bytes> BrokerSession::take_requests(Time now) {
  if (now >= next_deadline()) {
    throw Failure(Fault::Silent, "no frame has arrived for " + std::to_string(timeout_.count()) + " ms");
  }
  if (now >= last_sweep_ + Session::heartbeat_interval) {
    merger_.forget_absent(timeout_, now);
    last_sweep_ = now;
  }
  return std::exchange(requests_, {});
}

void BrokerSession::ask_for_description(std::uint64_t run_id, std::uint32_t view, Time now) {
  if (now - asked_since_ >= Session::retry_interval) {
    asked_views_.clear();
    asked_since_ = now;
  }
  if (asked_views_.size() < Session::max_describes && asked_views_.emplace(run_id, view).second) {
    requests_.push_back(encode_describe(view, 0));
  }
}

}  // namespace mocapd::client
