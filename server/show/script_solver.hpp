#pragma once

#include <map>

#include "show/stage_editor.hpp"

namespace mocapd {

/// Solves a show's whole script ahead of need, so that a seek finds it ready, and logs each cue that an edit has
/// broken. One thread uses it.
class ScriptSolver {
 public:
  explicit ScriptSolver(const StageEditor& editor) : editor_(editor) {}

  /// Solves one cue, since an edit may then replace the script. False if it can rest. Throws Cancelled.
  bool solve_one(const std::stop_token& stop);

 private:
  const StageEditor& editor_;
  std::weak_ptr<const CueChain> finished_;
  std::map<std::string, std::string> errors_;  ///< By cue, of the last script that was finished.
};

}  // namespace mocapd
