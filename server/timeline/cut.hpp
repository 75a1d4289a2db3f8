#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "rig/take.hpp"

namespace mocapd {

/// A stretch of a take, as it plays once.
struct Cut {
  std::shared_ptr<const Take> take;
  Seconds in{};  ///< The time in the take.
  Seconds out{};
  double speed = 1;
  Seconds hold{};  ///< How long it stays on the last pose.

  /// A copy that does not keep the take, and so costs nothing to make or to destroy.
  Cut borrowed() const { return {{std::shared_ptr<void>(), take.get()}, in, out, speed, hold}; }

  const Clip& clip() const { return *take->clip; }
  Seconds duration() const { return (out - in) / speed + hold; }

  /// The time in the take, `seconds` after the cut starts. Outside the cut, the take carries on as far as it can.
  Seconds take_time(Seconds seconds) const {
    return hold > 0_s ? std::min(in + seconds * speed, out) : in + seconds * speed;
  }

  /// `time`, or the start of the motion if that is a leading T-pose. A cut that asks for that frame shows it, but
  /// nothing is aligned to it or blended towards it.
  Seconds in_motion(Seconds time) const { return std::max(time, std::min(take->start, out)); }

  void sample_motion(Seconds seconds, Pose& pose) const { clip().sample(in_motion(take_time(seconds)), pose); }
};

/// The cut from `in` to `out`, which default to the whole take.
/// A time outside the clip throws InputError, with `in` or `out` as its path and the valid range in its message.
Cut make_cut(std::shared_ptr<const Take> take, std::optional<Seconds> in, std::optional<Seconds> out);

}  // namespace mocapd
