// How a run that has been put somewhere else than its timeline was planned for still reaches its marks.

#include <algorithm>

#include "support/error.hpp"
#include "timeline/playback/run.hpp"

namespace mocapd {
namespace {

/// A run that is carried on through an edit gathers a little rounding.
bool is_as_planned(const Placement& base, const GroundPoint& near) {
  return glm::distance(base * near, near) < 1e-3 && std::abs(base.yaw()) < 1e-4;
}

}  // namespace

WalkStart Run::walk_start_after(Seconds seconds) const {
  constexpr Seconds kStep = 1.0_s / 60;
  const auto figure_at = [&](Seconds time) {
    Figure figure(rest_pose(timeline_->rig().skeleton));
    figure.heading = kNoRotation;
    sample(std::max(time, 0_s), figure);
    return figure;
  };
  if (seconds == 0_s) return walk_start_between(timeline_->rig(), figure_at(kStep), figure_at(0_s), -kStep);
  const Seconds last = seconds - 10 * kBoundarySlack;  // Still in the play that ends there.
  const Seconds step = std::clamp(last, 0.001_s, kStep);
  return walk_start_between(timeline_->rig(), figure_at(last - step), figure_at(last), step);
}

std::optional<std::pair<Seconds, Run>> Run::next_reroute(const Timeline& planned) const {
  const TimeInPass now = moment_after(0_s);
  if (!timeline_->has_marks() || now.finished) return std::nullopt;
  const std::size_t playing = timeline_->play_at(now);
  const std::span<const std::size_t> marks = timeline_->mark_plays();
  const bool is_on_course = is_as_planned(base_, *timeline_->walk_of(marks.front())->mark.to);

  // The marks are counted on into the next pass.
  auto index =
      static_cast<std::size_t>(std::ranges::lower_bound(marks, playing + (is_on_course ? 1 : 0)) - marks.begin());
  const std::size_t end = marks.size() + (timeline_->loops() ? 1 : 0);
  const auto pass_of_mark = [&] { return now.pass + index / marks.size(); };
  while (is_on_course && index < end && timeline_->leads_into(pass_of_mark(), marks[index % marks.size()])) ++index;
  if (index >= end) return std::nullopt;

  const std::size_t play = marks[index % marks.size()];
  const Seconds time = static_cast<double>(pass_of_mark()) * timeline_->duration() + timeline_->play(play).start;
  if (wait_ && time > wait_->start + kBoundarySlack) return std::nullopt;
  const Seconds seconds = std::max(time - from_, 0_s);
  const TimeInPlay position{passes_before_ + pass_of_mark(), play};
  const bool is_unattended = !wait_ && timeline_->wait_from(timeline_->duration());
  const auto sequel = [&](const Run& run) { return std::pair(seconds, is_unattended ? run.without_waits() : run); };

  if (is_on_course && index == marks.size() && planned.later_passes()) {
    Run run(planned.later_passes(), position);
    run.blend_from({*this, seconds - 10 * kBoundarySlack, true}, kUsualLiveBlend);
    return sequel(run);
  }
  // What has been walked and held already is not done again.
  const Timeline& source = time < from_ ? *timeline_ : planned;
  const Seconds played = std::max(from_ - time, 0_s);
  const Mark mark = time < from_ ? source.walk_of(play)->mark_from(played) : source.walk_of(play)->mark;
  const Cut& cut = *source.play(play).cut;
  const Seconds hold = std::clamp(cut.duration() - played, 0_s, cut.hold);
  try {
    return sequel(Run(planned.rerouted(play, walk_start_after(seconds), mark, hold), position));
  } catch (const InputError&) {
    return std::nullopt;  // It is now too far from the mark to walk there, so it plays what was planned where it is.
  }
}

}  // namespace mocapd
