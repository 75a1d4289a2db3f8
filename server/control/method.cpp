#include "control/method.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "config/playlist_json.hpp"
#include "control/reports.hpp"
#include "store/saved_playlists.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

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
                        {"saved", "boolean", "False if the state could not be saved."}});
}

std::vector<Method> make_table() {
  std::vector<Method> table;
  for (const auto part : {server_methods, clip_methods, character_methods, playlist_methods, transport_methods,
                          schedule_methods, record_methods}) {
    std::ranges::move(part(), std::back_inserter(table));
  }
  for (Method& method : table) {
    if (std::holds_alternative<Alteration>(method.run)) add_what_every_change_has(method);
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

/// Whether a call only works the transport, which a full disk must not stop an operator from doing.
bool is_transport(const Field& call) {
  const auto is_transport_call = [](const Field& one) {
    return one["method"].is_text() && one["method"].text().starts_with("transport.");
  };
  const Field calls = call["params"]["calls"];
  return calls ? std::ranges::all_of(calls.elements(std::numeric_limits<std::size_t>::max()), is_transport_call)
               : is_transport_call(call);
}

OrderedJson alter(Alteration alteration, const Json& call, Draft& draft) {
  return alteration(draft, Field(call.at("params")), Field(call)["playlists"]);
}

void read_saved_playlists(std::string_view method, const Field& parameters, const StageConfig& config, Json& call) {
  for (const Field& inner : parameters["calls"].elements(std::numeric_limits<std::size_t>::max())) {
    if (method == "transaction.apply" && inner["method"].is_text()) {
      read_saved_playlists(inner["method"].text(), inner["params"], config, call);
    }
  }
  const Field name = parameters["name"];
  if (method != "playlist.load" || !name.is_text() || call["playlists"].contains(name.text())) return;
  const std::filesystem::path& folder = configured(config.playlists_dir, "playlists_dir");
  call["playlists"][name.text()] =
      to_saved_json(under_path(name.path(), [&] { return load_playlist(folder, name.text()); }));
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
  if (const Query* query = std::get_if<Query>(&method.run)) return (*query)(session, given);

  Json rest = parameters.is_null() ? Json::object() : parameters;
  rest.erase("at_tick");
  rest.erase("dry_run");
  const auto whole = std::make_shared<Json>(Json{{"method", method.name}, {"params", std::move(rest)}});
  read_saved_playlists(method.name, given, session.show().config(), *whole);
  OrderedJson answer;
  Change change{.edit = [&](Draft& draft) { answer = alter(std::get<Alteration>(method.run), *whole, draft); },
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
  if (method == nullptr || !std::holds_alternative<Alteration>(method->run) || !call->contains("params")) {
    name.fail("is not a method that changes the stage");
  }
  check_parameters(*method, Field(call->at("params")));
  return [call, alteration = std::get<Alteration>(method->run)](Draft& draft) { alter(alteration, *call, draft); };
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

const std::filesystem::path& configured(const std::optional<std::filesystem::path>& folder, std::string_view key) {
  if (folder) return *folder;
  throw InputError(Fault::NotConfigured,
                   fmt::format("there is no folder for it: set state_dir or {} in the stage file", key));
}

}  // namespace mocapd
