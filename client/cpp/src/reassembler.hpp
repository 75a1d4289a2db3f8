#pragma once

#include <list>
#include <map>
#include <optional>
#include <unordered_map>

#include "messages.hpp"

namespace mocapd::client {

/// Joins fragments into messages, in whatever order they arrive. Beyond a limit, it drops the oldest incomplete one.
class Reassembler {
 public:
  static constexpr std::size_t max_messages = 4096;
  static constexpr std::size_t max_bytes = 2 * max_message_size;
  static constexpr std::chrono::seconds max_age{2};

  /// The message that this fragment completes, if any.
  std::optional<Bytes> add(Fragment fragment, Time now);

 private:
  struct Partial {
    std::uint64_t id = 0;
    std::uint16_t count = 0;
    Time started;
    std::size_t cost = 0;  ///< Bytes, bookkeeping included.
    std::map<std::uint16_t, Bytes> pieces;
  };

  void drop(std::list<Partial>::iterator partial);

  std::list<Partial> partials_;  ///< Oldest first.
  std::unordered_map<std::uint64_t, std::list<Partial>::iterator> by_id_;
  std::size_t cost_ = 0;
};

}  // namespace mocapd::client
