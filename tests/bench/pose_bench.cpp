// The cost of a pose and of compiling a playlist, on a real capture of 31 joints.

#include <utility>

#include <benchmark/benchmark.h>

#include "engine/pose_workspace.hpp"
#include "program/aims/aim_edits.hpp"
#include "program/layers/layer_edits.hpp"
#include "tests/bench/posing_support.hpp"

namespace mocapd::testing {
namespace {

constexpr double kWeek = 7 * 24 * 3600;

/// The capture itself, or with 61 joints: a second body hangs from its hips, and moves as the first does.
const Clip& clip_with(std::int64_t joints) {
  const Clip& real = real_capture("01_01")->clip;
  static const Clip doubled = [&] {
    Skeleton skeleton = real.skeleton;
    const std::size_t added = skeleton.size() - 1;
    for (Joint joint : std::span(real.skeleton.joints).subspan(1)) {
      if (joint.parent > 0) joint.parent += added;
      skeleton.joints.push_back(joint);
    }
    return map_poses(real, skeleton, [&](const Pose& from, Pose& to) {
      for (JointIndex joint = 0; joint < to.size(); ++joint) to.set(joint, from[joint > added ? joint - added : joint]);
    });
  }();
  return std::cmp_equal(joints, real.skeleton.size()) ? real : doubled;
}

void count_joints(benchmark::State& state, std::size_t joints) {
  state.counters["a_joint"] = {static_cast<double>(joints),
                               benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

double next_frame(double frame, const Clip& clip) {
  return frame + 4 < static_cast<double>(clip.frames()) ? frame + 2.003 : 0.4;
}

void scalar_slerp_and_matrices(benchmark::State& state) {
  const Clip& clip = clip_with(state.range(0));
  ScalarPoser poser(clip);
  double frame = 0;
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(poser.pose(frame = next_frame(frame, clip)).data());
    benchmark::ClobberMemory();
  }
  count_joints(state, clip.skeleton.size());
}
BENCHMARK(scalar_slerp_and_matrices)->ArgName("joints")->Arg(31)->Arg(61);

void sample_and_world(benchmark::State& state) {
  const Clip& clip = clip_with(state.range(0));
  Pose local(clip.skeleton.size());
  Pose world = local;
  double frame = 0;
  for ([[maybe_unused]] auto _ : state) {
    clip.tracks.sample(frame = next_frame(frame, clip), local);
    to_world(clip.skeleton, local, world);
    benchmark::ClobberMemory();
  }
  count_joints(state, world.size());
}
BENCHMARK(sample_and_world)->ArgName("joints")->Arg(31)->Arg(61);

/// A whole pose as a tick needs it, in the world, at times from `first` to `last` after an item's start.
void timeline_pose(benchmark::State& state, double first, double last, double uptime) {
  const auto timeline = compile(real_capture("01_01"), random_cuts(state.range(0)));
  const Skeleton& skeleton = timeline->rig().skeleton;
  const Seconds pass_start = timeline->duration() * (2 + std::floor(Seconds(uptime) / timeline->duration()));
  std::vector<Seconds> times;
  for (std::size_t n = 0; n < 1000; ++n) {
    const TimedItem& item = timeline->items()[n / 100 * timeline->items().size() / 10];
    times.push_back(pass_start + item.start +
                    between(Seconds(first), Seconds(last), static_cast<double>(n % 100) / 100));
  }
  Figure figure(skeleton);
  Pose world(skeleton.size());
  std::size_t next = 0;
  for ([[maybe_unused]] auto _ : state) {
    timeline->sample(timeline->moment_after(times[next++ % 1000]), {}, figure);
    to_world(skeleton, figure.pose, world);
    benchmark::ClobberMemory();
  }
}
BENCHMARK_CAPTURE(timeline_pose, plain, 0.51, 0.69, 0)->ArgName("items")->Arg(10)->Arg(10'000);
BENCHMARK_CAPTURE(timeline_pose, plain_after_a_week, 0.51, 0.69, kWeek)->ArgName("items")->Arg(10);
BENCHMARK_CAPTURE(timeline_pose, in_a_seam, -0.29, 0.29, 0)->ArgName("items")->Arg(10);

constexpr unsigned kLayer = 1;
constexpr unsigned kLook = 2;
constexpr unsigned kReach = 4;

/// A character's whole pose in the world, away from its seams, with an upper-body layer, an aim at a point, or both.
void program_pose(benchmark::State& state, unsigned extras) {
  const TickRate rate(60);
  const auto capture = real_capture("01_01");
  const auto whole = compile(capture, {{Item()}, true});
  Program program({whole, {}, rate, 0, false});
  TargetTapes targets(rate);
  const Body body{"", capture->rig, capture->skeleton()};
  const Playlist cut{{{.in = 5_s}}, true};
  if ((extras & kLayer) != 0) {
    const LayerSettings layer{.name = "layer", .playlist = cut, .mask = BodyRegion::UpperBody};
    set_layer(program, make_layer(layer, body, compile(capture, cut)), 0, true);
  }
  const AimPoint ahead{glm::dvec3(figure_at(*whole, 2).pose.positions[0]) + glm::dvec3(0.5, 0.5, 3)};
  if ((extras & kLook) != 0) set_aim(program, {AimPart::Head, ahead}, targets, 0);
  if ((extras & kReach) != 0) set_aim(program, {AimPart::RightHand, ahead}, targets, 0);

  PoseWorkspace workspace(capture->rig);
  EvaluationScratch scratch;
  std::size_t next = 0;
  for ([[maybe_unused]] auto _ : state) {
    const FineTick time = FineTick::of(60.3 + static_cast<double>(next++ % 120));
    workspace.pose(program, static_cast<Tick>(time.count()), {time}, scratch);
    benchmark::DoNotOptimize(workspace.world().positions.data());
  }
}
BENCHMARK_CAPTURE(program_pose, plain, 0);
BENCHMARK_CAPTURE(program_pose, layer, kLayer);
BENCHMARK_CAPTURE(program_pose, look, kLook);
BENCHMARK_CAPTURE(program_pose, layer_and_look, kLayer | kLook);
BENCHMARK_CAPTURE(program_pose, layer_and_reach, kLayer | kReach);

void compile_playlist(benchmark::State& state) {
  const Playlist playlist = random_cuts(state.range(0));
  const auto capture = real_capture("01_01");
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(compile(capture, playlist));
}
BENCHMARK(compile_playlist)
    ->ArgName("items")
    ->Arg(100)
    ->Arg(1000)
    ->Arg(10'000)
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();

}  // namespace
}  // namespace mocapd::testing

BENCHMARK_MAIN();
