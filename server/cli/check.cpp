#include <algorithm>

#include <fmt/format.h>

#include "cli/serve.hpp"
#include "control/osc_port.hpp"
#include "control/token.hpp"
#include "outputs/outputs.hpp"
#include "stage/stage.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string cost_text(std::optional<double> metres) { return metres ? fmt::format("{:.1f} cm", *metres * 100) : "-"; }

void report(const Character& character) {
  if (!character.program) return fmt::print("\n{}: waits for a playlist\n", character.name);
  const Timeline& timeline = character.playback().timeline();
  fmt::print("\n{}: {:.6g} s{} on the rig of {}\n", character.name, timeline.duration().count(),
             character.playlist->loop ? ", looped," : "", printable(character.body->rig_name));
  if (timeline.items().empty()) return;
  fmt::print("  {:>9} {:>9} {:>9} {:>10}  clip\n", "start", "in", "out", "seam cost");
  for (std::size_t index = 0; index < timeline.items().size(); ++index) {
    const TimedItem& item = timeline.items()[index];
    fmt::print("  {:9.3f} {:9.3f} {:9.3f} {:>10}  {}{}\n", item.start.count(), item.in.count(), item.out.count(),
               cost_text(item.seam_cost), printable(character.playlist->items[index].clip),
               item.repeat_cost ? ", repeating at " + cost_text(item.repeat_cost) : "");
  }
}

}  // namespace

void run_check(const ServeOptions& options) {
  const Stage stage = load_stage(options.config);
  const StageConfig config = with_ports(stage.config(), options.ports);
  control_token(config);
  stream_token(config);
  if (config.osc) AllowList{*config.osc};
  check_outputs(config, stage.opening_cast());

  const std::vector<LibraryClip>& clips = stage.library()->clips();
  const auto skipped =
      static_cast<std::size_t>(std::ranges::count_if(clips, [](const LibraryClip& clip) { return !clip.capture; }));
  fmt::print("{} is ready to serve at {} Hz. Clips: {} loaded, {} skipped.\n", printable(options.config.string()),
             stage.rate().hertz(), clips.size() - skipped, skipped);
  for (const CharacterId id : stage.opening_cast().ids()) report(stage.opening_cast()[id]);
}

}  // namespace mocapd
