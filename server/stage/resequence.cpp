#include "stage/resequence.hpp"

#include <fmt/format.h>

#include "formats/resequence/resequence_reader.hpp"
#include "support/error.hpp"
#include "timeline/cut.hpp"

namespace mocapd {

std::vector<Item> resequence(const Source& sequence, const std::shared_ptr<const Capture>& capture,
                             const std::string& clip_name) {
  const auto take =
      std::make_shared<const Take>(Take{capture->rig->file_name, {capture, &capture->clip}, capture->start()});
  std::vector<Item> items;
  for (const ResequenceCut& cut : read_resequence(sequence)) {
    if (items.size() == kMostItems) {
      throw InputError(Fault::Limit, fmt::format("{}: there are more cuts than the limit of {}",
                                                 sequence.locate(cut.play_offset), kMostItems));
    }
    try {
      make_cut(take, Seconds(cut.play), Seconds(cut.stop));
    } catch (const InputError& error) {
      const bool at_play = error.path() == "in";
      const std::size_t line = sequence.position_of(at_play ? cut.play_offset : cut.stop_offset).line;
      throw InputError(error.fault(),
                       fmt::format("{}:{}: {} {}", sequence.name, line, at_play ? "play" : "stop", error.reason()));
    }
    items.push_back({.clip = clip_name, .in = Seconds(cut.play), .out = Seconds(cut.stop)});
  }
  return items;
}

}  // namespace mocapd
