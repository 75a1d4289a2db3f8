#include "wire/wire.hpp"

#include <string>

namespace mocapd {
namespace {

constexpr flatbuffers::uoffset_t kMostDepth = 8;
constexpr flatbuffers::uoffset_t kMostTables = 4096;

/// With its envelope, an error then fits the smallest datagram that can be configured.
constexpr std::size_t kLongestError = 400;

}  // namespace

const wire::Message* verified_message(Bytes bytes, std::size_t most_bytes) {
  constexpr std::size_t kShortest =
      kSizePrefixBytes + 8;  // Older verifiers read the identifier before checking for it.
  if (bytes.size() < kShortest || bytes.size() > most_bytes) return nullptr;
  // Newer verifiers let bytes follow the message.
  if (flatbuffers::GetPrefixedSize(bytes.data()) != bytes.size() - kSizePrefixBytes) return nullptr;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size(), kMostDepth, kMostTables);
  if (!wire::VerifySizePrefixedMessageBuffer(verifier)) return nullptr;
  const wire::Message* message = wire::GetSizePrefixedMessage(bytes.data());
  return message->body() ? message : nullptr;  // The verifier accepts a type with no body.
}

std::vector<std::uint8_t> encode_challenge(std::uint64_t cookie) {
  flatbuffers::FlatBufferBuilder builder(128);
  return copy_of(finish_message(builder, wire::CreateChallenge(builder, cookie), 0));
}

std::vector<std::uint8_t> encode_error(wire::ErrorCode code, std::string_view message, RunId run_id) {
  std::size_t length = std::min(message.size(), kLongestError);
  while (length < message.size() && (static_cast<unsigned char>(message[length]) & 0xC0U) == 0x80) {
    --length;  // Whole characters.
  }
  flatbuffers::FlatBufferBuilder builder(512);
  return copy_of(
      finish_message(builder, wire::CreateError(builder, code, builder.CreateString(message.data(), length)), run_id));
}

std::vector<std::uint8_t> encode_farewell(std::span<const std::uint32_t> characters, RunId run_id) {
  flatbuffers::FlatBufferBuilder builder(128);
  const auto ids = builder.CreateVector(characters.data(), characters.size());
  return copy_of(finish_message(builder, wire::CreateFarewell(builder, ids), run_id));
}

std::vector<std::uint8_t> encode_pong(std::int64_t client_time_ns, std::int64_t now_ns, RunId run_id) {
  flatbuffers::FlatBufferBuilder builder(128);
  builder.ForceDefaults(true);  // So that there is a field to stamp.
  return copy_of(finish_message(builder, wire::CreatePong(builder, client_time_ns, now_ns, now_ns), run_id));
}

void stamp_if_pong(std::span<std::uint8_t> message, std::int64_t now_ns) {
  if (wire::GetSizePrefixedMessage(message.data())->body_type() != wire::Body::Pong) return;
  body_to_change<wire::Pong>(message).mutate_sent_ns(now_ns);
}

}  // namespace mocapd
