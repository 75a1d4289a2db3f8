#include "stream/requests.hpp"

#include <fmt/core.h>

#include "support/error.hpp"

namespace mocapd {
namespace {

std::vector<std::uint8_t> encode_welcome(const Broadcaster& broadcaster, wire::Format format) {
  flatbuffers::FlatBufferBuilder builder(256);
  const auto version = builder.CreateString(MOCAPD_VERSION);
  const auto options = wire::CreateOptions(builder, format);
  const auto welcome =
      wire::CreateWelcome(builder, version, broadcaster.context().rate.hertz(), options,
                          static_cast<std::uint32_t>(kUdpLapse.count()), broadcaster.clock().epoch().count());
  return copy_of(finish_message(builder, welcome, broadcaster.context().run_id));
}

Answer subscribe(const wire::Subscribe& request, Broadcaster& broadcaster, std::optional<SubscriberId> subscriber) {
  const RunId run_id = broadcaster.context().run_id;
  Subscription subscription;
  if (request.options()) subscription.format = request.options()->format();
  if (subscription.format > wire::Format::MAX) {
    return {encode_error(wire::ErrorCode::Unsupported, "this server does not know that format", run_id)};
  }
  try {
    for (flatbuffers::uoffset_t n = 0; request.characters() && n < request.characters()->size(); ++n) {
      const auto [name, is_new] = subscription.characters.insert(request.characters()->Get(n)->str());
      if (is_new) find_character(broadcaster.cast(), *name);
    }
  } catch (const InputError& error) {
    return {encode_error(wire::ErrorCode::UnknownCharacter, error.what(), run_id)};
  }
  if (subscriber) broadcaster.audience().subscribe(*subscriber, subscription);
  return {encode_welcome(broadcaster, subscription.format), true};
}

}  // namespace

std::optional<std::uint64_t> cookie_of(const wire::Message& message) {
  if (const auto* request = message.body_as_Subscribe()) return request->cookie();
  if (const auto* request = message.body_as_Unsubscribe()) return request->cookie();
  if (const auto* request = message.body_as_Describe()) return request->cookie();
  if (const auto* request = message.body_as_Ping()) return request->cookie();
  return std::nullopt;
}

std::vector<std::uint8_t> encode_full_house(const Broadcaster& broadcaster) {
  return encode_error(wire::ErrorCode::LimitReached,
                      fmt::format("the server has its limit of {} subscribers", Audience::kMostSubscribers),
                      broadcaster.context().run_id);
}

Answer answer(const wire::Message& message, Broadcaster& broadcaster, std::optional<SubscriberId> subscriber) {
  if (const auto* request = message.body_as_Subscribe()) return subscribe(*request, broadcaster, subscriber);
  if (const auto* ping = message.body_as_Ping()) {
    return {encode_pong(ping->client_time_ns(), broadcaster.clock().now().count(), broadcaster.context().run_id)};
  }
  if (subscriber && message.body_as_Unsubscribe()) broadcaster.audience().subscribe(*subscriber, std::nullopt);
  if (subscriber && message.body_as_Describe()) {
    broadcaster.audience().describe_again(*subscriber, message.body_as_Describe()->view());
  }
  return {};
}

}  // namespace mocapd
