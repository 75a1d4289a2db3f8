#include "timeline/timeline.hpp"

#include <algorithm>
#include <cassert>
#include <unordered_set>
#include <utility>

#include "motion/channels.hpp"
#include "timeline/timeline_compiler.hpp"

namespace mocapd {

Timeline::Timeline(std::shared_ptr<const Rig> rig, Playlist playlist,
                   std::span<const std::shared_ptr<const Take>> takes, const Timeline* earlier,
                   const std::stop_token& stop, Staging staging)
    : rig_(std::move(rig)), playlist_(std::move(playlist)) {
  assert(takes.size() == playlist_.items.size());
  const auto layout = std::make_shared<Layout>();
  layout->marks.staging = std::move(staging);
  layout_ = layout;
  const TimelineParts none;
  const TimelineParts& known = earlier != nullptr && earlier->rig_ == rig_ ? earlier->layout_->parts : none;
  TimelineCompiler(*this, *layout, known, stop).compile(takes);
  layout->needs = find_needs();
}

Timeline::Timeline(const Timeline& alike, Playlist playlist)
    : Timeline(alike.rig_, std::move(playlist), alike.layout_) {
  assert(!has_marks() && differ_only_in_ids(playlist_, alike.playlist_));
}

std::optional<std::size_t> Timeline::find_item(ItemId id) const {
  const auto item = std::ranges::find(playlist_.items, id, &Item::id);
  if (item == playlist_.items.end()) return std::nullopt;
  return static_cast<std::size_t>(item - playlist_.items.begin());
}

void Timeline::Needs::note(const Placement& placement) {
  turns = turns || std::abs(placement.yaw()) > 1e-7;
  shifts = shifts || glm::length(placement.shift()) > 1e-7;
}

Timeline::Needs Timeline::find_needs() const {
  Needs needs{.shifts = playlist_.in_place};
  std::unordered_set<const Take*> seen;
  for (const Play& play : layout_->first_pass) {
    if (const Take* take = play.cut->take.get(); seen.insert(take).second) needs.takes.push_back(take);
  }
  needs.note(layout_->next_pass);
  needs.plans_limbs = has_marks();  // A walk that is planned again is joined by a seam.
  for (const std::vector<Play>* pass : {&layout_->first_pass, &layout_->second_pass}) {
    for (const Play& play : *pass) {
      needs.note(play.placement);
      for (const Seam* seam : {play.seam_in, play.lap.seam}) {
        needs.plans_limbs = needs.plans_limbs || (seam != nullptr && seam->plans_limbs());
      }
      if (play.lap.seam) needs.note(play.lap.seam->junction().into);
    }
  }
  return needs;
}

void Timeline::add_channels(ChannelGains& gains, const Placement& base, bool plans_limbs) const {
  Needs needs = layout_->needs;
  needs.note(base);
  needs.plans_limbs = needs.plans_limbs || plans_limbs;
  const Rig& body = rig();
  const auto gain = [&](JointIndex joint, std::span<const Channel> channels) {
    gains.gain(index_in_file(body, joint), channels);
  };
  if (body.rehanging) body.rehanging->add_channels(gains);
  for (const Take* take : needs.takes) add_channels_of(*take, gains);
  for (std::size_t side = 0; needs.plans_limbs && side < 2; ++side) {
    const Leg& leg = body.humanoid->legs[side];
    const Limb& arm = body.humanoid->arms[side];
    for (const JointIndex joint : {leg.upper, leg.lower, leg.end, leg.tip.joint, arm.upper, arm.lower, arm.end}) {
      gain(joint, kRotationChannels);
    }
  }
  for (const JointIndex carrier : body.carriers) {
    if (needs.turns) gain(carrier, kRotationChannels);
    if (needs.turns || needs.shifts || needs.plans_limbs) gain(carrier, kPositionChannels);
  }
}

void Timeline::add_channels_of(const Take& take, ChannelGains& gains) const {
  const Skeleton& moved = take.clip->skeleton;
  for (JointIndex joint = 0; joint < moved.size(); ++joint)
    gains.gain(index_in_file(rig(), joint), moved[joint].channels);
}

TimeInPass Timeline::moment_after(Seconds seconds) const {
  if (!layout_->loops) {
    const bool finished = seconds + kBoundarySlack >= layout_->duration;
    return {0, finished ? layout_->duration : seconds, finished};
  }
  const double pass = std::floor((seconds + kBoundarySlack) / layout_->duration);
  return {static_cast<std::uint64_t>(pass), std::max(seconds - pass * layout_->duration, 0_s)};
}

std::optional<Wait> Timeline::wait_from(Seconds seconds) const {
  const TimeInPass moment = moment_after(seconds);
  const auto next = std::ranges::upper_bound(layout_->waits, moment.playhead + kBoundarySlack, {},
                                             [](const Wait& wait) { return wait.start + wait.lap; });
  const bool wraps = next == layout_->waits.end();
  if (layout_->waits.empty() || (wraps && !layout_->loops)) return std::nullopt;
  const Wait& wait = wraps ? layout_->waits.front() : *next;
  return Wait{static_cast<double>(moment.pass + (wraps ? 1 : 0)) * layout_->duration + wait.start, wait.lap};
}

Quat Timeline::heading_in(const Play& play, Seconds seconds) {
  const Quat own = play.cut->headings.at(play.cut->take_time(seconds));
  const Seconds left = play.cut->duration() - seconds;
  // A seam shares its turn between its two sides.
  const auto share = [](const Seam& seam, Seconds away) { return seam.turn() * eased((1 - away / seam.reach()) / 2); };
  if (play.seam_in != nullptr && seconds < play.seam_in->reach()) {
    return own * yaw_rotation(-share(*play.seam_in, seconds));
  }
  if (play.seam_out != nullptr && left < play.seam_out->reach()) return own * yaw_rotation(share(*play.seam_out, left));
  return own;
}

std::size_t Timeline::play_at(const TimeInPass& moment) const {
  assert(moment.playhead >= 0_s);
  return static_cast<std::size_t>(std::ranges::upper_bound(layout_->starts, moment.playhead + kBoundarySlack) -
                                  layout_->starts.begin()) -
         1;
}

TimedPlay Timeline::play(std::size_t index) const {
  assert(index < plays());
  const Play& play = layout_->first_pass[index];
  return {play.item, layout_->starts[index], play.cut, play.lap.seam != nullptr};
}

Timeline::Play Timeline::play_as_of(std::size_t index, const TimeInPass& moment) const {
  Play play = (moment.pass == 0 ? layout_->first_pass : layout_->second_pass)[index];
  if (moment.entrance != Entrance::Seam) play.seam_in = moment.entrance == Entrance::Lap ? play.lap.seam : nullptr;
  if (moment.waiting) {
    play.cut = play.lap.cut;
    play.seam_out = play.lap.seam;
  }
  if (moment.lap > 0) play.placement = play.placement * play.lap.seam->junction().into.repeated(moment.lap);
  if (moment.pass > 1) play.placement = layout_->next_pass.repeated(moment.pass - 1) * play.placement;
  return play;
}

double Timeline::yaw_at(const TimeInPass& moment) const {
  const std::size_t index = play_at(moment);
  if (walk_of(index) != nullptr) return yaw_between(kNoRotation, steady_heading_at(moment));
  return play_as_of(index, moment).placement.yaw();
}

Placement Timeline::home_for(const std::optional<Placement>& start) const {
  if (!start || has_marks()) return {};
  const double to_forward = turn_between(entry(), forward_alignment(rig()), Match::Heading);
  return Placement::taking(entry().position, start->shift(), to_forward + start->yaw());
}

Quat Timeline::heading_at(const TimeInPass& moment) const {
  const std::size_t index = play_at(moment);
  const Play play = play_as_of(index, moment);
  const Seconds take_time =
      play.cut->take_time(std::clamp(moment.playhead - layout_->starts[index], 0_s, play.cut->duration()));
  return yaw_rotation(play.placement.yaw()) * mocapd::heading_at(rig(), *play.cut, play.cut->course, take_time);
}

Quat Timeline::steady_heading_at(const TimeInPass& moment) const {
  const std::size_t index = play_at(moment);
  const Play play = play_as_of(index, moment);
  return play.placement.rotation() *
         heading_in(play, std::clamp(moment.playhead - layout_->starts[index], 0_s, play.cut->duration()));
}

Seconds Timeline::locate(const TimeInPass& moment, const Placement& base, Sampling& sampling) const {
  const std::size_t index = play_at(moment);
  const Play play = play_as_of(index, moment);
  const Seconds seconds = std::clamp(moment.playhead - layout_->starts[index], 0_s, play.cut->duration());
  const Seconds left = play.cut->duration() - seconds;
  sampling = {.rig = &rig(),
              .cut = play.cut->borrowed(),
              .start = layout_->starts[index],
              .heading = sampling.heading ? std::optional(heading_in(play, seconds)) : std::nullopt,
              .placement = play.placement,
              .held_at = playlist_.in_place ? std::optional(entry().position) : std::nullopt,
              .base = base};

  Seconds lasts = left - (play.seam_out != nullptr ? play.seam_out->reach() : 0_s);
  if (play.seam_in != nullptr && seconds < play.seam_in->reach()) {
    sampling.seam = play.seam_in;
    sampling.seam_time.after = true;
    sampling.placement = play.placement * play.seam_in->back();
    if (sampling.heading) *sampling.heading *= play.seam_in->junction().into.rotation();
    lasts = std::min(play.seam_in->reach() - seconds, left);
  } else if (play.seam_out != nullptr && left < play.seam_out->reach()) {
    sampling.seam = play.seam_out;
    lasts = left;
  }
  sampling.move_to(moment.playhead);
  return moment.finished ? kForever : lasts;
}

void Timeline::sample(const TimeInPass& moment, const Placement& base, Figure& figure) const {
  Sampling sampling{.heading = figure.heading};
  locate(moment, base, sampling);
  sampling.make(figure);
}

}  // namespace mocapd
