#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "engine/tapes.hpp"
#include "program/signals/target_tapes.hpp"

namespace mocapd {

/// The named points that aims follow and wanderers avoid. Any thread but the tick's may use it.
class Targets {
 public:
  static constexpr std::size_t kMost = 1024;

  Targets(TickRate rate, TargetTapes& target_tapes, Tapes& tapes);
  ~Targets();
  Targets(const Targets&) = delete;
  Targets& operator=(const Targets&) = delete;

  /// Throws InputError if it is new and there are too many.
  void set(const std::string& name, const glm::dvec3& point);

  /// Where each was last put, along X and Z.
  std::vector<glm::dvec2> on_the_ground() const;

 private:
  class Follower;

  TickRate rate_;
  TargetTapes& target_tapes_;
  Tapes& tapes_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Follower>> followers_;
};

}  // namespace mocapd
