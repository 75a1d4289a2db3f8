#include "engine/tick_thread.hpp"

#include <array>
#include <csignal>
#include <cstdint>
#include <system_error>

#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/log.hpp"

namespace mocapd {

namespace {

/// Since Linux 6.12, a thread that asks for a short time slice goes ahead of busy ones as it wakes. That takes no
/// privilege, and earlier kernels ignore it. The C library has no call for it.
void ask_for_short_slices() {
  struct Attributes {
    std::uint32_t size = sizeof(Attributes);
    std::uint32_t policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t niceness = ::getpriority(PRIO_PROCESS, 0);
    std::uint32_t priority = 0;
    std::uint64_t slice_ns = 500'000;
    std::array<std::uint64_t, 2> deadline_and_period{};
  };
  const Attributes attributes;
  if (::sched_getscheduler(0) == SCHED_OTHER) ::syscall(SYS_sched_setattr, 0, &attributes, 0);
}

/// Leaves these signals to the other threads, so that no handler runs in the middle of a tick.
void block_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) ::sigaddset(&signals, signal);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

int keep_to_ticks(const char* name, int priority) {
  block_signals();
  ::pthread_setname_np(::pthread_self(), name);
  ::prctl(PR_SET_TIMERSLACK, 1);  // The kernel otherwise lets each sleep run 50 us over.
  const sched_param parameters{priority};
  const int failure = priority == 0 ? 0 : ::pthread_setschedparam(::pthread_self(), SCHED_FIFO, &parameters);
  ask_for_short_slices();
  return failure;
}

void become_tick_thread(int priority) {
  if (const int failure = keep_to_ticks("mocapd-tick", priority); failure != 0) {
    log::warning("stream.priority: the tick runs at ordinary priority, since real-time priority {} is refused: {}",
                 priority, std::generic_category().message(failure));
  }
}

}  // namespace mocapd
