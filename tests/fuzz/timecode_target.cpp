#include "support/error.hpp"
#include "targets.hpp"
#include "timecode/chaser.hpp"
#include "timecode/decoder.hpp"

namespace mocapd {
namespace {

void chase(TimecodeDecoder& decoder, Bytes bytes, std::size_t piece) {
  const TimecodeFormat format{30};
  TimecodeChaser chaser(format, 1_s);
  for (Seconds now{}; !bytes.empty(); bytes = bytes.subspan(std::min(piece, bytes.size())), now += format.frame()) {
    for (const TimecodeReading& reading : decoder.decode(bytes.first(std::min(piece, bytes.size())))) {
      if (format.has(reading.label)) chaser.hear(reading, now);
    }
    const TimecodeEstimate estimate = chaser.estimate(now);
    insist(std::isfinite(estimate.time.value_or(0_s).count()) && estimate.speed < 2, "an estimate is sane");
  }
}

}  // namespace

void fuzz_timecode(const Source& source) {
  const std::vector<std::uint8_t> bytes(source.text.begin(), source.text.end());
  chase(*make_artnet_decoder(0), bytes, 19);
  chase(*make_mtc_decoder(0.04_s), bytes, 7);
  try {
    chase(*make_ltc_decoder({8000}, 0.04_s), bytes, 533);
  } catch (const InputError&) {  // It was built without LTC.
  }
}

}  // namespace mocapd
