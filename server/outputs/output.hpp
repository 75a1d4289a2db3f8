#pragma once

#include "config/output_config.hpp"
#include "engine/outlet.hpp"
#include "stream/subscription.hpp"
#include "timecode/label.hpp"

namespace mocapd {

/// What one entry of `outputs` adds to the subscriptions.
struct Output {
  struct Member {
    std::shared_ptr<Outlet> outlet;
    Subscription subscription;
  };

  std::vector<Member> members;
  std::shared_ptr<void> keeper;  ///< Whatever else it needs to keep running.
};

/// What an output needs of the server that opens it.
struct OutputContext {
  TickRate rate;
  const Clock& clock;
  std::optional<TimecodeFormat> timecode;  ///< The show's.
  std::string section;                     ///< Such as `outputs[2]`, for messages.
};

}  // namespace mocapd
