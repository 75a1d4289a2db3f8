#include <mocapd/stream_generated.h>

#include "messages.hpp"

namespace mocapd::client {
namespace {

/// A server does not challenge a datagram that is shorter than the challenge.
constexpr std::size_t padding_size = 64;

template <typename Body>
Bytes finish(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Body> body) {
  const auto message = wire::CreateMessage(builder, wire::BodyTraits<Body>::enum_value, body.Union());
  wire::FinishSizePrefixedMessageBuffer(builder, message);
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

}  // namespace

Bytes encode_subscribe(const SubscriberOptions& options, std::uint64_t cookie, bool allow_absent) {
  flatbuffers::FlatBufferBuilder builder;
  const auto characters = builder.CreateVectorOfStrings(options.characters);
  const auto joints = builder.CreateVectorOfStrings(options.joints);
  const auto wire_options =
      wire::CreateOptions(builder, static_cast<wire::Format>(options.format), static_cast<wire::Axes>(options.axes),
                          options.metres_per_unit, options.rate_divisor, joints, options.packed_rotations);
  const auto token = options.token.empty() ? 0 : builder.CreateString(options.token);
  const auto padding = builder.CreateVector(Bytes(padding_size));
  return finish(builder,
                wire::CreateSubscribe(builder, characters, wire_options, cookie, padding, token, allow_absent));
}

Bytes encode_unsubscribe(std::uint64_t cookie) {
  flatbuffers::FlatBufferBuilder builder;
  return finish(builder, wire::CreateUnsubscribe(builder, cookie));
}

Bytes encode_describe(std::uint32_t view, std::uint64_t cookie) {
  flatbuffers::FlatBufferBuilder builder;
  return finish(builder, wire::CreateDescribe(builder, view, cookie));
}

Bytes encode_ping(Time now, std::uint64_t cookie) {
  flatbuffers::FlatBufferBuilder builder;
  return finish(builder, wire::CreatePing(builder, Nanoseconds(now.time_since_epoch()).count(), cookie));
}

}  // namespace mocapd::client
