#include <bit>
#include <cstring>

#include "support/error.hpp"
#include "timecode/decoder.hpp"

#ifdef MOCAPD_WITH_LTC
#include <ltc.h>
#endif

namespace mocapd {

#ifdef MOCAPD_WITH_LTC

namespace {

class LtcDecoder : public TimecodeDecoder {
 public:
  LtcDecoder(const PcmFormat& format, Seconds frame)
      : format_(format),
        decoder_(ltc_decoder_create(static_cast<int>(frame.count() * format.sample_rate), kQueuedFrames),
                 ltc_decoder_free) {
    if (!decoder_) throw std::bad_alloc();
  }

  std::vector<TimecodeReading> decode(Bytes bytes) override {
    std::vector<std::int16_t> samples = take_samples(bytes);
    ltc_decoder_write_s16(decoder_.get(), samples.data(), samples.size(), samples_so_far_);
    samples_so_far_ += static_cast<ltc_off_t>(samples.size());

    std::vector<TimecodeReading> readings;
    for (LTCFrameExt frame{}; ltc_decoder_read(decoder_.get(), &frame) > 0;) {
      if (frame.reverse != 0 || frame.off_end <= frame.off_start) continue;
      SMPTETimecode time{};
      ltc_frame_to_time(&time, &frame.ltc, 0);
      // A label is known only once its frame has ended, and the newest sample is taken to be from this moment.
      readings.push_back({{time.hours, time.mins, time.secs, time.frame, frame.ltc.dfbit != 0},
                          static_cast<int>(std::lround(1_s / seconds_in(frame.off_end - frame.off_start))),
                          seconds_in(samples_so_far_ - frame.off_start)});
    }
    return readings;
  }

 private:
  static constexpr int kQueuedFrames = 128;  ///< A full pipe holds 4 s at the lowest sample rate.

  Seconds seconds_in(ltc_off_t samples) const { return Seconds(static_cast<double>(samples) / format_.sample_rate); }

  /// Those of the one channel. A piece may end in the middle of a sample.
  std::vector<std::int16_t> take_samples(Bytes bytes) {
    static_assert(std::endian::native == std::endian::little);
    const std::size_t stride = sizeof(std::int16_t) * static_cast<std::size_t>(format_.channels);
    const std::size_t offset = sizeof(std::int16_t) * static_cast<std::size_t>(format_.channel - 1);
    unread_.insert(unread_.end(), bytes.begin(), bytes.end());
    std::vector<std::int16_t> samples(unread_.size() / stride);
    for (std::size_t n = 0; n < samples.size(); ++n) {
      std::memcpy(&samples[n], &unread_[n * stride + offset], sizeof(std::int16_t));
    }
    unread_.erase(unread_.begin(), unread_.begin() + static_cast<std::ptrdiff_t>(samples.size() * stride));
    return samples;
  }

  PcmFormat format_;
  std::unique_ptr<LTCDecoder, decltype(&ltc_decoder_free)> decoder_;
  std::vector<std::uint8_t> unread_;
  ltc_off_t samples_so_far_ = 0;
};

}  // namespace

std::unique_ptr<TimecodeDecoder> make_ltc_decoder(const PcmFormat& format, Seconds frame) {
  return std::make_unique<LtcDecoder>(format, frame);
}

#else

std::unique_ptr<TimecodeDecoder> make_ltc_decoder(const PcmFormat&, Seconds) {
  throw InputError(Fault::NotConfigured, "this mocapd was built without LTC; install libltc-dev, and build it again");
}

#endif

}  // namespace mocapd
