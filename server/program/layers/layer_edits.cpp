#include "program/layers/layer_edits.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "program/layers/layer_blend.hpp"
#include "program/layers/takeovers.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

/// The curves that a timeline takes from their default weights at some time.
std::vector<CurveSum> curves_moved_by(const Timeline& timeline) {
  const std::vector<Curve>& curves = timeline.rig().skeleton.curves;
  std::vector<bool> is_moved(curves.size());
  for (const Take* take : curves.empty() ? std::span<const Take* const>() : timeline.takes()) {
    const Pose first = take->clip->pose_at_frame(0);
    for (const std::size_t curve : take->clip->tracks.moving_curves()) is_moved[curve] = true;
    for (std::size_t curve = 0; curve < curves.size(); ++curve) {
      if (first.curves[curve] != curves[curve].rest) is_moved[curve] = true;
    }
  }
  std::vector<CurveSum> sums;
  for (std::size_t curve = 0; curve < curves.size(); ++curve) {
    if (is_moved[curve]) sums.push_back({curve, {{curve}}});
  }
  return sums;
}

Pose first_pose_at_origin(const Timeline& timeline) {
  Figure figure(rest_pose(timeline.rig().skeleton));
  figure.heading = kNoRotation;
  timeline.sample({}, {}, figure);
  figure.stand(timeline.rig(), stance_of(timeline.rig(), figure).inverse());
  return figure.pose;
}

bool claims_hips(const Program& program, const Layer& layer) {
  return layer.would_take_over() && layer.selection->joints[anatomy_of(*program.rig).pelvis];
}

bool covers(const LayerEffect& upper, const LayerEffect& lower) {
  const auto joint_of = &Mask::Member::joint;
  return (upper.mask.has_hips || !lower.mask.has_hips) && upper.passed_curves.size() >= lower.passed_curves.size() &&
         std::ranges::includes(upper.mask.members, lower.mask.members, {}, joint_of, joint_of) &&
         std::ranges::includes(upper.curves, lower.curves, {}, &CurveSum::curve, &CurveSum::curve);
}

/// False if it has gone at once, since there was nothing of it to see.
bool start_leaving(Program& program, std::size_t index, Seconds fade, FineTick now) {
  Layer& layer = program.layers[index];
  const TickRate rate = program.base.rate();
  if (!layer.effect || layer.has_ended(now, rate)) {
    erase_layer(program, index);
    return false;
  }
  layer.leaving = fade;
  if (layer.live) return true;  // Where the performer is cannot be known ahead, so `follow_performers` does the rest.
  layer.weight = layer.weight.towards(0, now, rate.ticks_in(fade));
  if (layer.takeover) layer.takeover->until = std::min(layer.takeover->until, now);
  return true;
}

/// Of two layers that have one source.
bool differs_only_in_weight(const Program& program, const Layer& a, const Layer& b) {
  return *a.selection == *b.selection && a.settings->mode == b.settings->mode &&
         claims_hips(program, a) == claims_hips(program, b) && (!a.clip || a.clip->timeline == b.clip->timeline);
}

/// Gestures do not count, since whether one has ended depends on the transport, which an outline does not follow.
void check_room_for_layer(const Program& program) {
  const auto lasting = std::ranges::count_if(program.layers, std::not_fn(&Layer::is_passing));
  if (std::cmp_greater_equal(lasting, kMostLayers)) refuse_more_layers();
}

/// Gestures and changes that come faster than they go would pile up, so the lowest is cut short.
void thin_out_layers(Program& program, FineTick now) {
  const auto is_gesture = [](const Layer& layer) { return layer.is_passing() && !layer.leaving; };
  const auto is_going = [](const Layer& layer) { return layer.leaving.has_value(); };
  const auto are_too_many = [&](auto is_one) {
    return std::cmp_greater(std::ranges::count_if(program.layers, is_one), kMostLayers);
  };
  const auto lowest = [&](auto is_one) {
    return static_cast<std::size_t>(std::ranges::find_if(program.layers, is_one) - program.layers.begin());
  };
  if (are_too_many(is_gesture)) {
    const std::size_t gesture = lowest(is_gesture);
    start_leaving(program, gesture, program.layers[gesture].settings->fade_seconds(), now);
  }
  if (are_too_many(is_going)) erase_layer(program, lowest(is_going));
}

/// As near to `wanted` as can be. A clip that takes over goes beneath any performer who would, since it could not know
/// where they had gone.
std::size_t place_for_layer(const Program& program, const Layer& layer, std::size_t wanted) {
  for (std::size_t index = 0; claims_hips(program, layer) && index < program.layers.size(); ++index) {
    const Layer& other = program.layers[index];
    if (!claims_hips(program, other) || other.clip.has_value() == layer.clip.has_value()) continue;
    wanted = layer.clip ? std::min(wanted, index) : std::max(wanted, index + 1);
  }
  return wanted;
}

}  // namespace

Layer make_layer(LayerSettings settings, const Body& body, std::shared_ptr<const Timeline> timeline) {
  auto selection = std::make_shared<const Selection>(select(settings.mask, body));
  Layer layer{std::make_shared<const LayerSettings>(std::move(settings)), std::move(selection)};
  layer.weight = Fade(layer.settings->weight);
  if (!timeline) return layer;

  LayerEffect effect{Mask(timeline->rig(), *layer.selection, layer.would_take_over())};
  if (layer.selection->has_curves) effect.curves = curves_moved_by(*timeline);
  effect.reference = first_pose_at_origin(*timeline);
  effect.mask.centre_on(effect.reference);
  layer.effect = std::make_shared<const LayerEffect>(std::move(effect));
  const Seconds fade = std::min(layer.settings->fade_seconds(), timeline->duration() / 2);
  layer.clip = {std::move(timeline), fade};
  return layer;
}

