#include "steering/crowd/crowd.hpp"

#include <utility>

#include "steering/walk/walk_maker.hpp"

namespace mocapd {
namespace {

constexpr Seconds kLeastRest = 0.4_s;
constexpr int kPlacesTried = 6;
constexpr int kPlacesTriedHemmedIn = 40;
constexpr Seconds kPatience = 16_s;
constexpr double kSpotRadius = 1.05;  ///< Metres.
constexpr int kEscapesTried = 24;
constexpr Beat kBetweenEscapes = 3;
constexpr double kHurry = 1.3;  ///< Over its usual pace, when it has to get out of the way.

/// A track has a point for each beat, and a route bends a little between them. It is metres.
constexpr double kCornerCutting = 0.004;

GroundTrack track_of(const Route& route, Seconds start, const Crowd::Clock& clock, Beat from) {
  std::vector<GroundPoint> points;
  for (Beat beat = from;; ++beat) {
    const Seconds time = clock.at(beat) - start;
    points.push_back(route.at(std::min(time, route.duration())).position);
    if (time >= route.duration() || clock.speed == 0) return {from, std::move(points)};
  }
}

/// The usual one is an easy stroll.
double pace_of(const Gait& gait, const Wander& wander) {
  return wander.settings.pace.value_or(0.9 * gait.survey().pace);
}

}  // namespace

void Crowd::join(Key key, std::shared_ptr<const Gait> gait, std::shared_ptr<const Wander> wander, const Walk& walk,
                 const Clock& clock, Beat now) {
  Route route;
  for (Seconds time{}; time <= walk.arrival; time += Route::kStep)
    route.points.push_back(walk.waypoint_at(walk.start + time));
  Dice dice = wander->dice();
  // One that is noticed a beat or two late does just what it would have done.
  const Seconds since = clock.at(now) < walk.start + kLeastRest ? walk.start : clock.at(now);
  const Seconds restless_from = since + Seconds(dice.between(kLeastRest.count(), 4));
  const double sway = kWidestSwayOfWalks * gait->rig().size() + kCornerCutting;
  GroundTrack track = track_of(route, walk.start, clock, now);
  members_.insert_or_assign(key, Member{std::move(gait), std::move(wander), dice, clock, std::move(route), walk.start,
                                        restless_from, std::move(track), sway, walk.waypoints.back().position, since});
}

void Crowd::set_clock(Key key, const Clock& clock, Beat now) {
  Member& member = members_.at(key);
  if (clock.speed == member.clock.speed && std::chrono::abs(clock.at(now) - member.clock.at(now)) < 1e-6_s) return;
  member.clock = clock;
  member.track = track_of(member.route, member.start, clock, now);
  for (auto& [other_key, other] : members_) other.may_be_misplaced = true;
}

Crowd::Trouble Crowd::trouble_of(const Member& member, const GroundTrack& track, bool is_checked) const {
  const double avoid = member.wander->settings.avoid;
  Trouble trouble;
  for (const GroundTrack* obstacle : avoid > 0 ? obstacles_ : obstacles_.first(0)) {
    trouble.with_obstacles += track.crowding(*obstacle, avoid + 2 * member.sway, from_);
  }
  if (is_checked) return trouble;
  trouble.with_area = track.straying(member.area(), from_);
  for (const auto& [key, other] : members_) {
    const double apart = std::max(avoid, other.wander->settings.avoid);
    if (&other == &member || apart == 0) continue;
    trouble.with_members += track.crowding(other.track, apart + member.sway + other.sway, from_);
  }
  return trouble;
}

const Crowd::Member* Crowd::first_in_line(const Member& member) const {
  const Member* first = nullptr;
  for (const Member* other : hemmed_in_) {
    const bool is_near = glm::distance(member.track.end(), other->track.end()) < other->room();
    if (is_near && (first == nullptr || stay_of(*other) > stay_of(*first))) first = other;
  }
  return first;
}

std::vector<Post> Crowd::posts_around(const Member& member) const {
  constexpr Beat kSoon = 25;
  const double avoid = member.wander->settings.avoid;
  std::vector<Post> posts;
  const auto add = [&](const GroundTrack& track) {
    const bool stays = glm::distance(track.at(from_ + kSoon), track.end()) < 0.1;
    const bool is_near = glm::distance(track.end(), member.track.at(from_)) < 10 + avoid;
    if (avoid > 0 && stays && is_near) posts.push_back({track.end(), avoid + 2 * member.sway});
  };
  for (const GroundTrack* obstacle : obstacles_) add(*obstacle);
  for (const auto& [key, other] : members_) {
    if (&other != &member) add(other.track);
  }
  return posts;
}

Errand Crowd::blank_errand(const Member& member) const {
  const Seconds start = member.clock.at(from_);
  return {start, member.route.at(std::min(start - member.start, member.route.duration()))};
}

Crowd::Option Crowd::option_for(const Member& member, Errand errand) const {
  Route route = errand.route(*member.gait);
  GroundTrack track = track_of(route, errand.start, member.clock, from_);
  const Trouble trouble = trouble_of(member, track);
  return {std::move(errand), std::move(route), std::move(track), trouble};
}

std::optional<Crowd::Option> Crowd::next_errand(Member& member) {
  Errand errand = blank_errand(member);
  const Member* first = first_in_line(member);
  const bool must_move = first != nullptr;
  if (std::exchange(member.has_just_walked, false) && !must_move && !member.wander->idles.empty() &&
      member.dice.between(0, 1) < 0.7) {
    Errand idling = errand;
    idling.idle = choose_idle(*member.wander, member.dice);
    if (Option option = option_for(member, idling); option.trouble.total() == 0) return option;
  }
  std::vector<Post> posts = posts_around(member);
  for (const Member* other : hemmed_in_) {
    // Nobody comes nearer to one that has waited longer.
    const bool gives_way = other != &member && (!must_move || other == first);
    if (gives_way) posts.push_back({other->track.end(), other->room()});
  }
  for (int tries = 0; tries < (must_move ? kPlacesTriedHemmedIn : kPlacesTried); ++tries) {
    const std::optional<Mark> mark = choose_place(errand.from, member.area(), posts, member.dice);
    // Shuffling about is the last resort of one that needs to get out.
    if (!mark || (must_move && 2 * tries < kPlacesTriedHemmedIn && glm::distance(*mark->to, member.spot) < kSpotRadius))
      continue;
    errand.mark = *mark;
    errand.mark.pace = std::min(pace_of(*member.gait, *member.wander) * member.dice.between(0.85, 1.15),
                                member.gait->survey().top_pace);
    if (Option option = option_for(member, errand); option.trouble.total() == 0) return option;
  }
  member.restless_from = errand.start + Seconds(member.dice.between(0.1, must_move ? 0.3 : 0.8));
  return std::nullopt;
}

std::optional<Crowd::Option> Crowd::escape(Member& member, const Trouble& trouble) {
  member.next_escape = from_ + kBetweenEscapes;
  const std::vector<Post> posts = posts_around(member);
  Errand errand = blank_errand(member);
  std::optional<Option> best;
  // A slight gain is not worth a change of mind on the way.
  double to_beat = (from_ < member.track.last() ? 0.8 : 0.999) * trouble.total();
  // The first try is to stop.
  for (int tries = 0; tries < kEscapesTried && to_beat > 0; ++tries) {
    Option option = option_for(member, errand);
    const bool is_no_worse = option.trouble.with_members <= trouble.with_members;
    if (is_no_worse && (option.trouble.with_area == 0 || trouble.with_area > 0) && option.trouble.total() < to_beat) {
      to_beat = option.trouble.total();
      best = std::move(option);
    }
    errand.mark = choose_place(errand.from, member.area(), posts, member.dice).value_or(Mark());
    errand.mark.pace = std::clamp(pace_of(*member.gait, *member.wander) * member.dice.between(1, kHurry),
                                  member.gait->survey().pace, member.gait->survey().top_pace);
  }
  return best;
}

std::optional<Crowd::Option> Crowd::choose(Member& member) {
  if (from_ < member.next_escape) return std::nullopt;
  const Trouble trouble = trouble_of(member, member.track, !member.may_be_misplaced);
  member.may_be_misplaced = trouble.with_members + trouble.with_area > 0;
  if (trouble.total() > 0) return escape(member, trouble);
  return member.clock.at(from_) < member.restless_from ? std::nullopt : next_errand(member);
}

std::vector<std::pair<Crowd::Key, Errand>> Crowd::decide(Beat now, std::span<const GroundTrack* const> obstacles,
                                                         const std::function<bool(Key)>& is_held) {
  from_ = now + kLead;
  obstacles_ = obstacles;
  hemmed_in_.clear();
  for (const auto& [key, member] : members_) {
    if (member.clock.speed > 0 && stay_of(member) > kPatience) hemmed_in_.push_back(&member);
  }
  std::vector<std::pair<Key, Errand>> errands;
  for (auto& [key, member] : members_) {
    // A walk has to begin before another can follow it.
    if (member.clock.speed == 0 || member.clock.at(now) < member.start || (is_held && is_held(key))) continue;
    std::optional<Option> option = choose(member);
    if (!option) continue;
    member.has_just_walked = option->errand.mark.to.has_value();
    const bool may_idle = member.has_just_walked && !member.wander->idles.empty();
    member.restless_from = option->errand.start + option->route.duration() +
                           Seconds(member.dice.between(kLeastRest.count(), may_idle ? 1.5 : 4));
    if (glm::distance(option->track.end(), member.spot) > kSpotRadius) {
      member.spot = option->track.end();
      member.at_spot_since = option->errand.start + option->route.duration();
    } else if (option->errand.idle) {
      member.at_spot_since += option->route.duration();  // It is there by choice.
    }
    member.route = std::move(option->route);
    member.start = option->errand.start;
    member.track = std::move(option->track);
    errands.emplace_back(key, std::move(option->errand));
  }
  return errands;
}

}  // namespace mocapd
