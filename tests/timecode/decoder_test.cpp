#include "timecode/decoder.hpp"

#include "tests/support/catch.hpp"

namespace mocapd::testing {
namespace {

using Data = std::vector<std::uint8_t>;

/// The labels that are found when the bytes arrive one at a time.
std::string labels_in(const Data& bytes) {
  const auto decoder = make_mtc_decoder(0.04_s);
  std::string labels;
  for (const std::uint8_t& byte : bytes) {
    for (const TimecodeReading& reading : decoder->decode({&byte, 1})) {
      labels += to_string(reading.label) + (reading.is_locate ? " located " : " ");
    }
  }
  return labels;
}

TEST_CASE("Art-Net gives a label for its own stream, and nothing for any other datagram") {
  Data packet = {'A', 'r', 't', '-', 'N', 'e', 't', 0, 0x00, 0x97, 0, 14, 0, 0, 29, 59, 8, 23, 2};
  const std::vector<TimecodeReading> readings = make_artnet_decoder(0)->decode(packet);
  REQUIRE(readings.size() == 1);
  CHECK(to_string(readings[0].label) == "23:08:59;29");
  CHECK(readings[0].labels_a_second == 30);

  CHECK(make_artnet_decoder(1)->decode(packet).empty());
  CHECK(make_artnet_decoder(0)->decode(Bytes(packet).first(18)).empty());
  packet[9] = 0x50;  // Lighting data.
  CHECK(make_artnet_decoder(0)->decode(packet).empty());
}

// 17:42:51:23 at 25 frames a second. The hours, with their rate, are 0x31.
const Data kQuarterFrames = {0xF1, 0x07, 0xF1, 0x11, 0xF1, 0x23, 0xF1, 0x33,
                             0xF1, 0x4A, 0xF1, 0x52, 0xF1, 0x61, 0xF1, 0x73};

TEST_CASE("eight quarter frames give the label of the frame in which the first was sent") {
  const std::vector<TimecodeReading> readings = make_mtc_decoder(0.04_s)->decode(kQuarterFrames);
  REQUIRE(readings.size() == 1);
  CHECK(to_string(readings[0].label) == "17:42:51:23");
  CHECK(readings[0].labels_a_second == 25);
  CHECK(std::abs(readings[0].age.count() - 0.07) < 1e-9);
}

TEST_CASE("MIDI timecode is found among clocks, notes and other exclusive messages") {
  Data bytes = {0x42, 0xF0, 0x43, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0xF7};
  for (std::size_t n = 0; n < kQuarterFrames.size(); n += 2) {
    bytes.insert(bytes.end(), {kQuarterFrames[n], 0xF8, kQuarterFrames[n + 1], 0x90, 0x3C, 0x40, 0x3E, 0x40});
  }
  bytes.insert(bytes.end(), {0xF0, 0x7F, 0x7F, 0x01, 0x01, 0x41, 2, 0xFE, 3, 4, 0xF7});
  CHECK(labels_in(bytes) == "17:42:51:23 01:02:03;04 located ");
}

TEST_CASE("a lost quarter frame loses its label, and not the next") {
  Data bytes = kQuarterFrames;
  bytes.erase(bytes.begin() + 6, bytes.begin() + 8);
  bytes.insert(bytes.end(), kQuarterFrames.begin(), kQuarterFrames.end());
  CHECK(labels_in(bytes) == "17:42:51:23 ");
}

}  // namespace
}  // namespace mocapd::testing
