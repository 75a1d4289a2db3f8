#pragma once

// What every message on the stream port has in common.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/view.hpp"
#include "mocapd/stream_generated.h"

namespace mocapd {

inline constexpr std::size_t kSizePrefixBytes = 4;
inline constexpr std::size_t kMostClientMessageBytes = std::size_t{16} << 10U;

/// Wraps `body` in a size-prefixed Message. The result points into the builder. It allocates only if that has to grow.
template <class Table>
Bytes finish_message(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Table> body, RunId run_id) {
  wire::FinishSizePrefixedMessageBuffer(
      builder, wire::CreateMessage(builder, wire::BodyTraits<Table>::enum_value, body.Union(), run_id));
  return {builder.GetBufferPointer(), builder.GetSize()};
}

/// The body of a message that was made here, which must be of that type.
template <class Table>
Table& body_to_change(std::span<std::uint8_t> message) {
  return *static_cast<Table*>(flatbuffers::GetMutableSizePrefixedRoot<wire::Message>(message.data())->mutable_body());
}

inline std::vector<std::uint8_t> copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

/// The message in `bytes`, which start with its size and are aligned to 8, or null if it fails verification.
const wire::Message* verified_message(Bytes bytes, std::size_t most_bytes = kMostClientMessageBytes);

// The server's short replies.
std::vector<std::uint8_t> encode_challenge(std::uint64_t cookie);
std::vector<std::uint8_t> encode_error(wire::ErrorCode code, std::string_view message, RunId run_id);
std::vector<std::uint8_t> encode_farewell(std::span<const std::uint32_t> characters, RunId run_id);
std::vector<std::uint8_t> encode_pong(std::int64_t client_time_ns, std::int64_t now_ns, RunId run_id);

/// Sets the time of sending in `message` if it is a Pong. Real-time safe.
void stamp_if_pong(std::span<std::uint8_t> message, std::int64_t now_ns);

}  // namespace mocapd
