#pragma once

#include "tests/control/directed_stage.hpp"

namespace mocapd::testing {

/// A directed stage whose characters have a gait. It keeps the way that each pelvis goes.
class WalkingStage : public DirectedStage {
 public:
  explicit WalkingStage(bool has_show = false)
      : DirectedStage({.characters = 0,
                       .keeps_state = true,
                       .show = has_show ? std::optional(ShowConfig()) : std::nullopt,
                       .run_cue = run_cue}) {}

  void create(const std::string& name, Json more = Json::object()) {
    more.update({{"character", name}, {"gait", "walker"}});
    if (!more.contains("wander")) more.emplace("place", Json{{"x", 0}, {"z", 0}});
    call("character.create", more);
  }

  /// `each_tick` is called before each.
  void play(double seconds, const std::function<void()>& each_tick = {}) {
    for (long tick = 0; tick < std::lround(60 * seconds); ++tick) {
      if (each_tick) each_tick();
      for (const auto& [name, joints] : next_picture()) films_[name].push_back(joints);
    }
  }

  /// Those of the joints that are yet to be sent follow from no earlier ones.
  void forget() { films_.clear(); }

  /// So many ticks ago.
  GroundPoint pelvis(const std::string& name = "ada", std::size_t ago = 0) const {
    const auto& film = films_.at(name);
    return ground_of(film.at(film.size() - 1 - ago)[0]);
  }

  /// In degrees, by the line between the hips of the gait's rig.
  double yaw(const std::string& name = "ada") const {
    constexpr std::size_t kLeftHip = 2;
    constexpr std::size_t kRightHip = 7;
    const Vec3 left = films_.at(name).back()[kLeftHip] - films_.at(name).back()[kRightHip];
    return to_degrees(std::atan2(-left.z, left.x));
  }

  /// The most that any joint's step has changed from one tick to the next.
  float pop() const {
    float most = 0;
    for (const auto& [name, film] : films_) {
      for (std::size_t tick = 2; tick < film.size(); ++tick) {
        for (std::size_t joint = 0; joint < film[tick].size(); ++joint) {
          most = worse(most, glm::length(film[tick][joint] - 2.0F * film[tick - 1][joint] + film[tick - 2][joint]));
        }
      }
    }
    return most;
  }

  OrderedJson listed(std::size_t index = 0) { return call("character.list")["characters"].at(index); }

 private:
  std::map<std::string, std::vector<std::vector<Vec3>>> films_;
};

/// Metres. In the captured steps themselves, a joint's step changes by up to 3.1 cm.
inline constexpr float kLargestPop = 0.04F;

inline Json mark_at(double x, double z, double face) { return {{"to", {{"x", x}, {"z", z}}}, {"face", face}}; }

}  // namespace mocapd::testing
