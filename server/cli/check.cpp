#include <atomic>
#include <mutex>

#include <fmt/format.h>

#include "cli/serve.hpp"
#include "control/changes.hpp"
#include "control/token.hpp"
#include "inputs/input_ports.hpp"
#include "inputs/timecode_input.hpp"
#include "net/allow_list.hpp"
#include "outputs/outputs.hpp"
#include "stage/stage.hpp"
#include "stage/stage_loading.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string cost_text(std::optional<double> metres) { return metres ? fmt::format("{:.1f} cm", *metres * 100) : "-"; }

void report(const Character& character) {
  if (!character.program) return fmt::print("\n{}: waits for a playlist\n", character.name);
  const Timeline& timeline = character.playback().timeline();
  if (const Wander* wander = character.program->wander.get()) {
    const GroundPoint size = wander->settings.area.most - wander->settings.area.least;
    return fmt::print("\n{}: wanders in {:.6g} by {:.6g} m on the rig of {}\n", character.name, size.x, size.y,
                      printable(character.body->rig_name));
  }
  fmt::print("\n{}: {:.6g} s{} on the rig of {}\n", character.name, timeline.duration().count(),
             character.playlist->loop ? ", looped," : "", printable(character.body->rig_name));
  for (const Layer& layer : character.layers()) {
    const LayerSettings& settings = *layer.settings;
    fmt::print("  layer {}: {}\n", settings.name,
               layer.clip ? fmt::format("{:.6g} s{}", layer.clip->timeline->duration().count(),
                                        settings.playlist.loop ? ", looped" : "")
                          : "the input " + settings.input);
  }
  if (timeline.items().empty()) return;
  fmt::print("  {:>9} {:>9} {:>9} {:>10}  clip\n", "start", "in", "out", "seam cost");
  for (std::size_t index = 0; index < timeline.items().size(); ++index) {
    const TimedItem& item = timeline.items()[index];
    if (const Walk* walk = timeline.walk_of(item.first_play)) {
      fmt::print("  {:9.3f} {:>9} {:>9} {:>10}  walks to {:.6g}, {:.6g} in {:.3f} s, and faces {:.1f}\n",
                 item.start.count(), "-", "-", "-", walk->mark.to->x, walk->mark.to->y, walk->arrival.count(),
                 *walk->mark.yaw);
      continue;
    }
    fmt::print("  {:9.3f} {:9.3f} {:9.3f} {:>10}  {}{}\n", item.start.count(), item.in.count(), item.out.count(),
               cost_text(item.seam_cost), printable(character.playlist->items[index].clip),
               item.repeat_cost ? ", repeating at " + cost_text(item.repeat_cost) : "");
  }
}

void report(const std::string& name, const GaitSurvey& survey) {
  fmt::print("\nThe gait {} has {:.1f} s in {}. It walks at {:.2f} m/s, and can be hurried to {:.2f}.\n",
             in_quotes(name), survey.length.count(), counted(survey.clips, "clip"), survey.pace, survey.top_pace);
  for (const std::string& lack : survey.lacks()) fmt::print("  {}\n", lack);
}

void report(const CueList& cues, TickRate rate) {
  fmt::print("\nThe show has {}.\n", counted(cues.entries().size(), "cue"));
  if (cues.entries().empty()) return;
  fmt::print("  {:>9}  {:<7} {:>5}  cue\n", "time", "lands", "calls");
  for (std::size_t index = 0; index < cues.entries().size(); ++index) {
    const Cue& cue = *cues.entries()[index].cue;
    fmt::print("  {:9.3f}  {:<7} {:5}  {}\n", rate.seconds_in(cues.expected_times()[index]).count(),
               cue.time() ? "by time" : "on go", cue.settings().calls->size(), cue.name());
  }
}

/// Logs how far a load has got, once a second, so that a quick one says nothing. Any thread may advance it.
class LoadReport {
 public:
  explicit LoadReport(std::size_t total) : total_(total) {}

  void advance() {
    const std::scoped_lock lock(mutex_);
    ++done_;
    if (Clock::now() - last_report_ < std::chrono::seconds(1)) return;
    last_report_ = Clock::now();
    log::info("loading the library: {} of {} files", done_, total_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  std::mutex mutex_;
  std::size_t total_;
  std::size_t done_ = 0;
  Clock::time_point last_report_ = Clock::now();
};

/// Reads every file whole, on all cores, and keeps none. Returns how many are unusable.
std::size_t count_skipped(const Library& library) {
  LoadReport progress(library.entries().size());
  std::atomic<std::size_t> skipped = 0;
  parallel_for(library.entries().size(), [&](std::size_t index) {
    LibraryFile& file = *library.entries()[index].latest;
    file.examine(LibraryFile::Depth::Whole, {});
    under_path("library", [&] { file.throw_if_settings_failed(); });
    if (file.summary()->takes.empty()) ++skipped;
    progress.advance();
  });
  return skipped;
}

}  // namespace

void run_check(const ServeOptions& options) {
  const Stage stage = load_stage(options.config, run_cue, options.shard);
  const StageConfig config = with_ports(stage.config(), options.ports);
  control_token(config);
  stream_token(config);
  if (config.osc) AllowList(config.osc->address, config.osc->allow, "osc");
  if (config.timecode()) check_timecode_input(*config.timecode());
  check_inputs(config.inputs);
  check_outputs(config, stage.opening_cast());

  const std::size_t skipped = count_skipped(*stage.library());
  fmt::print("{} is ready to serve at {} Hz. Clips: {} loaded, {} skipped.\n", printable(options.config.string()),
             stage.rate().hertz(), stage.library()->entries().size() - skipped, skipped);
  for (const auto& [name, settings] : config.library.gaits) report(name, stage.gait(name)->survey());
  for (const CharacterId id : stage.opening_cast().ids()) report(stage.opening_cast()[id]);
  if (stage.cues()) report(*stage.opening_with(stage.opening_cast()).show->cues, stage.rate());
}

}  // namespace mocapd
