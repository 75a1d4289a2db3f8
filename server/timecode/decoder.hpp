#pragma once

#include <memory>
#include <vector>

#include "support/bytes.hpp"
#include "timecode/label.hpp"

namespace mocapd {

/// Finds the labels in the bytes of one kind of source. They are as the source gave them, and may not exist.
class TimecodeDecoder {
 public:
  virtual ~TimecodeDecoder() = default;

  /// `bytes` have just arrived. They are one datagram, or else the next piece of a stream.
  virtual std::vector<TimecodeReading> decode(Bytes bytes) = 0;
};

/// Art-Net's ArtTimeCode datagrams that have this stream id.
std::unique_ptr<TimecodeDecoder> make_artnet_decoder(int stream);

/// MIDI timecode among raw MIDI bytes. `frame` is how long one lasts.
std::unique_ptr<TimecodeDecoder> make_mtc_decoder(Seconds frame);

/// Signed 16-bit samples, little-endian and interleaved.
struct PcmFormat {
  int sample_rate = 48'000;
  int channels = 1;
  int channel = 1;  ///< The one that has the timecode, counting from 1.

  bool operator==(const PcmFormat&) const = default;
};

/// Linear timecode in audio. In a build without libltc, it throws InputError to say so.
std::unique_ptr<TimecodeDecoder> make_ltc_decoder(const PcmFormat& format, Seconds frame);

/// Art-Net and MIDI both give the kind of timecode in two bits: 24, 25, drop frame or 30.
inline TimecodeReading reading_of_kind(unsigned kind, TimecodeLabel label) {
  label.is_drop_frame = kind == 2;
  return {label, kind < 2 ? 24 + static_cast<int>(kind) : 30};
}

}  // namespace mocapd
