#pragma once

#include <vector>

#include "support/text_file.hpp"

namespace mocapd {

/// One `play` and its `stop`, in seconds of the clip, with where each stands in the text.
struct ResequenceCut {
  double play = 0;
  double stop = 0;
  std::size_t play_offset = 0;
  std::size_t stop_offset = 0;
};

/// At least one cut, in the order in which they play. Their times are not yet checked against a clip.
/// A fault throws InputError with the file and line.
std::vector<ResequenceCut> read_resequence(const Source& source);

}  // namespace mocapd
