#pragma once

#include "timeline/playback/run.hpp"

namespace mocapd {

/// The start of the item at `index`. Past the last item, that is the start of the next pass, or else the very end.
TimeInPlay start_of_item(const Timeline& timeline, std::size_t index, std::uint64_t pass);

struct Transfer {
  TimeInPlay position;
  bool is_same_motion = false;  ///< It is the same moment of the same take.
};

/// Where playback goes on when the playlist of `before` is edited into that of `after`.
Transfer transfer(const Timeline& before, const TimeInPlay& position, const Timeline& after);

}  // namespace mocapd
