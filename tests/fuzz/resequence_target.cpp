#include <utility>

#include "formats/repair/survey.hpp"
#include "stage/resequence.hpp"
#include "targets.hpp"

namespace mocapd {
namespace {

std::shared_ptr<const Capture> ten_second_capture() {
  ClipFile file = read_clip({"ten.bvh",
                             "ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition } MOTION Frames: 3 Frame Time: 5\n"
                             "0\n1\n2"});
  const Survey survey = survey_clip(file, {});
  return std::make_shared<const Capture>(to_capture("ten.bvh", std::move(file.clip), survey));
}

}  // namespace

void fuzz_resequence(const Source& source) {
  static const std::shared_ptr<const Capture> capture = ten_second_capture();
  for (const Item& item : resequence(source, capture, "ten")) {
    insist(*item.in >= 0_s && *item.in < *item.out && *item.out < 15.1_s, "a cut runs forwards, within the clip");
  }
}

}  // namespace mocapd
