#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace mocapd {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  thread_local bool nested = false;
  const std::size_t threads = std::min<std::size_t>(count, std::thread::hardware_concurrency());
  if (nested || threads < 2) {
    for (std::size_t index = 0; index < count; ++index) work(index);
    return;
  }

  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  std::once_flag failed;
  const auto run = [&] {
    nested = true;
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      std::call_once(failed, [&] { failure = std::current_exception(); });
      next = count;
    }
    nested = false;
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t started = 1; started < threads; ++started) others.emplace_back(run);
    run();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace mocapd