std::size_t index_of_layer(const Program& program, const std::string& name) {
  const auto is_it = [&](const Layer& layer) { return !layer.leaving && layer.settings->name == name; };
  return static_cast<std::size_t>(std::ranges::find_if(program.layers, is_it) - program.layers.begin());
}

const Layer* find_layer(const Program& program, const std::string& name) {
  const std::size_t index = index_of_layer(program, name);
  return index < program.layers.size() ? &program.layers[index] : nullptr;
}

void refuse_more_layers() {
  throw InputError(Fault::Limit, fmt::format("the character has its limit of {} layers", kMostLayers));
}

void set_layer(Program& program, Layer layer, FineTick now, bool restarts) {
  const TickRate rate = program.base.rate();
  const std::shared_ptr<const LayerSettings> settings = layer.settings;
  const FineTick fade = rate.ticks_in(settings->fade_seconds());
  bool fades_by_own_time = settings->ends_by_itself();
  if (layer.clip) {
    layer.clip->clock = {.anchor = now, .speed = program.base.speed(), .start = program.base.status_at(now).playhead};
  }

  std::size_t index = index_of_layer(program, settings->name);
  if (index < program.layers.size()) {
    Layer& old = program.layers[index];
    const bool plays_on = old.settings->playlist == settings->playlist && old.settings->input == settings->input &&
                          !(restarts && settings->ends_by_itself());
    if (plays_on && differs_only_in_weight(program, old, layer)) {
      if (settings->weight != old.weight.goal()) old.weight = old.weight.towards(settings->weight, now, fade);
      old.settings = settings;
      return;
    }
    if (plays_on && old.clip) layer.clip = {layer.clip->timeline, old.clip->fade, old.clip->clock};
    fades_by_own_time = fades_by_own_time && !plays_on;
    if (start_leaving(program, index, settings->fade_seconds(), now)) ++index;
    plan_takeovers(program, now);
  }
  if (!settings->ends_by_itself()) check_room_for_layer(program);

  if (layer.clip && !fades_by_own_time) layer.weight = Fade().towards(settings->weight, now, fade);
  const bool takes_over = layer.clip && claims_hips(program, layer);
  index = place_for_layer(program, layer, index);
  program.layers.insert(program.layers.begin() + static_cast<std::ptrdiff_t>(index), std::move(layer));
  link_crossfade(program, index);
  if (takes_over) anchor_takeover(program, index, now.later_by(FineTick::of(fade.count() / 2)));
  thin_out_layers(program, now);
}

void remove_layer(Program& program, const std::string& name, std::optional<Seconds> fade, FineTick now) {
  const std::size_t index = index_of_layer(program, name);
  if (index == program.layers.size()) return;
  start_leaving(program, index, fade.value_or(program.layers[index].settings->fade_seconds()), now);
}

void erase_layer(Program& program, std::size_t index) {
  if (index > 0 && !program.layers[index].gives_way) program.layers[index - 1].gives_way = false;
  program.layers.erase(program.layers.begin() + static_cast<std::ptrdiff_t>(index));
}

void erase_layers_if(Program& program, const std::function<bool(const Layer&)>& goes) {
  for (std::size_t index = program.layers.size(); index-- > 0;) {
    if (goes(program.layers[index])) erase_layer(program, index);
  }
}

void link_crossfade(Program& program, std::size_t index) {
  if (index == 0) return;
  Layer& old = program.layers[index - 1];
  const Layer& next = program.layers[index];
  old.gives_way = old.leaving && old.settings->name == next.settings->name && next.effect &&
                  old.settings->mode == LayerMode::Override && next.settings->mode == LayerMode::Override &&
                  covers(*next.effect, *old.effect);
}

void catch_up_layers(Program& program, FineTick now) {
  for (std::size_t index = 0; index < program.layers.size(); ++index) {
    std::optional<Takeover>& takeover = program.layers[index].takeover;
    if (!takeover || takeover->has_handed_back || now < takeover->until) continue;
    carry_beneath(program, index, takeover->move);
    takeover->has_handed_back = true;
  }
  // One that the character came on with stays, unseen, since a seek brings it back.
  erase_layers_if(program, [&](const Layer& layer) {
    if (!layer.clip) return false;
    return layer.leaving ? now >= layer.weight.end()
                         : layer.has_ended(now, program.base.rate()) && !layer.clip->clock.is_opening;
  });
}

void keep_performers(Program& program, const Program& shown, bool keeps_places, FineTick now) {
  for (const Layer& old : shown.layers) {
    if (!old.live) continue;
    const std::size_t index = index_of_layer(program, old.settings->name);
    const bool stays = !old.leaving && index < program.layers.size() && !program.layers[index].live &&
                       program.layers[index].settings->input == old.settings->input &&
                       differs_only_in_weight(program, old, program.layers[index]);
    if (stays) {
      Layer& layer = program.layers[index];
      layer.effect = old.effect;
      layer.live = old.live;
      layer.takeover = old.takeover;
      if (layer.takeover && !keeps_places) anchor_takeover(program, index, now);
      if (layer.takeover) layer.takeover->from = now;
    } else if (keeps_places) {
      Layer& going = *program.layers.insert(program.layers.begin() + static_cast<std::ptrdiff_t>(index), old);
      going.leaving = old.leaving.value_or(old.settings->fade_seconds());
      going.gives_way = false;
      link_crossfade(program, index);
    }
  }
}

void drop_passing_layers(Program& program) { erase_layers_if(program, std::mem_fn(&Layer::is_passing)); }

}  // namespace mocapd
