#include "control/method.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "config/playlist_json.hpp"
#include "config/saved_playlists.hpp"
#include "control/changes.hpp"
#include "control/reports.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr int kOtherShard = -32004;

void add_what_every_change_has(Method& method) {
  method.parameters.push_back(
      {"at_tick", "integer", "The tick on which it is to land. If that is past, it lands now."});
  method.parameters.push_back({"dry_run", "boolean", "Check it, and change nothing."});
  method.result.insert(method.result.end(),
                       {{"tick", "integer", "Of the first frame that shows it.", true},
                        {"scheduled", "integer", "Its id, if it waits for its tick."},
                        {"late_ticks", "integer", "How long after at_tick it landed."},
                        {"dropped", "integer[]", "The scheduled changes that can no longer follow it."},
                        {"dry_run", "boolean", "Nothing was changed."},
                        {"saved", "boolean", "False if there is no state_dir, or the state could not be written."}});
}

std::vector<Method> make_table() {
  std::vector<Method> table;
  for (const auto part : {server_methods, clip_methods, character_methods, playlist_methods, transport_methods,
                          layer_methods, steering_methods, schedule_methods, show_methods, record_methods}) {
    std::ranges::move(part(), std::back_inserter(table));
  }
  for (Method& method : table) {
    if (std::holds_alternative<Alteration>(method.run) && !is_improvised(method.name)) {
      method.result.push_back(
          {"only", "'opening'|'present'", "In a show, if cues have left it fitting only one of the two."});
    }
    if (!std::holds_alternative<Query>(method.run)) add_what_every_change_has(method);
  }
  return table;
}

/// Any type that is not a plain one is checked by whatever reads it.
void check_type(const Field& field, std::string_view type) {
  if (type == "string") field.text();
  if (type == "boolean") field.boolean();
  if ((type == "number" || type == "integer") && !field.is_number()) field.fail_expecting("a number");
  if (type.ends_with("[]") && !field.json().is_array()) field.fail_expecting("a list");
}

OrderedJson make_call(const Method& method, const Json& call, StageDraft& draft) {
  return make_change(draft, method, Field(call.at("params")), Field(call)["playlists"]);
}

}  // namespace

std::span<const Method> methods() {
  static const std::vector<Method> table = make_table();
  return table;
}

const Method* method_named(std::string_view name) {
  const auto found = std::ranges::find(methods(), name, &Method::name);
  return found == methods().end() ? nullptr : &*found;
}

std::string no_such_method(const std::string& name) {
  std::vector<std::string> names;
  for (const Method& method : methods()) names.emplace_back(method.name);
  return fmt::format("there is no method {}; {}", in_quotes(name), suggestion(name, names));
}

void check_parameters(const Method& method, const Field& parameters) {
  std::vector<std::string_view> names;
  names.reserve(method.parameters.size());
  for (const Slot& slot : method.parameters) names.push_back(slot.name);
  parameters.allow(names);
  for (const Slot& slot : method.parameters) {
    const Field field = parameters[slot.name];
    if (field) check_type(field, slot.type);
    if (!field && slot.is_required) field.fail("is missing");
  }
}

OrderedJson call(Session& session, const Method& method, const Json& parameters) {
  const Field given(parameters);
  try {
    check_parameters(method, given);
  } catch (const InputError&) {
    if (method.name == "clip.add") session.upload.reset();  // The next piece would leave a hole.
    throw;
  }
  const Shard& shard = session.show().config().shard;
  check_name_on_shard(method, given, shard);
  if (is_for_another_shard(given, shard)) {
    throw MethodError(kOtherShard, "other_shard", shard.where_is(given["character"].text()));
  }
  if (const Query* query = std::get_if<Query>(&method.run)) return (*query)(session, given);

  Json rest = parameters.is_null() ? Json::object() : parameters;
  rest.erase("at_tick");
  rest.erase("dry_run");
  const auto whole = std::make_shared<Json>(Json{{"method", method.name}, {"params", std::move(rest)}});
  Json playlists;
  gather_playlists(method.name, given, session.show().config().playlists_dir, playlists);
  if (!playlists.is_null()) (*whole)["playlists"] = std::move(playlists);
  OrderedJson answer;
  Change change{.edit = [&](StageDraft& draft) { answer = make_call(method, *whole, draft); },
                .is_limited = true,
                .must_be_saved = !is_transport(Field(*whole)),
                .stop = session.stop_token()};
  if (const Field at_tick = given["at_tick"]) {
    change.timing = {static_cast<Tick>(at_tick.whole_number(0, kMostExactInteger)), whole, edit_for(whole)};
  }
  given["dry_run"].read_boolean(change.dry_run);

  const Receipt receipt = session.show().editor.make(change);
  OrderedJson result = {{"tick", receipt.tick}};
  if (receipt.scheduled) result["scheduled"] = *receipt.scheduled;
  result.update(answer);
  add_outcome(receipt, result);
  if (change.dry_run) result["dry_run"] = true;
  return result;
}

Edit edit_for(const std::shared_ptr<const Json>& call) {
  const Field name = Field(*call)["method"];
  const Method* method = method_named(name.text());
  if (method == nullptr || std::holds_alternative<Query>(method->run) || !call->contains("params")) {
    name.fail("is not a method that changes the stage");
  }
  check_parameters(*method, Field(call->at("params")));
  return [call, method](StageDraft& draft) { make_call(*method, *call, draft); };
}

std::vector<Slot> slots_around(std::vector<Slot> before, std::span<const KeyDescription> keys,
                               std::initializer_list<Slot> after) {
  for (const KeyDescription& key : keys) before.push_back({key.name, {}, key.meaning, key.is_required, &key});
  before.insert(before.end(), after);
  return before;
}

const Character& one_character(const Cast& cast, const Field& parameters) {
  const Field name = parameters["character"];
  const std::optional<std::string> given = name ? std::optional(name.text()) : std::nullopt;
  return *under_path(name.path(), [&] { return &cast.require(given); });
}

const Character& one_rigged_character(const Cast& cast, const Field& parameters) {
  const Character& character = one_character(cast, parameters);
  if (!character.program) parameters["character"].fail("has no playlist yet");
  return character;
}

}  // namespace mocapd
