#pragma once

#include <span>
#include <vector>

#include "wire/wire.hpp"

namespace mocapd {

/// A message as UDP carries it: whole if it fits, or else as Fragments. Those are all of one size, so that a crowd's
/// can be handed to the kernel together.
class Datagrams {
 public:
  /// `message` must outlive this. Its bytes are not read until `refresh`.
  Datagrams(Bytes message, const StreamContext& context);

  Datagrams(const Datagrams&) = delete;
  Datagrams& operator=(const Datagrams&) = delete;

  /// Takes the message's bytes as they now are. Real-time safe.
  void refresh(std::uint64_t message_id);

  std::span<const Bytes> pieces() const { return pieces_; }

 private:
  Bytes message_;
  std::vector<std::uint8_t> storage_;  ///< Empty if the message fits.
  std::vector<Bytes> pieces_;
};

}  // namespace mocapd
