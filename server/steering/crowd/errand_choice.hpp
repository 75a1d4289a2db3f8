#pragma once

// What a wanderer might do next. Whether it can is for the crowd to say.

#include "steering/crowd/wander.hpp"

namespace mocapd {

/// Something that stands in the way.
struct Post {
  GroundPoint position{0};
  double radius = 0;
};

/// A place in `area` that can be walked to between the posts. There is none if it finds no way out.
std::optional<Mark> choose_place(const Waypoint& from, const Area& area, std::span<const Post> posts, Dice& dice);

/// There must be idles.
Idle choose_idle(const Wander& wander, Dice& dice);

}  // namespace mocapd
