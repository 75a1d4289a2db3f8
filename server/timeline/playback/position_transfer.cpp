#include "timeline/playback/position_transfer.hpp"

#include <algorithm>
#include <unordered_map>

namespace mocapd {
namespace {

TimeInPlay start_of_play(const Timeline& timeline, std::size_t play, std::uint64_t pass) {
  if (play < timeline.plays()) return {pass, play};
  if (timeline.loops()) return {pass + 1, 0};
  const std::size_t last = timeline.plays() - 1;
  return {.pass = pass, .play = last, .seconds = timeline.play(last).cut->duration(), .released = true};
}

/// The index in `after` of whatever has taken the place of a removed item.
std::size_t successor(const Timeline& before, std::size_t removed, const Timeline& after) {
  std::unordered_map<ItemId, std::size_t> indices;
  for (const Item& item : after.playlist().items) indices.emplace(item.id, indices.size());
  while (removed-- > 0) {
    if (const auto kept = indices.find(before.playlist().items[removed].id); kept != indices.end())
      return kept->second + 1;
  }
  return 0;
}

/// The seconds into `to` at which it is at the moment of the take that `from` is at after `seconds`.
Seconds same_moment(const Cut& from, Seconds seconds, const Cut& to) {
  if (from.in == to.in && from.out == to.out && from.speed == to.speed) return seconds;
  const Seconds held = std::max(seconds - (from.out - from.in) / from.speed, 0_s);
  const Seconds take_time = from.take_time(seconds);
  return (take_time - to.in) / to.speed + (take_time >= to.out ? held : 0_s);
}

/// Where it goes on when the walk that it is in has been planned again. A run then plans the rest from where it is.
TimeInPlay in_new_walk(const Timeline& before, TimeInPlay position, const Timeline& after, std::size_t play) {
  const TimedPlay old_play = before.play(position.play);
  const Walk* old = before.walk_of(position.play);
  const Walk* walk = after.walk_of(play);
  const Item& old_item = before.playlist().items[old_play.item];
  if (old_item.mark != after.playlist().items[after.play(play).item].mark) return {position.pass, play};
  const Seconds left = old_play.cut->duration() - position.seconds;
  if (left <= kBoundarySlack) return start_of_play(after, play + 1, position.pass);
  if (left < old_item.hold) {  // It has arrived, and has been held for a while.
    const Seconds seconds = walk->arrival + old_item.hold - left;
    if (seconds >= after.play(play).cut->duration()) return start_of_play(after, play + 1, position.pass);
    return {position.pass, play, seconds};
  }
  const std::size_t passed = walk->mark.via.size() - old->mark_from(position.seconds).via.size();
  return {position.pass, play, passed == 0 ? 0_s : walk->via_passed[passed - 1] + 0.001_s};
}

}  // namespace

TimeInPlay start_of_item(const Timeline& timeline, std::size_t index, std::uint64_t pass) {
  const std::span<const TimedItem> items = timeline.items();
  return start_of_play(timeline, index < items.size() ? items[index].first_play : timeline.plays(), pass);
}

Transfer transfer(const Timeline& before, const TimeInPlay& position, const Timeline& after) {
  if (before.items().empty() || after.items().empty()) return {};
  const TimedPlay old_play = before.play(position.play);
  const TimedItem& old_item = before.items()[old_play.item];
  const std::optional<std::size_t> kept = after.find_item(before.playlist().items[old_play.item].id);
  if (!kept) return {start_of_item(after, successor(before, old_play.item, after), position.pass)};

  const TimedItem& item = after.items()[*kept];
  TimeInPlay same = position;
  same.play = item.first_play + std::min(position.play - old_item.first_play, item.plays - 1);
  const TimedPlay play = after.play(same.play);
  if ((before.walk_of(position.play) || after.walk_of(same.play)) && old_play.cut->take != play.cut->take) {
    return {in_new_walk(before, position, after, same.play)};
  }
  if (before.playlist().items[old_play.item].clip != after.playlist().items[play.item].clip) {
    return {start_of_item(after, play.item, position.pass)};
  }
  same.seconds = same_moment(*old_play.cut, position.seconds, *play.cut);
  if (same.seconds < -kBoundarySlack) return {start_of_play(after, same.play, position.pass)};
  same.seconds = std::max(same.seconds, 0_s);

  const Seconds left = play.cut->duration() - same.seconds;
  const bool stays_finished =
      std::chrono::abs(left) < kBoundarySlack && same.play + 1 == after.plays() && !after.loops();
  const bool still_waits = play.waits && !position.released;
  if (left < kBoundarySlack && (still_waits || !stays_finished)) {
    return {start_of_play(after, still_waits ? same.play : same.play + 1, position.pass)};
  }
  return {same, old_play.cut->take == play.cut->take};
}

}  // namespace mocapd
