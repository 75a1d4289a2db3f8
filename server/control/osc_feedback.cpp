#include "control/osc_feedback.hpp"

#include <lo/lo.h>

#include "control/reports.hpp"
#include "net/listener.hpp"
#include "support/text.hpp"

namespace mocapd {

OscFeedback::OscFeedback(const Address& address) {
  const asio::ip::tcp::endpoint found = resolve(io_, address, "osc.reply");
  receiver_ = {found.address(), found.port()};
  socket_.open(receiver_.protocol());
  socket_.non_blocking(true);
}

void OscFeedback::reply(const std::string& address, const std::string& error) {
  if (error.empty()) return send("/mocapd/reply", {address});
  send("/mocapd/error", {address, error});
}

void OscFeedback::on_event(const Event& event) {
  if (const auto* cue = std::get_if<event::CueFired>(&event.what)) {
    if (cue->error.empty()) return send("/mocapd/event/cue", {cue->cue}, cue->time);
    send("/mocapd/event/cue_failed", {cue->cue, cue->error}, cue->time);
  }
  if (const auto* show = std::get_if<event::ShowChanged>(&event.what)) {
    send("/mocapd/event/show", {name_of_state(show->is_running)}, show->time);
  }
}

void OscFeedback::send(const char* address, std::initializer_list<std::string_view> texts,
                       std::optional<Seconds> time) {
  constexpr std::size_t kLongestText = 500;  // So that a message fits one packet.
  const std::unique_ptr<void, decltype(&lo_message_free)> message(lo_message_new(), lo_message_free);
  for (const std::string_view text : texts) {
    lo_message_add_string(message.get(), std::string(cut_to(printable(text), kLongestText)).c_str());
  }
  if (time) lo_message_add_float(message.get(), static_cast<float>(time->count()));
  std::vector<char> bytes(lo_message_length(message.get(), address));
  lo_message_serialise(message.get(), address, bytes.data(), nullptr);

  const std::scoped_lock lock(mutex_);
  NetError ignored;
  socket_.send_to(asio::buffer(bytes), receiver_, 0, ignored);
}

}  // namespace mocapd
