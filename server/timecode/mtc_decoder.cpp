#include <array>

#include "timecode/decoder.hpp"

namespace mocapd {
namespace {

class MtcDecoder : public TimecodeDecoder {
 public:
  explicit MtcDecoder(Seconds frame) : frame_(frame) {}

  std::vector<TimecodeReading> decode(Bytes bytes) override {
    std::vector<TimecodeReading> readings;
    for (const std::uint8_t byte : bytes) {
      if (byte >= kFirstRealTime) continue;  // These may come in the middle of any other message.
      if (byte >= kFirstStatus && byte != kEndOfExclusive) message_.clear();
      if (message_.size() <= kFullFrameBytes) message_.push_back(byte);
      if (const auto reading = message_[0] == kQuarterFrame ? take_quarter_frame() : take_full_frame()) {
        readings.push_back(*reading);
      }
    }
    return readings;
  }

 private:
  static constexpr std::uint8_t kFirstStatus = 0x80;
  static constexpr std::uint8_t kExclusive = 0xF0;
  static constexpr std::uint8_t kQuarterFrame = 0xF1;
  static constexpr std::uint8_t kEndOfExclusive = 0xF7;
  static constexpr std::uint8_t kFirstRealTime = 0xF8;
  static constexpr std::size_t kFullFrameBytes = 10;

  /// The hours share their byte with the kind of timecode.
  static TimecodeReading reading_of(unsigned hours, int minutes, int seconds, int frames) {
    return reading_of_kind(hours >> 5U & 3U, {static_cast<int>(hours & 0x1FU), minutes, seconds, frames});
  }

  std::optional<TimecodeReading> take_quarter_frame() {
    if (message_.size() != 2) return std::nullopt;
    const std::size_t piece = message_[1] >> 4U;
    if (piece == 0) next_piece_ = 0;
    if (piece != next_piece_ || piece >= nibbles_.size()) {  // One was lost, or the source runs backwards.
      next_piece_ = 0;
      return std::nullopt;
    }
    nibbles_[piece] = message_[1] & 0xFU;
    if (++next_piece_ < nibbles_.size()) return std::nullopt;

    const auto value = [&](std::size_t low) {
      return static_cast<std::uint8_t>(nibbles_[low] | nibbles_[low + 1] << 4U);
    };
    TimecodeReading reading = reading_of(value(6), value(4), value(2), value(0));
    reading.age = frame_ * 7 / 4;  // The first piece was sent as the frame began.
    return reading;
  }

  std::optional<TimecodeReading> take_full_frame() const {
    // F0 7F, the device, 01 01, the hours, minutes, seconds and frames, and F7.
    const std::vector<std::uint8_t>& bytes = message_;
    if (bytes.size() != kFullFrameBytes || bytes.front() != kExclusive || bytes.back() != kEndOfExclusive) return {};
    if (bytes[1] != 0x7F || bytes[3] != 1 || bytes[4] != 1) return {};
    TimecodeReading reading = reading_of(bytes[5], bytes[6], bytes[7], bytes[8]);
    reading.is_locate = true;
    return reading;
  }

  Seconds frame_;
  std::vector<std::uint8_t> message_;  ///< From its status byte, and cut off once it is too long to be timecode.
  std::array<unsigned, 8> nibbles_{};
  std::size_t next_piece_ = 0;
};

}  // namespace

std::unique_ptr<TimecodeDecoder> make_mtc_decoder(Seconds frame) { return std::make_unique<MtcDecoder>(frame); }

}  // namespace mocapd
