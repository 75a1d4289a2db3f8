#include "support/worker_pool.hpp"

#include <system_error>
#include <utility>

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/log.hpp"

namespace mocapd {

void work_in_background(const char* name, int niceness) {
  ::pthread_setname_np(::pthread_self(), name);
  const auto thread = static_cast<id_t>(::gettid());  // On Linux each thread has its own niceness.
  ::setpriority(PRIO_PROCESS, thread, ::getpriority(PRIO_PROCESS, static_cast<id_t>(::getpid())) + niceness);
}

void WorkerPool::run(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  try {
    if (jobs_.size() > idle_) threads_.emplace_back([this] { work(); });
  } catch (const std::system_error& error) {
    log::warning("a command has to wait, since no thread can be started for it: {}", error.what());
  }
  wake_.notify_one();
}

void WorkerPool::finish() {
  std::unique_lock lock(mutex_);
  finishing_ = true;
  wake_.notify_all();
  while (!threads_.empty()) {
    std::vector<std::jthread> threads = std::exchange(threads_, {});
    lock.unlock();
    threads.clear();
    lock.lock();
  }
}

void WorkerPool::work() {
  constexpr int kNiceness = 5;
  work_in_background("mocapd-worker", kNiceness);
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    wake_.wait(lock, [this] { return finishing_ || !jobs_.empty(); });
    --idle_;
    if (jobs_.empty()) return;
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    std::exchange(job, nullptr)();
    lock.lock();
  }
}

}  // namespace mocapd
