// The methods of Draft that change layers and aims.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "program/aims/aim_edits.hpp"
#include "program/evaluation.hpp"
#include "program/layers/layer_edits.hpp"
#include "stage/draft.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

void check_input_name(const CompileContext& context, const std::string& input) {
  if (std::ranges::count(context.inputs, input) > 0) return;
  throw InputError(
      Fault::NotConfigured,
      fmt::format("no input is named {}; {}", in_quotes(input),
                  context.inputs.empty() ? R"(the stage started with no "inputs")" : suggestion(input, context.inputs)),
      "input");
}

}  // namespace

void Draft::set_layer(CharacterId id, const LayerSettings& settings, LayerStart start) {
  alter(id, [&](Character& character) {
    give_layer(character, settings, start, time_);
    if (is_opening_) character.open(0);
  });
}

void Draft::remove_layer(CharacterId id, const std::string& name, std::optional<Seconds> fade) {
  change_program(id, [&](Program& program) { mocapd::remove_layer(program, name, fade, time_); });
}

void Draft::resume_layer(CharacterId id, const LayerSettings& settings, const LayerProgress& progress) {
  alter(id, [&](Character& character) {
    give_layer(character, settings, LayerStart::Afresh, time_);
    character.change_program(time_,
                             [&](Program& program) { mocapd::resume_layer(program, settings.name, progress, time_); });
  });
}

void Draft::follow_performers(CharacterId id, const PerformerLookup& performer_at, const LiveTime& now,
                              std::vector<std::string>& warnings) {
  alter(id, [&](Character& character) {
    BindingReport report;
    character.change_program(time_, [&](Program& program) {
      report = mocapd::follow_performers(program, performer_at, now, character.idle_fingers());
    });
    character.body = with_curves(character.body, report.gained_curves);
    for (const std::string& warning : report.warnings) {
      warnings.push_back(fmt::format("for {}, {}", in_quotes(character.name), warning));
    }
  });
}

void Draft::set_aim(CharacterId id, const AimSettings& settings) {
  change_program(id, [&](Program& program) { mocapd::set_aim(program, settings, context_.targets, time_); });
}

void Draft::resume_aim(CharacterId id, const AimSettings& settings) {
  set_aim(id, settings);
  change_program(id, open_aims);
}

void Draft::remove_aim(CharacterId id, AimPart part, std::optional<Seconds> fade) {
  change_program(id, [&](Program& program) { mocapd::remove_aim(program, part, fade, time_); });
}

void Draft::release_aims_at(CharacterId target) {
  const Cast before = cast_;
  const std::string& name = before[target].name;
  EvaluationScratch scratch;
  const auto last_seen = [&](const AimPoint& at) {
    return point_on_character(at, {time_, &before.programs()}, scratch);
  };
  // What this makes of a character depends on another, so no earlier result will do.
  const DraftCache* earlier = std::exchange(options_.earlier, nullptr);
  for (const CharacterId id : before.ids()) {
    if (id == target || !before[id].program || !aims_at(*before[id].program, name)) continue;
    change_program(id, [&](Program& program) { let_go_of(program, name, last_seen, time_); });
  }
  options_.earlier = earlier;
}

void Draft::change_program(CharacterId id, const std::function<void(Program&)>& change) {
  alter(id, [&](Character& character) {
    character.change_program(time_, change);
    if (is_opening_) character.open(0);
  });
}

void Draft::give_layer(Character& character, const LayerSettings& settings, LayerStart start, FineTick time) {
  if (settings.is_live()) check_input_name(context_, settings.input);
  const Layer* old = start == LayerStart::Afresh ? nullptr : find_layer(*character.program, settings.name);
  std::shared_ptr<const Timeline> timeline;
  if (old != nullptr && old->clip && old->settings->playlist == settings.playlist) {
    timeline = old->clip->timeline;  // Its clips may have left the library.
  } else if (!settings.is_live()) {
    timeline = compile_layer(character, settings, settings.playlist);
  }
  const Layer layer = make_layer(settings, *character.body, timeline);
  character.change_program(
      time, [&](Program& program) { mocapd::set_layer(program, layer, time, start == LayerStart::Afresh); });
  if (settings.ends_by_itself()) character.note_gesture(settings.name);
}

std::shared_ptr<const Timeline> Draft::compile_layer(const Character& character, const LayerSettings& settings,
                                                     Playlist playlist) {
  return settings.is_list ? compile(character, std::move(playlist)) : compile_alone(character, std::move(playlist));
}

void Draft::give_layers_and_aims(Character& character, const CharacterSettings& settings, FineTick time) {
  if (settings.layers.empty() && settings.aims.empty()) return;
  if (!character.program) {
    throw InputError(Fault::InvalidValue, R"(needs the character to have a "rig" or a playlist)",
                     settings.layers.empty() ? "aims" : "layers");
  }
  for (std::size_t index = 0; index < settings.layers.size(); ++index) {
    under_index("layers", index, [&] { give_layer(character, settings.layers[index], LayerStart::Afresh, time); });
  }
  for (std::size_t index = 0; index < settings.aims.size(); ++index) {
    const auto aim = [&](Program& program) { mocapd::set_aim(program, settings.aims[index], context_.targets, time); };
    under_index("aims", index, [&] { character.change_program(time, aim); });
  }
  character.open(time);
}

std::vector<Layer> Draft::refreshed_layers(const Character& character) {
  std::vector<Layer> layers;
  for (const Layer& layer : character.layers()) {
    if (!layer.clip || !layer.is_listed(time_, context_.rate)) continue;
    Playlist playlist = refreshed(layer.clip->timeline->playlist());
    if (playlist == layer.clip->timeline->playlist()) continue;
    const LayerSettings& settings = *layer.settings;
    layers.push_back(make_layer(settings, *character.body, compile_layer(character, settings, std::move(playlist))));
  }
  return layers;
}

}  // namespace mocapd
