#pragma once

#include <stdexcept>
#include <stop_token>

namespace mocapd {

/// Work that was given up, since whoever asked for it has gone or the server is stopping.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the call was given up before it changed anything") {}
};

/// Long work calls this now and then.
inline void throw_if_cancelled(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace mocapd
