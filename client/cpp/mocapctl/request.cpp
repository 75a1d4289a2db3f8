#include "request.hpp"

#include <algorithm>

#include "params.hpp"

namespace mocapd::ctl {
namespace {

/// To ignore one of these, `--dry-run` above all, would be to do something other than what was asked.
void refuse_idle_options(const Invocation& invocation) {
  const Accepts& accepts = invocation.call->accepts;
  const auto check = [&](bool given, bool accepted, const char* option) {
    if (given && !accepted) throw UsageError(std::string(invocation.call->name) + " does not take " + option);
  };
  check(invocation.at_tick.has_value(), accepts.at_tick, "--at-tick");
  check(invocation.dry_run, accepts.dry_run, "--dry-run");
  check(invocation.if_revision.has_value(), accepts.if_revision, "--if-revision");
  check(!invocation.characters.empty() && accepts.at_tick, accepts.character, "--character");
}

void refuse_several_characters(const Invocation& invocation) {
  const Accepts& accepts = invocation.call->accepts;
  if (invocation.characters.empty() || !(accepts.character || accepts.character_filter)) return;
  if (invocation.characters.size() > 1) throw UsageError("only watch and events take more than one --character");
  if (invocation.arguments.contains("character")) throw UsageError("the character is named twice");
}

}  // namespace

Request request_for(const Invocation& invocation, const TextReader& read_text) {
  const CallCommand& command = *invocation.call;
  refuse_idle_options(invocation);
  refuse_several_characters(invocation);

  Request request{.method = invocation.arguments.value("method", std::string(command.method)),
                  .params = command.shape ? command.shape(invocation.arguments, read_text) : invocation.arguments};
  request.is_timed = std::ranges::any_of(call_commands(), [&](const CallCommand& known) {
    return known.method == request.method && known.accepts.at_tick;
  });
  if (invocation.arguments.contains("repeat_for")) {
    request.repeat_for = std::chrono::milliseconds(take(request.params, "repeat_for").get<std::int64_t>());
  }

  if (command.accepts.character && !invocation.characters.empty()) {
    request.params["character"] = invocation.characters.front();
  }
  if (invocation.if_revision) request.params["if_revision"] = *invocation.if_revision;
  if (invocation.at_tick && !invocation.at_tick->from_now) request.params["at_tick"] = invocation.at_tick->ticks;
  if (invocation.dry_run) request.params["dry_run"] = true;
  return request;
}

}  // namespace mocapd::ctl
