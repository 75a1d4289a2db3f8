#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "formats/repair/survey.hpp"
#include "json/document.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "timeline/seam/joins.hpp"

namespace mocapd {
namespace {

std::shared_ptr<const Capture> load(const std::filesystem::path& path, const ClipSettings& settings) {
  ClipFile file = read_clip_file(path, {.animation = settings.animation});
  const Survey survey = survey_clip(file, settings);
  for (const std::string& warning : warnings_about(path, file, survey)) log::warning("{}", warning);
  return std::make_shared<const Capture>(to_capture(path.filename().string(), std::move(file.clip), survey));
}

Cut whole_of(const std::shared_ptr<const Capture>& capture, const Rig& rig) {
  return make_cut(std::make_shared<const Take>(make_take(capture, rig, false)), std::nullopt, std::nullopt);
}

double rounded(double value, double steps_a_unit) { return std::round(value * steps_a_unit) / steps_a_unit; }

void print_json(const std::vector<Join>& joins, bool are_loops) {
  OrderedJson list = OrderedJson::array();
  for (const Join& join : joins) {
    list.push_back({{"in", rounded(join.in.count(), 1e6)},
                    {"out", rounded(join.out.count(), 1e6)},
                    {"cost_cm", rounded(join.cost * 100, 100)}});
  }
  fmt::print("{}\n", to_text({{are_loops ? "loops" : "joins", std::move(list)}}, 2));
}

void print_loops(const std::vector<Join>& loops, const Cut& cut, Seconds shortest) {
  const std::string name = printable(cut.take->file_name);
  if (loops.empty()) {
    return fmt::print("{} is too short for a loop of {} s; see --min-length.\n", name, shortest.count());
  }
  fmt::print("The best loops of {}:\n{:>10} {:>10} {:>10} {:>10}\n", name, "in", "out", "seconds", "cost");
  for (const Join& loop : loops) {
    fmt::print("{:10.3f} {:10.3f} {:10.3f} {:7.1f} cm\n", loop.in.count(), loop.out.count(),
               (loop.out - loop.in).count(), loop.cost * 100);
  }
}

void print_joins(const std::vector<Join>& joins, const Cut& from, const Cut& to) {
  fmt::print("The best joins out of {} and into {}:\n{:>10} {:>10} {:>10}\n", printable(from.take->file_name),
             printable(to.take->file_name), "out", "in", "cost");
  for (const Join& join : joins) {
    fmt::print("{:10.3f} {:10.3f} {:7.1f} cm\n", join.out.count(), join.in.count(), join.cost * 100);
  }
}

}  // namespace

void run_suggest(const SuggestOptions& options) {
  const bool loops = options.clips.size() == 1;
  const std::shared_ptr<const Capture> first = load(options.clips[0], options.settings);
  const Cut from = whole_of(first, *first->rig);
  const Cut to = loops ? from : whole_of(load(options.clips[1], options.settings), *first->rig);
  const std::vector<Join> joins = best_joins(anatomy_of(*first->rig), from, to, options.count,
                                             loops ? std::optional(options.shortest_loop) : std::nullopt);
  if (options.json) return print_json(joins, loops);
  if (loops) return print_loops(joins, from, options.shortest_loop);
  print_joins(joins, from, to);
}

}  // namespace mocapd
