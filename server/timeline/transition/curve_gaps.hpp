#pragma once

#include <span>
#include <vector>

namespace mocapd {

/// Closes the gaps that a pose's named curves have at a seam.
///
/// Only their values meet, and not their rates, since a blink that is carried on at its own speed would overshoot.
class CurveGaps {
 public:
  CurveGaps(std::span<const float> outgoing, std::span<const float> incoming);

  /// Adds `share` of each gap, which is outgoing minus incoming. Real-time safe.
  void add(float share, std::span<float> curves) const;

 private:
  struct CurveGap {
    std::size_t curve = 0;
    float size = 0;
    // A weight is not pushed out of 0 to 1, unless one of the two motions is out of it at the seam.
    float least = 0;
    float most = 1;
  };

  std::vector<CurveGap> gaps_;
};

}  // namespace mocapd
