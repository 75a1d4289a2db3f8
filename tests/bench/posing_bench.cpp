// One tick of a crowd, each with a playlist of its own, posed and encoded as the server does it. The ticks come at
// 60 Hz, so the processor's caches are as cold as a server finds them. The rows take turns, a second at a time.
//     posing_bench [ONLY_THIS_ROW]

#include <algorithm>
#include <functional>
#include <iostream>
#include <thread>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "engine/posing.hpp"
#include "stream/view_factory.hpp"
#include "tests/bench/posing_support.hpp"

namespace mocapd::testing {
namespace {

constexpr CharacterId kCharacters = 1000;
constexpr int kRounds = 5;
constexpr int kTicksARound = 60;
const TickRate kRate(60);

struct Row {
  std::string name;
  std::function<void(Tick)> tick;
  std::vector<double> milliseconds;

  double median() {
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() / 2];
  }
};

class PosedCrowd {
 public:
  PosedCrowd() {
    scratch_.reserve(kMostPosedJoints, kMostPosedCurves);
    for (CharacterId id = 1; id <= kCharacters; ++id) {
      const Playback playback(compile(capture_, random_cuts(10, id)), {}, kRate, Tick{id} * -977, false);
      step_.programs.by_id.set(id, std::make_shared<const Program>(playback));
    }
  }

  /// It only samples and finds the world's transforms, with no playlist, seam or encoding.
  Row scalar_row() const {
    return {"scalar baseline", [&clip = capture_->clip, poser = ScalarPoser(capture_->clip)](Tick tick) mutable {
              for (CharacterId id = 1; id <= kCharacters; ++id) {
                const Seconds time = kRate.seconds_in(tick + Tick{id} * 977);
                const double frame = std::fmod(clip.frame_at(time) + 0.4, static_cast<double>(clip.frames()));
                benchmark::DoNotOptimize(poser.pose(frame).data());
              }
            }};
  }

  Row row(const std::string& name, const ViewOptions& options, std::size_t threads) {
    std::vector<Watched> watched;
    for (CharacterId id = 1; id <= kCharacters; ++id) {
      watched.push_back({id, capture_->rig, {{factory_.make({.character = id, .body = body_}, {.options = options})}}});
    }
    PosingThreads pool(threads);
    return {fmt::format("{} on {}", name, threads),
            [this, posing = std::make_shared<Posing>(std::move(watched), pool)](Tick tick) {
              posing->prepare(tick, step_, tick, {tick, &step_.programs}, scratch_);
            }};
  }

 private:
  std::shared_ptr<const Capture> capture_ = real_capture("01_01");
  std::shared_ptr<const Body> body_ = std::make_shared<const Body>(Body{"", capture_->rig, capture_->skeleton()});
  TickPlan::Step step_;
  ViewFactory factory_{{kRate, 1, 1200}};
  EvaluationScratch scratch_;
};

void measure(std::vector<Row>& rows) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point epoch = Clock::now();
  Tick tick = 0;
  for (int round = 0; round < kRounds; ++round) {
    for (Row& row : rows) {
      for (int n = 0; n < kTicksARound; ++n) {
        std::this_thread::sleep_until(epoch + kRate.time_of(++tick));
        const Clock::time_point started = Clock::now();
        row.tick(tick);
        row.milliseconds.push_back(std::chrono::duration<double, std::milli>(Clock::now() - started).count());
      }
    }
  }
}

void run(std::string_view only) {
  PosedCrowd crowd;
  std::vector<Row> rows = {crowd.scalar_row()};
  for (const std::size_t threads : {1, 2}) {
    rows.push_back(crowd.row("local", {.format = Format::Local}, threads));
    rows.push_back(crowd.row("packed local", {.format = Format::Local, .packed_rotations = true}, threads));
    rows.push_back(crowd.row("segments", {.format = Format::Segments}, threads));
  }
  if (!only.empty()) std::erase_if(rows, [&](const Row& row) { return row.name != only; });
  measure(rows);

  fmt::print("A tick of {} characters, at the median, by format and threads\n", kCharacters);
  fmt::print("{:20}{:>8}{:>18}{:>18}\n", "", "ms", "of the first row", "faster than on 1");
  for (Row& row : rows) {
    const std::string on_one = row.name.substr(0, row.name.size() - 1) + "1";
    const auto alone = std::ranges::find(rows, on_one, &Row::name);
    fmt::print("{:20}{:8.2f}{:18.2f}", row.name, row.median(), row.median() / rows.front().median());
    fmt::print("{}\n",
               alone == rows.end() || &*alone == &row ? "" : fmt::format("{:18.2f}", alone->median() / row.median()));
  }
}

}  // namespace
}  // namespace mocapd::testing

int main(int count, char** arguments) try {
  mocapd::testing::run(count > 1 ? arguments[1] : "");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
