#include "control/changes.hpp"

#include <algorithm>
#include <map>

#include "stage/copies.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostCallsATransaction = 4096;

/// In a show, each of these moves the clock when it names no character, since the characters all go by that.
const Method* method_for_clock(std::string_view name) {
  static const std::map<std::string_view, std::string_view> methods = {
      {"transport.play", "show.play"}, {"transport.pause", "show.pause"}, {"transport.stop", "show.stop"},
      {"transport.seek", "show.seek"}, {"transport.step", "show.step"},   {"transport.set", "show.set"}};
  return methods.contains(name) ? method_named(methods.at(name)) : nullptr;
}

/// A wave that is called for in the middle of a show is not to be repeated whenever the show opens.
bool is_passing_gesture(StageDraft& draft, const Method& method, const Field& parameters) {
  if (method.name != "layer.set" || !draft.has_show() || draft.show().time() == 0) return false;
  return (parameters["clip"] || parameters["items"]) && !(parameters["loop"] && parameters["loop"].boolean());
}

const Method& method_of(const Field& call) {
  const Field name = call.allow({"method", "params"})["method"];
  const Method* method = method_named(name.text());
  if (method == nullptr) name.fail(no_such_method(name.text()));
  return *method;
}

/// Checks the parameters of a call that is one of a list, and gives them to `run`. `whole` says what that list is.
template <class Run>
OrderedJson with_parameters(const Field& call, const Method& method, std::string_view whole, Run run) {
  static const Json none;
  const Field parameters(call["params"] ? call["params"].json() : none);
  return under_path(call["params"].path(), [&] {
    check_parameters(method, parameters);
    for (const char* key : {"at_tick", "dry_run"}) {
      if (parameters[key]) parameters[key].fail(std::string(whole));
    }
    return run(parameters);
  });
}

/// Every shard is given the whole of a cue or a transaction, and passes over the calls that are for the others.
OrderedJson alter_cast(Draft& draft, const Method& method, const Field& parameters, const SavedPlaylists& saved) {
  const Shard& shard = draft.context().shard;
  if (is_for_another_shard(parameters, shard))
    return {{"shard", shard.owner_of(parameters["character"].text()).text()}};
  check_name_on_shard(method, parameters, shard);
  for (const Field& other : {parameters["at"]["character"], parameters["face"]}) {
    if (other.is_text()) shard.require(other.text(), other.path());
  }
  return std::get<Alteration>(method.run)(draft, parameters, saved);
}

void make_call_of_cue(Draft& draft, const Field& call, const SavedPlaylists& saved) {
  const Method& method = method_of(call);
  if (!std::holds_alternative<Alteration>(method.run)) {
    call["method"].fail("a cue takes only methods that change characters, playlists or the transport");
  }
  with_parameters(call, method, "does not go in a cue, whose calls all land at its time",
                  [&](const Field& given) { return alter_cast(draft, method, given, saved); });
}

}  // namespace

bool is_for_another_shard(const Field& parameters, const Shard& shard) {
  if (shard.is_whole() || !parameters["character"].is_text()) return false;
  std::optional<std::size_t> count;
  if (parameters["count"]) count = parameters["count"].whole_number(1, kMostWrittenCharacters);
  return !has_any_copy(parameters["character"].text(), count, shard);
}

void check_name_on_shard(const Method& method, const Field& parameters, const Shard& shard) {
  if (shard.is_whole() || parameters["character"]) return;
  if (std::ranges::none_of(method.parameters, &Slot::defaults_to_only_character)) return;
  parameters["character"].fail("is needed, since other shards have characters too");
}

OrderedJson make_change(StageDraft& draft, const Method& method, const Field& parameters, const SavedPlaylists& saved) {
  if (const auto* change = std::get_if<StageChange>(&method.run)) return (*change)(draft, parameters, saved);
  if (const Method* of_clock = draft.has_show() && !parameters["character"] ? method_for_clock(method.name) : nullptr) {
    return make_change(draft, *of_clock, parameters, saved);
  }
  OrderedJson result;
  const CastEdit edit = [&](Draft& cast) { result = alter_cast(cast, method, parameters, saved); };
  if (is_improvised(method.name) || is_passing_gesture(draft, method, parameters)) {
    draft.improvise(edit);
  } else if (const EditReach reach = draft.edit(edit); reach != EditReach::Both) {
    result["only"] = reach == EditReach::Opening ? "opening" : "present";
  }
  return result;
}

OrderedJson apply_transaction(StageDraft& draft, const Field& parameters, const SavedPlaylists& saved) {
  OrderedJson results = OrderedJson::array();
  for (const Field& call : parameters["calls"].elements(kMostCallsATransaction)) {
    const Method& method = method_of(call);
    if (std::holds_alternative<Query>(method.run) || method.name == "transaction.apply") {
      call["method"].fail(
          "a transaction takes only methods that change characters, playlists, the transport or the show");
    }
    results.push_back(with_parameters(call, method, "goes on the transaction, and not on one of its calls",
                                      [&](const Field& given) { return make_change(draft, method, given, saved); }));
  }
  return {{"results", std::move(results)}};
}

void run_cue(Draft& draft, const CueSettings& cue) {
  static const Json none;
  const SavedPlaylists saved(cue.playlists ? *cue.playlists : none);
  under_path("calls", [&] {
    for (const Field& call : Field(*cue.calls).elements(kMostCallsACue)) {
      const Field name = call["params"]["character"];
      draft.make_call(name.is_text() ? draft.cast().named(name.text()) : nullptr,
                      [&] { make_call_of_cue(draft, call, saved); });
    }
  });
}

bool is_transport(const Field& call) {
  const auto is_transport_call = [](const Field& one) {
    const std::string method = one["method"].is_text() ? one["method"].text() : "";
    return is_improvised(method) || (method.starts_with("show.") && !one["params"]["cues"]);
  };
  const Field calls = call["params"]["calls"];
  return calls ? std::ranges::all_of(calls.elements(SIZE_MAX), is_transport_call) : is_transport_call(call);
}

}  // namespace mocapd
