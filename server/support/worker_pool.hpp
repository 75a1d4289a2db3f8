#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mocapd {

/// Names the calling thread, and has it give way to the tick and the network by `niceness`.
void work_in_background(const char* name, int niceness);

/// Runs each job at once, on a thread that is idle or else a new one, so that no job waits for another.
/// Each caller limits how many jobs it has running. Any thread may use it.
class WorkerPool {
 public:
  WorkerPool() {
    threads_.emplace_back([this] { work(); });
  }
  ~WorkerPool() { finish(); }

  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;

  /// `job` must not throw.
  void run(std::function<void()> job);

  /// Waits for every job, including those that jobs start.
  void finish();

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;
  bool finishing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace mocapd
