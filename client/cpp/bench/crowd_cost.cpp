// Measures the processor time that a subscriber spends on each frame of a server's stage, as packed `local` over TCP.

#include <cstdio>
#include <ctime>
#include <exception>
#include <thread>

#include "mocapd/client/subscriber.hpp"

namespace {

using namespace mocapd::client;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds duration{5};

/// Runs `update` 60 times a second, as an engine would.
template <typename Update>
void measure(const char* name, const Subscriber& subscriber, const Update& update) {
  const std::uint64_t frames_before = subscriber.status().received_frames;
  const std::clock_t clock_before = std::clock();
  const auto start = Clock::now();
  for (auto next = start; Clock::now() < start + duration; next += 16667us) {
    update();
    std::this_thread::sleep_until(next);
  }
  const double spent = static_cast<double>(std::clock() - clock_before) / CLOCKS_PER_SEC;
  const double elapsed = std::chrono::duration<double>(Clock::now() - start).count();
  const auto frames = static_cast<double>(subscriber.status().received_frames - frames_before);
  std::printf("%s: %.0f frames a second, %.2f us for each, %.0f%% of a core\n", name, frames / elapsed,
              1e6 * spent / frames, 100 * spent / elapsed);
}

}  // namespace

int main(int argc, char** argv) try {
  Subscriber subscriber({.address = parse_address(argc > 1 ? argv[1] : "127.0.0.1", default_stream_port),
                         .format = Format::Local,
                         .packed_rotations = true});
  if (!subscriber.wait_for_frame(30s)) {
    std::fprintf(stderr, "no frame has come. %s\n", subscriber.status().error.c_str());
    return 1;
  }
  std::this_thread::sleep_for(duration);  // The descriptions come, and the history fills.
  std::printf("%zu characters\n", subscriber.descriptions().size());
  measure("receiving", subscriber, [] {});
  measure("receiving and polling", subscriber, [&] {
    while (subscriber.poll()) {
    }
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
