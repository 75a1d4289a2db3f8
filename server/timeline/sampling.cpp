#include "timeline/sampling.hpp"

#include <boost/container/static_vector.hpp>

#include "support/prefetcher.hpp"

namespace mocapd {
namespace {

/// `blend_of` picks the same kind of blend from each sampling.
template <class Pick>
void apply_blends(std::span<const BegunFigure> figures, Pick blend_of) {
  boost::container::static_vector<PoseInTransition, kernels::kMostLanes> poses;
  for (const auto& [sampling, figure] : figures) {
    if (const TimeInTransition blend = blend_of(*sampling)) poses.push_back({blend, &figure->pose, &figure->contacts});
  }
  if (!poses.empty()) apply_transitions(*figures.front().sampling->rig, {poses.data(), poses.size()});
}

}  // namespace

void Sampling::prefetch_parts(Prefetcher& prefetcher) const {
  prefetcher.fetch(cut.take.get());
  prefetcher.fetch(seam);
  prefetcher.fetch(live_blend.transition);
}

void Sampling::prefetch_motion(Prefetcher& prefetcher) const {
  if (const std::span contacts = cut.take->contacts; !contacts.empty()) {
    prefetcher.fetch(&contacts[FramePair(cut.clip().frame_at(take_time), contacts.size()).before]);
  }
  seam != nullptr ? seam->prefetch(seam_time, prefetcher) : cut.clip().prefetch(take_time, prefetcher);
  if (live_blend) live_blend.transition->prefetch(live_blend.time, prefetcher);
}

void Sampling::begin(Figure& figure) const {
  assert(figure.pose.size() == rig->skeleton.size());
  if (!figure.scales.empty()) cut.clip().sample_scales(take_time, figure.scales);
  figure.contacts = cut.take->contacts_at(take_time);
  figure.heading = heading;
  figure.origin = GroundPoint(0);
  seam != nullptr ? seam->sample(seam_time, figure.pose, figure.scratch) : cut.clip().sample(take_time, figure.pose);
}

void Sampling::make(Figure& figure) const {
  begin(figure);
  finish_figures(std::array{BegunFigure{this, &figure}});
}

GroundPoint Sampling::rough_position() const {
  GroundPoint point = ground_of(cut.clip().sample_world(take_time, rig->pelvis).position);
  if (seam != nullptr && seam_time.after) point = seam->junction().into * point;
  point = base * held_at.value_or(placement * point);
  return live_blend ? live_space * point : point;
}

void finish_figures(std::span<const BegunFigure> figures) {
  apply_blends(figures, [](const Sampling& sampling) {
    return sampling.seam != nullptr ? sampling.seam->transition_at(sampling.seam_time) : TimeInTransition();
  });
  for (const auto& [sampling, figure] : figures) {
    const Rig& rig = *sampling->rig;
    Placement placement = sampling->placement;
    if (sampling->held_at) placement = placement.shifted(*sampling->held_at - placement * figure->position(rig));
    figure->stand(rig, sampling->base * placement);
  }

  apply_blends(figures, [](const Sampling& sampling) { return sampling.live_blend; });
  for (const auto& [sampling, figure] : figures) {
    if (sampling->live_blend) figure->stand(*sampling->rig, sampling->live_space);
  }
}

}  // namespace mocapd
