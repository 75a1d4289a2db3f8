#include "show/script_solver.hpp"

#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {

bool ScriptSolver::solve_one(const std::stop_token& stop) {
  const std::shared_ptr<const Plan> plan = editor_.plan();
  if (!plan->present.show || plan->present.show->script == finished_.lock()) return false;
  const CueChain& script = *plan->present.show->script;
  if (script.solve_ahead(stop)) return true;
  if (script.solved() < script.cues().size()) return false;

  std::map<std::string, std::string> errors;
  for (const auto& [cue, error] : script.failures()) {
    errors[cue.name()] = error.what();
    if (errors_[cue.name()] == error.what()) continue;
    log::warning("the cue {} can no longer be made: {}", in_quotes(cue.name()), error.what());
  }
  errors_ = std::move(errors);
  finished_ = plan->present.show->script;
  return false;
}

}  // namespace mocapd
