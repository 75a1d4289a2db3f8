#pragma once

#include <functional>
#include <map>

#include "engine/outlet.hpp"

namespace mocapd {

/// The characters that one subscriber has yet to be told have gone.
class Farewells {
 public:
  /// Between those that are said again, in case they were lost.
  static constexpr std::chrono::milliseconds kPause{100};

  bool empty() const { return unsaid_.empty(); }

  void add(CharacterId character, int times) { unsaid_[character] = {times}; }

  /// Says those that are due, but for any whose character `is_back`. They wait if the outlet has no room.
  void say(Outlet& outlet, RunId run_id, Clock::Time now, const std::function<bool(CharacterId)>& is_back);

 private:
  struct Unsaid {
    int times = 1;
    Clock::Time due = Clock::Time::min();
  };

  std::map<CharacterId, Unsaid> unsaid_;
};

}  // namespace mocapd
