#include "stream/broadcaster.hpp"

#include <algorithm>
#include <utility>

#include <pthread.h>
#include <sys/prctl.h>

#include "motion/kernels.hpp"
#include "support/secret.hpp"

namespace mocapd {
namespace {

/// Spinning may take this share of a period at the most, so that a fast rate does not take a whole core.
constexpr int kLeastPeriodsASpin = 5;

std::chrono::nanoseconds spin_for(const StageConfig& config) {
  return std::min<std::chrono::nanoseconds>(config.stream.spin,
                                            TickRate(config.tick_rate).time_of(1) / kLeastPeriodsASpin);
}

}  // namespace

Broadcaster::Broadcaster(const StageConfig& config, Cast cast)
    : context_{TickRate(config.tick_rate), random_id(), config.stream.max_datagram},
      clock_(spin_for(config)),
      cast_(std::make_shared<const Cast>(std::move(cast))),
      audience_(context_),
      exchange_({cast_, audience_.routing(*cast_)}) {
  kernels::select_instruction_set();
}

void Broadcaster::start(int udp_socket) {
  clock_.restart();
  thread_ = std::jthread([this, udp_socket](const std::stop_token& stop) {
    ::pthread_setname_np(::pthread_self(), "mocapd-tick");
    ::prctl(PR_SET_TIMERSLACK, 1);  // The kernel otherwise lets each sleep run 50 us over.
    TickLoop(context_.rate, clock_, exchange_, udp_socket, stats_).run(stop);
  });
}

Tick Broadcaster::change(const std::function<void(Cast& cast, Tick tick)>& edit) {
  // An edit that takes longer than a period would lose every race for the open tick. So each time that it loses
  // again it aims further ahead, and waits for that tick to open.
  for (Tick margin = 0;; margin = 2 * margin + 1) {
    const Tick tick = exchange_.open_tick() + margin / 2;
    auto cast = std::make_shared<Cast>(*cast_);
    edit(*cast, tick);
    Show show{cast, audience_.routing(*cast)};
    while (exchange_.open_tick() < tick) std::this_thread::sleep_for(std::chrono::microseconds(100));
    if (!exchange_.try_publish(std::move(show), tick)) continue;
    cast_ = std::move(cast);
    return tick;
  }
}

bool Broadcaster::settle() {
  if (audience_.has_changed()) {
    const Show show{cast_, audience_.routing(*cast_)};
    while (!exchange_.try_publish(show, exchange_.open_tick())) {
    }
  }
  return exchange_.collect();
}

}  // namespace mocapd
