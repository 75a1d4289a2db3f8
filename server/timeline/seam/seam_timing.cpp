#include "timeline/seam/seam_timing.hpp"

#include <algorithm>

#include "timeline/playlist.hpp"

namespace mocapd {
namespace {

/// An offset's peak acceleration is about 3 x gap / seconds^2. This keeps it well under the capture's own.
constexpr float kGentleness = 9;

constexpr double kGlitchStep = 1.0 / 60;  ///< Seconds within which a glitch comes and goes.
constexpr float kGlitchRatio = 2;         ///< Of its acceleration to that around it.
constexpr double kEarlyLead = 2 * kGlitchStep;

std::vector<Vec3> body_at(const Junction& junction, SeamTime time) {
  return body_points_in(*junction.rig, junction.motion().pose_at(time));
}

/// The peak of the body's mean acceleration in one of the cuts, over `count` poses that are `step` seconds apart.
float peak_acceleration(const Junction& junction, SeamTime first, double step, std::size_t count) {
  std::array<std::vector<Vec3>, 3> bodies;
  float peak = 0;
  for (std::size_t n = 0; n < count; ++n) {
    std::ranges::rotate(bodies, bodies.begin() + 1);
    bodies[2] = body_at(junction, {first.seconds + static_cast<double>(n) * step, first.after});
    float sum = 0;
    for (std::size_t point = 0; point < bodies[0].size(); ++point) {
      sum += glm::length(bodies[0][point] - 2.0F * bodies[1][point] + bodies[2][point]);
    }
    peak = std::max(peak, sum);
  }
  return peak / static_cast<float>(step * step * static_cast<double>(bodies[2].size()));
}

/// In the last moments of one cut and the first of the next.
float liveliness(const Junction& junction) {
  constexpr std::size_t kSamples = 7;
  const double step = std::min(1.0 / 30, junction.room().count() / kSamples);
  return std::max(peak_acceleration(junction, SeamTime::before_by(step), -step, kSamples),
                  peak_acceleration(junction, SeamTime::after_by(0), step, kSamples));
}

/// Whether the outgoing take has a glitch at its very end, which the incoming one could stand in for.
bool ends_on_glitch(const Junction& junction, float usual) {
  const float at_seam = peak_acceleration(junction, SeamTime::before_by(kGlitchStep), kGlitchStep, 3) / kGlitchRatio;
  const double earlier = -kEarlyLead - kGlitchStep;
  return at_seam > usual && at_seam > peak_acceleration(junction, {earlier, false}, kGlitchStep, 3) &&
         at_seam > peak_acceleration(junction, {earlier, true}, kGlitchStep, 6);
}

float mean_gap(const Junction& junction) {
  const std::vector<Vec3> last = body_at(junction, SeamTime::before_by(0));
  const std::vector<Vec3> first = body_at(junction, SeamTime::after_by(0));
  float sum = 0;
  for (std::size_t point = 0; point < last.size(); ++point) sum += glm::distance(last[point], first[point]);
  return sum / static_cast<float>(last.size());
}

}  // namespace

SeamTiming choose_timing(const Junction& junction) {
  const float usual = std::max(liveliness(junction), 1e-6F);
  SeamTiming timing{std::clamp(Seconds(std::sqrt(kGentleness * mean_gap(junction) / usual)), Blend::kUsualSeconds,
                               kLongestSeamChoice)};

  // A take that ends with its cut would look like a glitch, and one that starts with it has nothing earlier to give.
  const SeamMotion motion = junction.motion();
  const bool runs_on = junction.from->hold == 0_s && motion.runs_on.count() >= kGlitchStep &&
                       motion.has_past.count() >= kEarlyLead + kGlitchStep;
  if (runs_on && junction.room() >= Blend::kUsualSeconds && ends_on_glitch(junction, usual)) {
    timing.lead = Seconds(kEarlyLead);
  }
  return timing;
}

}  // namespace mocapd
