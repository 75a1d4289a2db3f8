#pragma once

#include <span>
#include <string>
#include <vector>

namespace mocapd {

/// A named number that a pose carries beside its joints, such as the weight of a morph target.
struct Curve {
  std::string name;
  float rest = 0;  ///< Its value wherever nothing moves it.
};

/// The index of the curve with this name, or else the size of `curves`.
std::size_t find_curve(std::span<const Curve> curves, std::string_view name);

/// The same, but a name in another case will do if there is none in this one.
std::size_t match_curve(std::span<const Curve> curves, std::string_view name);

std::vector<std::string> names_of(std::span<const Curve> curves);

/// Carries values from one list of curves to another, by their names.
class CurveTransfer {
 public:
  CurveTransfer(std::span<const Curve> from, std::span<const Curve> to);

  /// A curve that has no source is left as it is. Real-time safe.
  void operator()(std::span<const float> from, std::span<float> to) const {
    for (const auto& [source, target] : routes_) to[target] = from[source];
  }

 private:
  std::vector<std::pair<std::size_t, std::size_t>> routes_;
};

}  // namespace mocapd
