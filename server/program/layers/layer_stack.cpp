#include "program/layers/layer_stack.hpp"

#include <algorithm>

#include "program/layers/layer_blend.hpp"

namespace mocapd {
namespace {

class LayerSampler {
 public:
  LayerSampler(const Program& program, FineTick time, const std::optional<TapePosition>& tapes)
      : layers_(program.layers),
        rig_(anatomy_of(*program.rig)),
        rate_(program.base.rate()),
        time_(time),
        tapes_(tapes) {}

  void apply(std::size_t index, Figure& source, Figure& figure) const {
    const Layer& layer = layers_[index];
    if (layer.takeover && !layer.takeover->has_handed_back && time_ >= layer.takeover->until) {
      figure.stand(rig_, layer.takeover->move);
    }
    const float weight = weight_of(index);
    if (weight == 0) return;

    const Mask& mask = layer.effect->mask;
    const Placement anchor = layer.takeover ? layer.takeover->anchor : Placement();
    source.heading = mask.needs_heading() ? std::optional(kNoRotation) : std::nullopt;
    if (layer.clip) {
      const Timeline& timeline = *layer.clip->timeline;
      timeline.sample(timeline.moment_after(layer.clip->clock.at(time_, rate_)), anchor, source);
      blend_joints(rig_, layer, weight, turn_to_source(layer, source, figure), source, figure);
      return blend_curves(layer, weight, source.pose.curves, figure);
    }

    const PerformerSample& sample = *layer.live->performer->tape.at(*tapes_);
    blend_curves(layer, weight, sample.pose.curves, figure);
    if (!layer.live->retargeter) return;
    (*layer.live->retargeter)(sample.pose, sample.world, source.pose, source.scratch);
    source.origin = GroundPoint(0);
    source.heading = yaw_rotation(sample.heading);
    source.contacts = sample.contacts;
    if (layer.takeover) source.stand(rig_, anchor);
    blend_joints(rig_, layer, weight, turn_to_source(layer, source, figure), source, figure);
  }

 private:
  double turn_to_source(const Layer& layer, const Figure& source, const Figure& figure) const {
    if (!layer.takeover) return 0;
    const Takeover& takeover = *layer.takeover;
    const bool is_going = takeover.has_handed_back || time_ >= takeover.until;
    const double own = is_going ? takeover.going_heading : takeover.coming_heading;
    const Quat lined_up = takeover.anchor.rotation() * yaw_rotation(own);
    const double of_source =
        layer.live ? layer.live->performer->tape.at(*tapes_)->heading - own : yaw_between(lined_up, *source.heading);
    return of_source - yaw_between(lined_up, *figure.heading);
  }

  float own_weight(const Layer& layer) const {
    const float weight = layer.weight.at(time_);
    if (layer.live) {
      const bool is_heard = tapes_ && layer.live->performer->tape.at(*tapes_) != nullptr;
      return is_heard ? weight * layer.live->presence.at(tapes_->tick) : 0;
    }
    if (!layer.settings->ends_by_itself()) return layer.clip ? weight : 0;

    const LayerClock& clock = layer.clip->clock;
    const Seconds played = clock.at(time_, rate_);
    const Seconds left = layer.clip->timeline->duration() - played;
    if (left <= 0_s) return 0;
    if (layer.clip->fade == 0_s) return weight;
    return weight * eased((clock.is_opening ? left : std::min(played, left)) / layer.clip->fade);
  }

  /// The layers that one gives way to will cover a part of it, so it is raised by as much.
  float weight_of(std::size_t index) const {
    const float own = own_weight(layers_[index]);
    float uncovered = 1;
    while (own > 0 && layers_[index].gives_way) uncovered -= own_weight(layers_[++index]);
    return own > 0 ? own / std::max(uncovered, own) : 0;
  }

  std::span<const Layer> layers_;
  const Rig& rig_;
  TickRate rate_;
  FineTick time_;
  const std::optional<TapePosition>& tapes_;
};

}  // namespace

void sample_layers(const Program& program, FineTick time, const std::optional<TapePosition>& tapes, Figure& figure,
                   Figure& source) {
  source.resize(figure.pose.size(), figure.pose.curves.size());
  const LayerSampler sampler(program, time, tapes);
  for (std::size_t index = 0; index < program.layers.size(); ++index) sampler.apply(index, source, figure);
}

}  // namespace mocapd
