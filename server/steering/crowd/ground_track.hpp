#pragma once

#include "steering/crowd/wander.hpp"

namespace mocapd {

/// A crowd thinks in beats, which count from time 0.
using Beat = std::int64_t;
inline constexpr Seconds kBeat = 0.1_s;

inline Seconds time_of_beat(Beat beat) { return kBeat * static_cast<double>(beat); }

/// Where something is on each beat from one on. After the last, it stays there.
class GroundTrack {
 public:
  GroundTrack(Beat first, std::vector<GroundPoint> points);

  Beat last() const { return first_ + std::ssize(points_) - 1; }
  const GroundPoint& at(Beat beat) const {
    return points_[static_cast<std::size_t>(std::clamp(beat, first_, last()) - first_)];
  }
  const GroundPoint& end() const { return points_.back(); }

  // These two are 0 for a track that keeps to the rule from a beat on. Otherwise they grow with how far and for how
  // long it breaks it, and most of all if it stays so.
  double crowding(const GroundTrack& other, double distance, Beat from) const;
  double straying(const Area& area, Beat from) const;

 private:
  Beat first_;
  std::vector<GroundPoint> points_;
  Area bounds_;
};

}  // namespace mocapd
