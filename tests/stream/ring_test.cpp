#include <thread>

#include "outputs/nats/message_ring.hpp"
#include "tests/support/catch.hpp"
#include "wire/packed_rotation.hpp"

namespace mocapd::testing {
namespace {

TEST_CASE("a message ring passes whole messages in order, round and round, between two threads") {
  constexpr int kMessages = 20'000;
  const auto message_for = [](int number) {
    return std::vector<std::uint8_t>(static_cast<std::size_t>(number * 7 % 190 + 1), static_cast<std::uint8_t>(number));
  };
  MessageRing<int> ring(1024);
  const std::jthread producer([&] {
    for (int number = 0; number < kMessages; ++number) {
      while (!ring.push(number, message_for(number))) std::this_thread::yield();
    }
  });
  int wrong = 0;
  for (int next = 0; next < kMessages; std::this_thread::yield()) {
    ring.drain([&](int number, Bytes message) {
      if (number != next++ || !std::ranges::equal(message, message_for(number))) ++wrong;
    });
  }
  CHECK(wrong == 0);
}

TEST_CASE("a full message ring refuses, and keeps what it has") {
  MessageRing<int> ring(256);
  const std::vector<std::uint8_t> message(100);
  CHECK(ring.push(1, message));
  CHECK(ring.push(2, message));
  CHECK_FALSE(ring.push(3, message));
  std::vector<int> numbers;
  ring.drain([&](int number, Bytes) { numbers.push_back(number); });
  CHECK(numbers == std::vector{1, 2});
}

TEST_CASE("a message ring holds as much as it is told to use") {
  MessageRing<int> ring(4096);
  const std::vector<std::uint8_t> message(112);  // With its head it takes 128 bytes.
  const auto count_that_fit = [&](std::size_t bytes) {
    ring.use(bytes);
    int count = 0;
    while (ring.push(count, message)) ++count;
    int next = 0;
    ring.drain([&](int number, Bytes) { CHECK(number == next++); });
    CHECK(next == count);
    return count;
  };
  CHECK(count_that_fit(512) == 4);
  CHECK(count_that_fit(512) == 4);
  CHECK(count_that_fit(2048) == 16);
}

std::array<std::uint16_t, 3> pack_rotation(const Quat& rotation) {
  std::array<std::uint16_t, 3> words{};
  kernels::pack_rotations({&rotation, 1}, words.data());
  return words;
}

TEST_CASE("any number of rotations are packed to within 0.01 degrees, and no other word is written") {
  const auto count = GENERATE(as<std::size_t>(), 15, 16, 200);
  std::vector<Quat> rotations;
  for (std::size_t n = 0; n < count; ++n) {
    const auto k = static_cast<float>(n);
    rotations.push_back(glm::normalize(Quat(std::sin(k), std::cos(2.3F * k), std::sin(3.7F * k), std::cos(5.1F * k))));
  }
  std::vector<std::uint16_t> words(3 * count + 1, 7);
  kernels::pack_rotations(rotations, words.data());
  for (std::size_t n = 0; n < count; ++n) {
    const Quat unpacked = unpack_rotation({words[3 * n], words[3 * n + 1], words[3 * n + 2]});
    CHECK(angle_between(unpacked, rotations[n]) < to_radians(0.01));
  }
  CHECK(words.back() == 7);
}

TEST_CASE("a packed rotation leaves out its largest part, made positive") {
  CHECK(pack_rotation(kNoRotation) == std::array<std::uint16_t, 3>{0x8000 + 16383, 0x8000 + 16383, 16383});
  // y is left out, and x becomes 0.6, which is 0.6 x 16383 x 1.41421 = 13901 above the middle.
  CHECK(pack_rotation({0, -0.6F, -0.8F, 0}) == std::array<std::uint16_t, 3>{0x8000 + 16383 + 13901, 16383, 16383});
}

}  // namespace
}  // namespace mocapd::testing
