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
    : rig_(std::move(rig)), playlist_(std::move(playlist)), marks_{std::move(staging)} {
  assert(takes.size() == playlist_.items.size());
  const TimelineParts none;
  TimelineCompiler(*this, earlier != nullptr && earlier->rig_ == rig_ ? earlier->parts_ : none, stop).compile(takes);
  needs_ = find_needs();
}

void Timeline::Needs::note(const Placement& placement) {
  turns = turns || std::abs(placement.yaw()) > 1e-7;
  shifts = shifts || glm::length(placement.shift()) > 1e-7;
}

Timeline::Needs Timeline::find_needs() const {
  Needs needs{.shifts = playlist_.in_place};
  std::unordered_set<const Take*> seen;
  for (const Play& play : first_pass_) {
    if (const Take* take = play.cut->take.get(); seen.insert(take).second) needs.takes.push_back(take);
  }
  needs.note(next_pass_);
  needs.plans_limbs = has_marks();  // A walk that is planned again is joined by a seam.
  for (const std::vector<Play>* pass : {&first_pass_, &second_pass_}) {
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
  Needs needs = needs_;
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
  if (!loops_) {
    const bool finished = seconds + kBoundarySlack >= duration_;
    return {0, finished ? duration_ : seconds, finished};
  }
  const double pass = std::floor((seconds + kBoundarySlack) / duration_);
  return {static_cast<std::uint64_t>(pass), std::max(seconds - pass * duration_, 0_s)};
}

std::optional<Wait> Timeline::wait_from(Seconds seconds) const {
  const TimeInPass moment = moment_after(seconds);
  const auto next = std::ranges::upper_bound(waits_, moment.playhead + kBoundarySlack, {},
                                             [](const Wait& wait) { return wait.start + wait.lap; });
  const bool wraps = next == waits_.end();
  if (waits_.empty() || (wraps && !loops_)) return std::nullopt;
  const Wait& wait = wraps ? waits_.front() : *next;
  return Wait{static_cast<double>(moment.pass + (wraps ? 1 : 0)) * duration_ + wait.start, wait.lap};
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

Placement Timeline::sample_play(const Play& play, Seconds seconds, Figure& figure) {
  const Cut& cut = *play.cut;
  const Seconds take_time = cut.take_time(seconds);
  const Seconds left = cut.duration() - seconds;
  if (!figure.scales.empty()) cut.clip().sample_scales(take_time, figure.scales);
  figure.contacts = cut.take->contacts_at(take_time);
  if (figure.heading) figure.heading = heading_in(play, seconds);

  if (play.seam_in != nullptr && seconds < play.seam_in->reach()) {
    figure.contacts &=
        static_cast<Contacts>(~play.seam_in->sample(SeamTime::after_by(seconds.count()), figure.pose, figure.scratch));
    if (figure.heading) *figure.heading *= play.seam_in->junction().into.rotation();
    return play.placement * play.seam_in->back();
  }
  if (play.seam_out != nullptr && left < play.seam_out->reach()) {
    figure.contacts &=
        static_cast<Contacts>(~play.seam_out->sample(SeamTime::before_by(left.count()), figure.pose, figure.scratch));
  } else {
    cut.clip().sample(take_time, figure.pose);
  }
  return play.placement;
}

std::size_t Timeline::play_at(const TimeInPass& moment) const {
  assert(moment.playhead >= 0_s);
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, moment.playhead + kBoundarySlack) -
                                  starts_.begin()) -
         1;
}

TimedPlay Timeline::play(std::size_t index) const {
  assert(index < plays());
  const Play& play = first_pass_[index];
  return {play.item, starts_[index], play.cut, play.lap.seam != nullptr};
}

Timeline::Play Timeline::play_as_of(std::size_t index, const TimeInPass& moment) const {
  Play play = (moment.pass == 0 ? first_pass_ : second_pass_)[index];
  if (moment.entrance != Entrance::Seam) play.seam_in = moment.entrance == Entrance::Lap ? play.lap.seam : nullptr;
  if (moment.waiting) {
    play.cut = play.lap.cut;
    play.seam_out = play.lap.seam;
  }
  if (moment.lap > 0) play.placement = play.placement * play.lap.seam->junction().into.repeated(moment.lap);
  if (moment.pass > 1) play.placement = next_pass_.repeated(moment.pass - 1) * play.placement;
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
      play.cut->take_time(std::clamp(moment.playhead - starts_[index], 0_s, play.cut->duration()));
  return yaw_rotation(play.placement.yaw()) * mocapd::heading_at(rig(), *play.cut, play.cut->course, take_time);
}

Quat Timeline::steady_heading_at(const TimeInPass& moment) const {
  const std::size_t index = play_at(moment);
  const Play play = play_as_of(index, moment);
  return play.placement.rotation() *
         heading_in(play, std::clamp(moment.playhead - starts_[index], 0_s, play.cut->duration()));
}

void Timeline::sample(const TimeInPass& moment, const Placement& base, Figure& figure) const {
  assert(figure.pose.size() == rig().skeleton.size());
  const std::size_t index = play_at(moment);
  const Play play = play_as_of(index, moment);
  Placement placement =
      sample_play(play, std::clamp(moment.playhead - starts_[index], 0_s, play.cut->duration()), figure);
  figure.origin = GroundPoint(0);
  if (playlist_.in_place) placement = placement.shifted(entry().position - placement * figure.position(rig()));
  figure.stand(rig(), base * placement);
}

}  // namespace mocapd
