#include "library/library_scanner.hpp"

#include "support/cancellation.hpp"
#include "support/log.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::milliseconds kSlowFile(300);
constexpr int kScanNiceness = 10;

}  // namespace

void LibraryScanner::add(const std::shared_ptr<LibraryFile>& file, LibraryFile::Depth depth, Order order) {
  const std::scoped_lock lock(mutex_);
  if (jobs_.empty()) changed_.notify_all();
  jobs_.insert(order == Order::First ? jobs_.begin() : jobs_.end(), {file, depth});
  last_progress_ = Clock::now();
  while (threads_.size() < kThreads) {
    threads_.emplace_back([this, thread = threads_.size()](const std::stop_token& stop) { work(thread, stop); });
  }
}

void LibraryScanner::wait(std::chrono::milliseconds longest, std::chrono::milliseconds patience) {
  const Clock::time_point end = Clock::now() + longest;
  std::unique_lock lock(mutex_);
  while ((!jobs_.empty() || !running_since_.empty()) && Clock::now() < std::min(end, last_progress_ + patience)) {
    changed_.wait_until(lock, std::min(end, last_progress_ + patience));
  }
}

std::size_t LibraryScanner::finished() const {
  const std::scoped_lock lock(mutex_);
  return finished_;
}

LibraryScanner::Clock::time_point LibraryScanner::next_start() const {
  Clock::time_point start;
  for (const auto& [thread, since] : running_since_) start = std::max(start, since + kSlowFile);
  return start;
}

void LibraryScanner::work(std::size_t thread, const std::stop_token& stop) {
  work_in_background("mocapd-scan", kScanNiceness);
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    if (const Clock::time_point start = next_start(); start > Clock::now()) {
      changed_.wait_until(lock, stop, start, [&] { return next_start() <= Clock::now(); });
      continue;
    }
    const Job job = jobs_.front();
    jobs_.pop_front();
    running_since_[thread] = Clock::now();
    lock.unlock();
    try {
      if (const std::shared_ptr<LibraryFile> file = job.file.lock()) file->examine(job.depth, stop);
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception& error) {
      log::error("a file of the library is left unread: {}", error.what());
    }
    lock.lock();
    running_since_.erase(thread);
    ++finished_;
    last_progress_ = Clock::now();
    if (jobs_.empty()) changed_.notify_all();
  }
}

}  // namespace mocapd
