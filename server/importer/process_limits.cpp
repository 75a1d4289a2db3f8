#include "importer/process_limits.hpp"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <new>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/import_protocol.hpp"

namespace mocapd {
namespace {

constexpr int kLeastNiceness = 10;

void limit_time(unsigned seconds) {
  // A parent's ignored and blocked signals outlast exec.
  static_cast<void>(std::signal(SIGALRM, SIG_DFL));
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGALRM);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  alarm(seconds);
}

/// AddressSanitizer maps terabytes before `main`, so the limit counts from what is mapped already.
void limit_memory(std::uint64_t megabytes) {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const std::uint64_t bytes = pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) + (megabytes << 20U);
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = limit.rlim_max = std::min<rlim_t>(limit.rlim_cur, bytes);
  setrlimit(RLIMIT_AS, &limit);
  std::set_new_handler([] { _exit(kImportOutOfMemory); });  // assimp would catch std::bad_alloc.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

}  // namespace

void limit_this_process(unsigned seconds, std::uint64_t megabytes) {
  limit_time(seconds);
  limit_memory(megabytes);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), kLeastNiceness));
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

}  // namespace mocapd
