#include "show/crowd_estimate.hpp"

#include <algorithm>

namespace mocapd {
namespace {

// Each of these is for one character.
constexpr Seconds kLongestSteadySketch = 150e-6_s;  ///< About five times what a cut takes.
constexpr Seconds kTimeToSave = 50e-6_s;

/// A change that misses its tick is made all over again, so it is better to aim too far.
constexpr double kSafetyFactor = 1.25;

Seconds time_to_solve(const Plan& plan, const Clock& clock) {
  constexpr std::size_t kSamples = 64;
  const Cast cast = plan.present.at(plan.tick).cast;
  std::vector<const LiveBlend*> blends;
  list_unsolved(plan.solved_blends, cast, blends);
  if (blends.empty()) return 0_s;

  const std::span samples = std::span(blends).first(std::min(blends.size(), kSamples));
  const Clock::Time started = clock.now();
  solve_blends(samples);
  return Seconds(clock.now() - started) * blends.size() / samples.size();
}

}  // namespace

std::optional<CrowdEstimate> CrowdEstimate::of(const PlanDraft& sketch, Seconds sketching, bool is_saved,
                                               const Clock& clock) {
  if (sketch.blends() < Draft::kLeastCrowd) return std::nullopt;
  const auto characters = static_cast<double>(sketch.blends());
  const Seconds saving = is_saved ? kTimeToSave * characters : 0_s;
  return CrowdEstimate{.time = kSafetyFactor * (sketching + time_to_solve(sketch.plan(), clock)) + saving,
                       .is_steady = sketching <= kLongestSteadySketch * characters};
}

}  // namespace mocapd
