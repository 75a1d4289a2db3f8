#include "stream/requests.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/limits.hpp"
#include "support/secret.hpp"
#include "wire/description_encoder.hpp"

namespace mocapd {
namespace {

std::vector<std::uint8_t> encode_welcome(const StreamContext& context, const ViewOptions& options) {
  flatbuffers::FlatBufferBuilder builder(256);
  const auto version = builder.CreateString(MOCAPD_VERSION);
  const auto welcome = wire::CreateWelcome(builder, version, context.rate.hertz(), encode_options(builder, options),
                                           static_cast<std::uint32_t>(kUdpLapse.count()), context.epoch.count(), true);
  return copy_of(finish_message(builder, welcome, context.run_id));
}

std::set<std::string> names_in(const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* list) {
  std::set<std::string> names;
  for (flatbuffers::uoffset_t n = 0; list != nullptr && n < list->size(); ++n) {
    names.emplace(flatbuffers::GetStringView(list->Get(n)).substr(0, limits::kNameBytes + 1));
  }
  return names;
}

Subscription subscription_in(const wire::Subscribe& request, const std::vector<std::string>& tokens) {
  const std::string_view token = flatbuffers::GetStringView(request.token());
  if (!tokens.empty() && std::ranges::none_of(tokens, [&](const auto& one) { return secrets_match(token, one); })) {
    throw Refusal(wire::ErrorCode::Unauthorized, token.empty() ? "the stream needs a token" : "the token is wrong");
  }
  Subscription subscription{.characters = names_in(request.characters()), .allows_absent = request.allow_absent()};
  if (const wire::Options* options = request.options()) {
    subscription.options = {static_cast<Format>(options->format()),
                            static_cast<Axes>(options->axes()),
                            options->metres_per_unit(),
                            options->rate_divisor(),
                            names_in(options->joints()),
                            options->packed_rotations()};
  }
  return subscription;
}

std::optional<Vicinity> vicinity_in(const wire::Vicinity* sent) {
  if (sent == nullptr) return std::nullopt;
  // The verifier of FlatBuffers 2.0 does not check that a struct is aligned.
  std::array<double, 4> numbers{};
  std::memcpy(numbers.data(), static_cast<const void*>(sent), sizeof numbers);
  return Vicinity{{numbers[0], numbers[1], numbers[2]}, numbers[3]};
}

/// See `answer`. It throws Refusal.
void subscribe(const wire::Subscribe& request, const StreamServices& services, std::optional<SubscriberId> subscriber,
               const ReplyTo& reply) {
  const Subscription subscription = subscription_in(request, services.tokens);
  const std::optional<Vicinity> vicinity = vicinity_in(request.vicinity());
  // They are held until the Welcome is on its way, ahead of any frame.
  const auto subscriptions = services.broadcaster.subscriptions();
  subscriptions->check(subscriber, subscription);
  subscriptions->check_vicinity(subscriber, vicinity);
  if (!subscriber) return;
  subscriptions->subscribe(*subscriber, subscription, vicinity);
  reply(encode_welcome(services.broadcaster.context(), subscription.options));
}

/// It throws Refusal.
void set_vicinity(const wire::SetVicinity& request, Broadcaster& broadcaster, SubscriberId subscriber) {
  const std::optional<Vicinity> vicinity = vicinity_in(request.vicinity());
  const auto subscriptions = broadcaster.subscriptions();
  if (!subscriptions->members().at(subscriber).subscription) return;
  subscriptions->check_vicinity(subscriber, vicinity);
  subscriptions->set_vicinity(subscriber, vicinity);
}

}  // namespace

std::optional<std::uint64_t> cookie_of(const wire::Message& message) {
  if (const auto* request = message.body_as_Subscribe()) return request->cookie();
  if (const auto* request = message.body_as_Unsubscribe()) return request->cookie();
  if (const auto* request = message.body_as_Describe()) return request->cookie();
  if (const auto* request = message.body_as_Ping()) return request->cookie();
  if (const auto* request = message.body_as_SetVicinity()) return request->cookie();
  return std::nullopt;
}

std::vector<std::uint8_t> encode_limit_reached(const Broadcaster& broadcaster, std::size_t limit) {
  return encode_error(wire::ErrorCode::LimitReached, fmt::format("the server has its limit of {} subscribers", limit),
                      broadcaster.context().run_id);
}

bool answer(const wire::Message& message, const StreamServices& services, std::optional<SubscriberId> subscriber,
            const ReplyTo& reply) {
  Broadcaster& broadcaster = services.broadcaster;
  const RunId run_id = broadcaster.context().run_id;
  try {
    if (const auto* request = message.body_as_Subscribe()) {
      subscribe(*request, services, subscriber, reply);
      return true;
    }
    if (const auto* request = message.body_as_SetVicinity(); request != nullptr && subscriber) {
      set_vicinity(*request, broadcaster, *subscriber);
    }
  } catch (const Refusal& refusal) {
    reply(encode_error(refusal.code, refusal.what(), run_id));
  }
  if (const auto* ping = message.body_as_Ping()) {
    reply(encode_pong(ping->client_time_ns(), broadcaster.clock().now().count(), run_id));
  } else if (subscriber && message.body_as_Unsubscribe() != nullptr) {
    broadcaster.subscriptions()->subscribe(*subscriber, std::nullopt);
  } else if (subscriber && message.body_as_Describe() != nullptr) {
    broadcaster.describe_again(*subscriber, message.body_as_Describe()->view());
  }
  return false;
}

}  // namespace mocapd
