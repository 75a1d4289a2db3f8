#include <fstream>

#include "control/changes.hpp"
#include "control/rpc.hpp"
#include "program/evaluation.hpp"
#include "support/log.hpp"
#include "targets.hpp"

namespace mocapd {
namespace {

constexpr std::string_view kTwoBones = R"(HIERARCHY
ROOT Hips { OFFSET 0 1 0 CHANNELS 4 Xposition Zposition Yrotation Xrotation
  JOINT LeftArm { OFFSET 0.2 0 0 CHANNELS 1 Zrotation End Site { OFFSET 0.5 0 0 } }
  JOINT RightArm { OFFSET -0.2 0 0 CHANNELS 1 Zrotation End Site { OFFSET -0.5 0 0 } } }
MOTION
Frames: 3
Frame Time: 1
0 0 0 0 0 0
0 1 40 10 30 -5
1 2 90 0 -20 60
)";

/// It has no folders, so no call can write a file.
Stage small_stage(const Shard& shard) {
  static const std::shared_ptr<const Library> library = [] {
    log::set_level(log::Level::Off);
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("mocapd-fuzz-{}.bvh", ::getpid());
    std::ofstream(path) << kTwoBones;
    auto loaded = std::make_shared<const Library>(LibraryConfig{.files = {{"walk.bvh", path}}});
    loaded->find("walk");  // It stays in memory, so its file can go.
    std::filesystem::remove(path);
    return loaded;
  }();
  const Playlist playlist{{{.clip = "walk", .label = "idle", .until_next = true}, {.clip = "walk", .in = 0.5_s}}, true};
  StageConfig config{.characters = {{{.name = "ada", .playlist = playlist}}, {{.name = "bo"}}}};
  config.shard = shard;
  return {std::move(config), library, {.run_cue = run_cue}};
}

/// Nothing that it shows may be beyond a float, now or when the schedule has landed.
void check_poses(const Plan& plan) {
  CompileContext context(TickRate(StageConfig().tick_rate), run_cue);
  PlanDraft solved(context, plan, plan.tick);
  solved.solve_ahead(kForever);
  insist(solved.receipt().dropped.empty(), "a change that was accepted in outline can be made in full");
  for (const auto& [from, cast, clock] : solved.plan().solved_casts()) {
    for (const CharacterId id : cast.ids()) {
      if (!cast[id].program) continue;
      Figure figure(cast[id].body->skeleton);
      for (const Tick later : {0, 7, 1000}) {
        evaluate(*cast[id].program, {ProgramTime(from + later, clock).time, &cast.programs()}, figure);
        insist(std::isfinite(glm::length(figure.pose.positions[0]) + glm::length(figure.pose.rotations[0])),
               "a pose is finite");
      }
    }
  }
}

}  // namespace

/// Each line is a request. If the first is empty, the server is one of two shards.
void fuzz_control(const Source& source) {
  Show show(small_stage(source.text.starts_with('\n') ? Shard{.number = 1, .count = 2} : Shard()));
  ControlServices services(show, std::nullopt);
  Session session(services);
  for (std::string_view rest = source.text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::shared_ptr<const Plan> before = show.editor.plan();
    const std::string reply = handle_rpc(session, line);
    if (reply.empty()) continue;
    const Json parsed = Json::parse(reply);
    insist(!parsed.contains("error") || show.editor.plan() == before, "a refused call changes nothing");
  }
  insist(!services.errors().contains("internal"), "no call finds a fault in the server");
  check_poses(*show.editor.plan());
}

}  // namespace mocapd
