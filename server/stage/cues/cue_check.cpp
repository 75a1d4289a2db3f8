#include "stage/cues/cue_check.hpp"

#include <algorithm>

#include "stage/cues/cue_chain.hpp"

namespace mocapd {

std::vector<InputError> check_cues(const CueList& cues, const CueSheet& sheet, CompileContext& context,
                                   std::shared_ptr<const Library> library, const Cast& opening,
                                   const std::stop_token& stop) {
  const CueChain chain(context, std::move(library), opening, cues.script(), CueChain::Depth::Outline);
  std::vector<InputError> errors;
  for (const auto& [cue, error] : chain.failures(stop)) {
    const auto written = std::ranges::find(sheet, cue.name(), &CueSettings::name);
    errors.push_back(about_cue(sheet, static_cast<std::size_t>(written - sheet.begin()), error));
  }
  return errors;
}

}  // namespace mocapd
