#include "timeline/seam/junction.hpp"

#include <limits>

namespace mocapd {

SeamMotion Junction::motion() const {
  const bool is_held = from->hold > 0_s;
  return {.rig = *rig,
          .outgoing = *from->take,
          .incoming = *to->take,
          .sample = [this](SeamTime time, Pose& pose) { sample(time, pose); },
          .runs_on = is_held ? kForever : (from->clip().duration() - from->out) / from->speed + lead,
          .has_past = (to->in - to->take->start) / to->speed - lead,
          .is_as_authored = from->speed == to->speed};
}

}  // namespace mocapd
