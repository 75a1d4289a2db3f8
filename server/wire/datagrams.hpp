#pragma once

#include <span>
#include <vector>

#include "wire/wire.hpp"

namespace mocapd {

/// A message as UDP carries it: whole if it fits, or else as Fragments.
class Datagrams {
 public:
  Datagrams(std::size_t max_datagram, RunId run_id);

  /// Makes room, so that `assign` never allocates for a message of up to this size.
  void reserve(std::size_t message_bytes);

  /// A message that fits is not copied, so it must outlive the use of `pieces`.
  void assign(Bytes message, std::uint64_t message_id);

  std::span<const Bytes> pieces() const { return pieces_; }

  std::size_t count_for(std::size_t message_bytes) const;

 private:
  std::size_t max_datagram_;
  RunId run_id_;
  flatbuffers::FlatBufferBuilder builder_;
  std::vector<std::uint8_t> storage_;
  std::vector<Bytes> pieces_;
};

}  // namespace mocapd
