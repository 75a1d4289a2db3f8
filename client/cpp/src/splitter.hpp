#pragma once

#include <optional>

#include "common.hpp"

namespace mocapd::client {

/// Cuts a TCP byte stream into size-prefixed messages. It holds at most one message and one read.
class Splitter {
 public:
  void append(ByteView bytes);

  /// The next whole message with its prefix, valid until `append`. Throws `Failure` for a size over the limit.
  std::optional<ByteView> next();

 private:
  Bytes buffer_;
  std::size_t consumed_ = 0;
  bool at_start_ = true;
};

}  // namespace mocapd::client
