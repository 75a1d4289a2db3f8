#include "tests/support/walking.hpp"

#include <set>

#include "program/signals/live_walks.hpp"
#include "steering/crowd/crowd.hpp"
#include "steering/walk/walk_maker.hpp"
#include "tests/support/clips.hpp"

namespace mocapd::testing {
namespace {

std::shared_ptr<const Gait> gait_between(const std::vector<std::shared_ptr<const Capture>>& captures,
                                         std::optional<Seconds> in, std::optional<Seconds> out) {
  const std::shared_ptr<const Rig> rig = captures.front()->rig;
  std::array<std::vector<Cut>, 2> cuts;
  for (const auto& capture : captures) {
    for (const bool mirrored : {false, true}) {
      cuts[mirrored ? 1 : 0].push_back(
          make_cut(std::make_shared<const Take>(make_take(capture, *rig, mirrored)), in, out));
    }
  }
  return std::make_shared<const Gait>(rig, cuts[0], cuts[1]);
}

struct Watched {
  WalkPair walks;
  GroundPoint pelvis{0};
  GroundPoint spot{0};
  Seconds at_spot_since{};
};

void note_frame(const Rig& rig, const Area& area, Seconds now, std::vector<Watched>& all, CrowdRecord& record) {
  for (std::size_t n = 0; n < all.size(); ++n) {
    Watched& one = all[n];
    const Walk& walk = *one.walks.at(now);
    one.pelvis = walk.placement * ground_of(walk.take->clip->sample_world(walk.take_time(now), rig.pelvis).position);
    record.furthest_outside = std::max(record.furthest_outside, glm::distance(one.pelvis, area.nearest_to(one.pelvis)));
    for (const Watched& other : std::span(all).first(n)) {
      record.nearest_pair = std::min(record.nearest_pair, glm::distance(one.pelvis, other.pelvis));
    }
    record.longest_stay = std::max(record.longest_stay, now - one.at_spot_since);
    if (const double away = glm::distance(one.pelvis, one.spot); away > 0.5) {
      record.metres_walked += away;
      one.spot = one.pelvis;
      one.at_spot_since = now;
    }
  }
}

}  // namespace

std::shared_ptr<const Gait> gait_of(const std::vector<std::shared_ptr<const Capture>>& captures) {
  return gait_between(captures, {}, {});
}

std::shared_ptr<const Gait> three_steps() {
  static const auto gait = gait_between({real_capture("01_03")}, kRealWalk.first, kRealWalk.second);
  return gait;
}

std::vector<std::shared_ptr<const Capture>> corpus_locomotion() {
  const char* corpus = std::getenv("MOCAPD_CORPUS");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  std::set<std::filesystem::path> paths;
  std::error_code absent;
  const auto folder = std::filesystem::absolute(std::filesystem::path(corpus ? corpus : "none") / "locomotion");
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) paths.insert(entry.path());
  std::vector<std::shared_ptr<const Capture>> captures;
  captures.reserve(paths.size());
  for (std::filesystem::path path : paths) captures.push_back(real_capture(path.replace_extension().string()));
  return captures;
}

CrowdRecord watch_crowd(const std::shared_ptr<const Gait>& gait, const WanderSettings& settings, std::size_t count,
                        Seconds length, const std::function<void(const CrowdRecord&)>& each_hour) {
  constexpr int kFramesABeat = 3;
  constexpr Beat kBeatsAnHour = 36'000;
  Crowd crowd;
  std::vector<Watched> all;
  std::vector<GroundPoint> taken;
  for (Crowd::Key key = 0; key < count; ++key) {
    const Placement room = find_room(settings, std::to_string(key), taken);
    const Waypoint start{.position = taken.emplace_back(room.shift()), .yaw = room.yaw()};
    const auto walk = std::make_shared<const Walk>(make_walk(*gait, {start}, route_to_rest(start)));
    crowd.join(key, gait, std::make_shared<const Wander>(Wander{settings, std::to_string(key)}), *walk, {}, 0);
    all.push_back({.walks = {0, walk, walk}, .spot = start.position});
  }

  CrowdRecord record;
  for (Beat beat = 0; time_of_beat(beat) < length; ++beat) {
    for (const auto& [key, errand] : crowd.decide(beat, {}))
      all[key].walks.add(errand.walk(*gait, *all[key].walks.later));
    for (int frame = 0; frame < kFramesABeat; ++frame) {
      note_frame(gait->rig(), settings.area, time_of_beat(beat) + kBeat * frame / kFramesABeat, all, record);
    }
    if (each_hour && (beat + 1) % kBeatsAnHour == 0) each_hour(record);
  }
  return record;
}

}  // namespace mocapd::testing
