#include "library/library_scanner.hpp"

#include "support/cancellation.hpp"
#include "support/log.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::milliseconds kSlowFile(300);
constexpr int kScanNiceness = 10;

}  // namespace

LibraryScanner::~LibraryScanner() {
  for (Lane* lane : {&plain_, &imports_}) {
    for (std::jthread& thread : lane->threads) thread.request_stop();
  }
  plain_.threads.clear();
  imports_.threads.clear();
}

void LibraryScanner::add(const std::shared_ptr<LibraryFile>& file, LibraryFile::Depth depth, Order order) {
  Lane& lane = file->recipe().is_imported() ? imports_ : plain_;
  const std::scoped_lock lock(mutex_);
  if (lane.jobs.empty()) changed_.notify_all();
  lane.jobs.insert(order == Order::First ? lane.jobs.begin() : lane.jobs.end(), {file, depth});
  last_progress_ = Clock::now();
  while (lane.threads.size() < kThreadsALane) {
    lane.threads.emplace_back(
        [this, &lane, thread = lane.threads.size()](const std::stop_token& stop) { work(lane, thread, stop); });
  }
}

void LibraryScanner::wait(std::chrono::milliseconds longest, std::chrono::milliseconds patience) {
  const Clock::time_point end = Clock::now() + longest;
  std::unique_lock lock(mutex_);
  while (!(plain_.is_idle() && imports_.is_idle()) && Clock::now() < std::min(end, last_progress_ + patience)) {
    changed_.wait_until(lock, std::min(end, last_progress_ + patience));
  }
}

std::size_t LibraryScanner::finished() const {
  const std::scoped_lock lock(mutex_);
  return finished_;
}

LibraryScanner::Clock::time_point LibraryScanner::Lane::next_start() const {
  Clock::time_point start;
  for (const auto& [thread, since] : running_since) start = std::max(start, since + kSlowFile);
  return start;
}

void LibraryScanner::work(Lane& lane, std::size_t thread, const std::stop_token& stop) {
  work_in_background("mocapd-scan", kScanNiceness);
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !lane.jobs.empty(); }) && !stop.stop_requested()) {
    if (const Clock::time_point start = lane.next_start(); start > Clock::now()) {
      changed_.wait_until(lock, stop, start, [&] { return lane.next_start() <= Clock::now(); });
      continue;
    }
    const Job job = lane.jobs.front();
    lane.jobs.pop_front();
    lane.running_since[thread] = Clock::now();
    lock.unlock();
    try {
      if (const std::shared_ptr<LibraryFile> file = job.file.lock()) file->examine(job.depth, stop);
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception& error) {
      log::error("a file of the library is left unread: {}", error.what());
    }
    lock.lock();
    lane.running_since.erase(thread);
    ++finished_;
    last_progress_ = Clock::now();
    if (lane.jobs.empty()) changed_.notify_all();
  }
}

}  // namespace mocapd
