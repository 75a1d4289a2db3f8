#pragma once

#include <array>
#include <string_view>

#include "timeline/marks/walk.hpp"

namespace mocapd {

/// What moves a figure in place of its playlist, which waits.
struct Steering {
  enum class Kind { To, Move, Wander };

  /// Each one that is made has a new id.
  Steering(Kind of_kind, std::shared_ptr<const Walk> first_walk);

  Kind kind;
  /// Unless it goes to a mark, this is only the latest that was known. Those that follow it are signals.
  std::shared_ptr<const Walk> walk;
  /// The walks that follow on from this one's have it too.
  std::uint64_t id;

  bool is_live() const { return kind != Kind::To; }
};

inline constexpr std::array<std::string_view, 3> kSteeringNames = {"to", "move", "wander"};

}  // namespace mocapd
