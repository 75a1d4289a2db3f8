#include "control/changes.hpp"
#include "control/method.hpp"
#include "control/reports.hpp"

namespace mocapd {
namespace {

OrderedJson list_schedule(Session& session, const Field&) {
  const StageEditor& editor = session.show().editor;
  OrderedJson changes = OrderedJson::array();
  for (const auto plan = editor.plan(); const auto& change : plan->schedule) {
    if (change->tick <= editor.now()) continue;
    changes.push_back({{"id", change->id},
                       {"tick", change->tick},
                       {"method", change->call->at("method")},
                       {"params", change->call->at("params")}});
  }
  return {{"changes", std::move(changes)}};
}

OrderedJson cancel_change(Session& session, const Field& parameters) {
  OrderedJson result = OrderedJson::object();
  add_outcome(session.show().editor.cancel(parameters["id"].whole_number(0, kMostExactInteger)), result);
  return result;
}

}  // namespace

std::vector<Method> schedule_methods() {
  return {
      {"transaction.apply",
       "Makes several changes on one tick, or none of them.",
       apply_transaction,
       {{"calls", "object[]", "Each has method and params.", true}},
       {{"results", "object[]", "Of each call.", true}}},
      {"schedule.list",
       "Lists the changes that wait for their ticks.",
       list_schedule,
       {},
       {{"changes", "object[]", "Each with id, tick, method and params, in the order in which they will land.", true}}},
      {"schedule.cancel",
       "Calls off a scheduled change.",
       cancel_change,
       {{"id", "integer", "From its result's `scheduled`.", true}},
       {{"dropped", "integer[]", "The scheduled changes that cannot be made without it."}}},
  };
}

}  // namespace mocapd
