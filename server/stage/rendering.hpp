#pragma once

#include <optional>

#include "formats/performance.hpp"
#include "stage/cast.hpp"

namespace mocapd {

/// The first `length` of a program from tick 0, one frame a tick, exactly as the tick thread evaluates it.
Performance perform(Program program, const Skeleton& skeleton, TickRate rate, Seconds length);

/// Every frame of a clip, a leading T-pose too, on its own rig. A tick is a frame.
Program program_for_preview(const std::shared_ptr<const Capture>& capture);

/// One frame of the rig in its first pose, to make a model from. `skeleton` may have other names than the rig's.
Performance perform_rig(const std::shared_ptr<const Rig>& rig, const Skeleton& skeleton);

void copy_to_frame(const Figure& figure, PerformedFrame& frame);

}  // namespace mocapd
