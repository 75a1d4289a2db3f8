#pragma once

// What BVH and BVA files have in common: "Frames:", "Frame Time:", and rows of numbers.

#include <string>
#include <unordered_set>
#include <vector>

#include "formats/text/scanner.hpp"

namespace mocapd {

/// Frames a second. A frame time that is a standard rate's, to three or more digits, gives that rate exactly.
double rate_from_frame_time(double seconds);

struct FrameHeader {
  std::size_t frames = 0;  ///< As the file claims.
  double rate = 1;
  std::size_t offset = 0;  ///< Of "Frames:" in the text.
};

/// `joints` is how many have this many frames, for the limit on a clip's size.
FrameHeader read_frame_header(Scanner& scanner, std::size_t joints);

/// Rows of `width` numbers, up to the end of the text or a line that starts with `until`.
///
/// A row may run over several lines. One that is cut short is left out, and a NaN is bridged from its neighbours,
/// each with a warning. `is_angle` tells, for each column, whether it wraps at 360.
std::vector<float> read_rows(Scanner& scanner, const FrameHeader& header, const std::vector<bool>& is_angle,
                             std::size_t joints, std::string_view until = {});

/// Makes the names of joints valid and unique, since every output refers to joints by name.
class JointNamer {
 public:
  std::string name(Scanner& scanner, std::string_view written, std::size_t offset);

 private:
  std::unordered_set<std::string> taken_;
};

}  // namespace mocapd
