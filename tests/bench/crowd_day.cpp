// A day of 30 wanderers in 8 by 5 m, with every frame of every walk looked at, as fast as it will go.

#include <fmt/format.h>
#include <sys/resource.h>

#include "tests/support/walking.hpp"

int main() {  // NOLINT(bugprone-exception-escape): it is run by hand.
  using namespace mocapd;
  const auto captures = testing::corpus_locomotion();
  const auto gait = captures.empty() ? testing::three_steps() : testing::gait_of(captures);
  fmt::print("hour  nearest pair  outside  longest stay  walked  peak memory\n");
  int hour = 0;
  testing::watch_crowd(gait, {.area = {{-4, -2.5}, {4, 2.5}}, .seed = 7}, 30, 86'400_s, [&](const auto& record) {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("{:4} {:11.3f} m {:6.3f} m {:11.1f} s {:4.0f} km {:9.1f} MB\n", ++hour, record.nearest_pair,
               record.furthest_outside, record.longest_stay.count(), record.metres_walked / 1000,
               static_cast<double>(usage.ru_maxrss) / 1024);
    std::fflush(stdout);
  });
}
