#include "timeline/seam_timing.hpp"

#include <algorithm>

#include "timeline/playlist.hpp"

namespace mocapd {
namespace {

constexpr double kLongestChoice = 0.5;  ///< Seconds.

/// An offset's peak acceleration is about 3 x gap / seconds^2. This keeps it well under the capture's own.
constexpr float kGentleness = 9;

constexpr double kGlitchStep = 1.0 / 60;  ///< Seconds within which a glitch comes and goes.
constexpr float kGlitchRatio = 2;         ///< Of its acceleration to that around it.
constexpr double kEarlyLead = 2 * kGlitchStep;

/// The peak of the joints' mean acceleration in one of the cuts, over `count` poses that are `step` seconds apart.
float peak_acceleration(const Junction& junction, SeamTime first, double step, std::size_t count) {
  const Skeleton& skeleton = junction.rig->skeleton();
  Pose local(skeleton.size());
  std::array<Pose, 3> worlds = {local, local, local};
  float peak = 0;
  for (std::size_t n = 0; n < count; ++n) {
    std::ranges::rotate(worlds, worlds.begin() + 1);
    junction.sample({first.seconds + static_cast<double>(n) * step, first.after}, local);
    to_world(skeleton, local, worlds[2]);
    float sum = 0;
    for (JointIndex joint = 0; n >= 2 && joint < skeleton.size(); ++joint) {
      sum += glm::length(worlds[0].positions[joint] - 2.0F * worlds[1].positions[joint] + worlds[2].positions[joint]);
    }
    peak = std::max(peak, sum);
  }
  return peak / static_cast<float>(step * step * static_cast<double>(skeleton.size()));
}

/// In the last moments of one cut and the first of the next.
float liveliness(const Junction& junction) {
  constexpr std::size_t kSamples = 7;
  const double step = std::min(1.0 / 30, junction.room() / kSamples);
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
  const Pose last = to_world(junction.rig->skeleton(), junction.pose_at(SeamTime::before_by(0)));
  const Pose first = to_world(junction.rig->skeleton(), junction.pose_at(SeamTime::after_by(0)));
  float sum = 0;
  for (JointIndex joint = 0; joint < last.size(); ++joint)
    sum += glm::distance(last.positions[joint], first.positions[joint]);
  return sum / static_cast<float>(last.size());
}

}  // namespace

SeamTiming choose_timing(const Junction& junction) {
  const float usual = std::max(liveliness(junction), 1e-6F);
  SeamTiming timing{
      std::clamp<double>(std::sqrt(kGentleness * mean_gap(junction) / usual), Blend::kUsualSeconds, kLongestChoice)};

  // A take that ends with its cut would look like a glitch, and one that starts with it has nothing earlier to give.
  const Cut& from = *junction.from;
  const Cut& to = *junction.to;
  const bool runs_on = from.hold == 0 && from.out + kGlitchStep * from.speed <= from.clip().duration() &&
                       to.in - (kEarlyLead + kGlitchStep) * to.speed >= to.take->start;
  if (runs_on && junction.room() >= Blend::kUsualSeconds && ends_on_glitch(junction, usual)) timing.lead = kEarlyLead;
  return timing;
}

}  // namespace mocapd
