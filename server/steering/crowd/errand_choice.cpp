#include "steering/crowd/errand_choice.hpp"

namespace mocapd {
namespace {

// These are metres.
constexpr double kShortestStroll = 0.3;
constexpr double kLongestLeg = 5;
constexpr double kLongestWayBack = 30;  ///< At a time, for one that is outside its area.
constexpr double kShortOfPosts = 0.03;

constexpr Seconds kLongestIdle = 15_s;  ///< A stretch of a longer one is played.

GroundPoint direction_at(double yaw) { return {std::sin(yaw), std::cos(yaw)}; }

/// How far it can go straight before it meets a post or leaves the area. It may always move away from a post.
double free_distance(const GroundPoint& from, const GroundPoint& direction, const Area& area,
                     std::span<const Post> posts) {
  double free = kLongestLeg;
  for (int axis = 0; axis < 2; ++axis) {
    const double edge = direction[axis] > 0 ? area.most[axis] : area.least[axis];
    if (direction[axis] != 0) free = std::min(free, (edge - from[axis]) / direction[axis]);
  }
  for (const auto& [position, radius] : posts) {
    const double along = glm::dot(position - from, direction);
    const double aside_squared = glm::dot(position - from, position - from) - along * along;
    if (along > 0 && aside_squared < radius * radius) {
      free = std::min(free, along - std::sqrt(radius * radius - aside_squared));
    }
  }
  return free - kShortOfPosts;
}

struct Stretch {
  double yaw = 0;
  double length = 0;
};

/// The longest of a few at random, within `spread` of a yaw.
Stretch open_stretch(const GroundPoint& from, double yaw, double spread, const Area& area, std::span<const Post> posts,
                     Dice& dice) {
  constexpr int kLooks = 5;
  Stretch best;
  for (int look = 0; look < kLooks; ++look) {
    const double way = yaw + dice.between(-spread, spread);
    const double length = free_distance(from, direction_at(way), area, posts) * dice.between(0.5, 0.95);
    if (length > best.length) best = {way, length};
  }
  return best;
}

}  // namespace

std::optional<Mark> choose_place(const Waypoint& from, const Area& area, std::span<const Post> posts, Dice& dice) {
  if (const GroundPoint inside = area.nearest_to(from.position); inside != from.position) {
    const GroundPoint way =
        area.grown_by(-kShortOfPosts).nearest_to(dice.point_in(Area{inside, inside}.grown_by(2))) - from.position;
    return Mark{.to = from.position + way * std::min(kLongestWayBack / glm::length(way), 1.0)};
  }
  Stretch stretch = open_stretch(from.position, from.yaw, kPi, area, posts, dice);
  if (stretch.length < kShortestStroll) return std::nullopt;
  Mark mark{.to = from.position + direction_at(stretch.yaw) * stretch.length};

  while (stretch.length > 3 * kShortestStroll && mark.via.size() < 2 && dice.between(0, 1) < 0.6) {
    const Stretch next = open_stretch(*mark.to, stretch.yaw, to_radians(75), area, posts, dice);
    if (next.length < 3 * kShortestStroll) break;
    mark.via.push_back(*mark.to);
    *mark.to += direction_at(next.yaw) * next.length;
    stretch = next;
  }
  // Nobody is left staring at a wall.
  if (const GroundPoint ahead = *mark.to + 0.7 * direction_at(stretch.yaw); area.nearest_to(ahead) != ahead) {
    mark.faced = dice.point_in(area);
  }
  return mark;
}

Idle choose_idle(const Wander& wander, Dice& dice) {
  const GaitClip& clip = *wander.idles[dice.roll() % wander.idles.size()];
  const std::size_t all = clip.frames().size() - 1;
  const std::size_t length = std::min(all, static_cast<std::size_t>(kLongestIdle / clip.step()));
  const std::size_t first = dice.roll() % (all - length + 1);
  return {&clip, first, first + length};
}

}  // namespace mocapd
