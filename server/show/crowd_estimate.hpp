#pragma once

#include <optional>

#include "engine/clock.hpp"
#include "stage/plan_draft.hpp"

namespace mocapd {

/// How long a change to a crowd will take. Such a change is too slow to be made once only to find that out.
struct CrowdEstimate {
  Seconds time{};          ///< To sketch it again, solve its blends and save it, with some to spare.
  bool is_steady = false;  ///< The sketch read no clip and compiled no playlist, so the next will take as long.

  /// From a draft whose blends are unsolved, which took `sketching` to make. It solves a few of them, and times that.
  /// There is none for a change to only a few characters.
  static std::optional<CrowdEstimate> of(const PlanDraft& sketch, Seconds sketching, bool is_saved, const Clock& clock);
};

}  // namespace mocapd
