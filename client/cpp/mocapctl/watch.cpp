#include <fmt/format.h>

#include "commands.hpp"
#include "frame_printer.hpp"
#include "io.hpp"
#include "platform.hpp"
#include "text.hpp"
#include "token.hpp"

namespace mocapd::ctl {
namespace {

using client::Fault;
using client::Transport;

constexpr std::size_t queue_capacity = 8192;       // Frames: 8 s of one character at the highest rate.
constexpr std::chrono::seconds start_up_grace{2};  // For a server that was started at the same moment.
constexpr std::chrono::seconds news_interval{1};
constexpr std::size_t write_size = 32 << 10;  // Bytes. Frames that wait are written together, up to about this much.

void await_first_subscription(const client::Subscriber& subscriber, Transport transport) {
  const auto grace_ends = Clock::now() + start_up_grace;
  std::string told;
  while (!stop_requested() && !subscriber.wait_until_subscribed(stop_check_interval)) {
    const auto status = subscriber.status();
    if (status.fault == Fault::None) continue;
    // The sender of an output may start at any time.
    const bool awaits_sender = transport == Transport::Listen
                                   ? status.fault != Fault::Unreachable
                                   : transport == Transport::Nats && status.fault == Fault::Silent;
    if (awaits_sender) {
      if (status.error != told) warn(status.error + "; still listening");
      told = status.error;
    } else if (transport == Transport::Listen) {
      throw std::runtime_error(status.error);
    } else if (status.fault != Fault::Unreachable || Clock::now() >= grace_ends) {
      throw std::runtime_error("cannot subscribe to " + status.error);
    }
  }
}

/// Says on standard error what has changed between two statuses.
void tell_news(const client::SubscriberStatus& before, const client::SubscriberStatus& now) {
  if (now.notice != before.notice) warn("the server says: " + now.notice);
  if (now.fault != Fault::None && now.error != before.error) warn(now.error + "; trying again");
  if (now.restarts > before.restarts) {
    warn("subscribed again, to a restarted server");
  } else if (now.subscriptions > before.subscriptions) {
    warn("subscribed again");
  }
  if (now.dropped_frames > before.dropped_frames) {
    const std::string frames = counted(std::to_string(now.dropped_frames - before.dropped_frames), "frame");
    warn(fmt::format("dropped {}: the output is read too slowly", frames));
  }
}

}  // namespace

void watch(const Invocation& invocation) {
  catch_stop_signals(Patience::OneSecond);
  client::SubscriberOptions options = invocation.stream;
  options.characters = invocation.characters;
  options.token = find_token(invocation.token_file, "MOCAPD_STREAM_TOKEN");
  options.nats.token = find_token(invocation.nats_token_file, "MOCAPD_NATS_TOKEN");
  options.nats.password = find_token(invocation.nats_password_file, "MOCAPD_NATS_PASSWORD");
  options.queue_capacity = queue_capacity;
  options.queue_grows = true;
  options.history = std::chrono::milliseconds(1);  // It asks for no past pose.
  options.timeout = invocation.timeout.value_or(options.timeout);
  client::Subscriber subscriber(std::move(options));
  await_first_subscription(subscriber, invocation.stream.transport);

  FramePrinter printer(invocation.json);
  auto told = subscriber.status();
  told.notice.clear();  // One may have come with the subscription.
  auto told_at = Clock::now();
  std::uint64_t printed = 0;
  while (!stop_requested() && printed != invocation.count) {
    std::string text;
    for (auto frame = subscriber.wait_for_frame(stop_check_interval); frame; frame = subscriber.poll()) {
      text += printer.text_for(*frame);
      if (++printed == invocation.count || text.size() >= write_size) break;
    }
    if (!text.empty() && !print(text)) return;
    if (Clock::now() - told_at >= news_interval) {
      const auto status = subscriber.status();
      tell_news(told, status);
      told = status;
      told_at = Clock::now();
    }
  }
  tell_news(told, subscriber.status());
}

}  // namespace mocapd::ctl
