#include "stage/cues/cue_check.hpp"

#include <algorithm>

#include "stage/cues/cue_chain.hpp"

namespace mocapd {

std::vector<InputError> check_cues(const CueList& cues, const CueSheet& sheet, CompileContext& context,
                                   std::shared_ptr<const Library> library, const Cast& opening,
                                   const std::stop_token& stop) {
  const CueChain chain(context, std::move(library), opening, cues.script(), CueChain::Depth::Outline);
  std::vector<InputError> errors;
  for (std::size_t index = 0; index < chain.cues().size(); ++index) {
    const std::optional<InputError>& error = chain.error_of(index, stop);
    if (!error) continue;
    const auto written = std::ranges::find(sheet, chain.cues()[index].cue->name(), &CueSettings::name);
    errors.push_back(about_cue(sheet, static_cast<std::size_t>(written - sheet.begin()), *error));
  }
  return errors;
}

}  // namespace mocapd
