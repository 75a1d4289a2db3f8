// The cost of motion matching, on ten minutes of locomotion and its mirror image.

#include <random>

#include <benchmark/benchmark.h>

#include "steering/gait/features.hpp"
#include "steering/walk/walk_maker.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/walking.hpp"

namespace mocapd::testing {
namespace {

/// The corpus's five minutes, and then the same again at other speeds until there are ten. Without the corpus it is all
/// made from three steps, which is far less varied.
const Gait& ten_minutes() {
  static const std::shared_ptr<const Gait> gait = [] {
    std::vector<std::shared_ptr<const Capture>> sources = corpus_locomotion();
    std::pair<Seconds, std::optional<Seconds>> range(0_s, std::nullopt);
    if (sources.empty()) std::tie(sources, range) = std::pair(std::vector{real_capture("01_03")}, kRealWalk);
    std::vector<std::shared_ptr<const Capture>> captures;
    std::mt19937 random(1);
    for (Seconds length{}; length < 600_s; length += captures.back()->clip.duration()) {
      const Capture& source = *sources[captures.size() % sources.size()];
      const double speed = captures.size() < sources.size() ? 1 : std::uniform_real_distribution(0.75, 1.25)(random);
      const Seconds span = range.second.value_or(source.clip.duration()) - range.first;
      captures.push_back(animated(source.skeleton(), span.count() / speed, 30, [&](double seconds, Pose& pose) {
        source.clip.sample(range.first + Seconds(seconds * speed), pose);
      }));
    }
    return gait_of(captures);
  }();
  return *gait;
}

/// Each is a moment of the gait with a sudden wish to go some other way, so none is near any entry.
std::vector<Features> queries() {
  const Gait& gait = ten_minutes();
  std::mt19937 random(2);
  std::uniform_real_distribution<double> speed(-1.5, 1.5);
  std::vector<Features> all;
  while (all.size() < 1000) {
    const FeatureIndex::Entry& entry = gait.index().entries()[random() % gait.index().entries().size()];
    const GaitTime time = gait.time_at(entry.frame);
    const Route route =
        route_along(gait, time.clip->frame_at(time.frame).waypoint, {speed(random), speed(random)}, 1_s);
    all.push_back(with_future(
        entry.features, [&](Seconds later) { return route.at(later); }, gait.rig().size()));
  }
  return all;
}

template <class Search>
void time_searches(benchmark::State& state, Search search) {
  const std::vector<Features> all = queries();
  for (std::size_t next = 0; state.KeepRunning(); ++next) benchmark::DoNotOptimize(search(all[next % all.size()]));
  state.counters["frames"] = static_cast<double>(ten_minutes().index().entries().size());
}

/// The baseline, with the same vector instructions for each distance.
void search_by_plain_scan(benchmark::State& state) {
  time_searches(state, [&entries = ten_minutes().index().entries()](const Features& query) {
    FeatureIndex::Match best;
    for (const auto& [features, frame] : entries) {
      if (const float cost = squared_distance(query, features); cost < best.cost) best = {frame, cost};
    }
    return best;
  });
}

/// With no frame to beat, which is its slowest.
void search_by_index(benchmark::State& state) {
  time_searches(state, [&index = ten_minutes().index()](const Features& query) { return index.nearest(query); });
}

void plan_a_walk_of_10_m(benchmark::State& state) {
  const Gait& gait = ten_minutes();
  for (double way = 0; state.KeepRunning(); way += 1) {
    benchmark::DoNotOptimize(gait.walk_to({}, {.to = 10.0 * GroundPoint(std::sin(way), std::cos(way)), .yaw = 0}));
  }
}

void answer_a_new_velocity(benchmark::State& state) {
  const Gait& gait = ten_minutes();
  Walk walk = walk_along(gait, {}, {0, 1});
  for (double way = 0; state.KeepRunning(); way += 0.1) {
    walk = walk_along(gait, walk.start_at(gait.rig(), 0.1_s), {std::sin(way), std::cos(way)});
  }
}

BENCHMARK(search_by_plain_scan)->Unit(benchmark::kMicrosecond);
BENCHMARK(search_by_index)->Unit(benchmark::kMicrosecond);
BENCHMARK(plan_a_walk_of_10_m)->Unit(benchmark::kMillisecond);
BENCHMARK(answer_a_new_velocity)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace mocapd::testing

BENCHMARK_MAIN();
