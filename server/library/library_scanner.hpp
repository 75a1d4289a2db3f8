#pragma once

#include <chrono>
#include <deque>
#include <thread>

#include "library/library_file.hpp"

namespace mocapd {

/// Examines files in the background. Imports have a lane of their own. Each lane uses one thread, but a slow file does
/// not hold up the others, since another thread then goes on with them. Any thread may use it.
class LibraryScanner {
 public:
  static constexpr std::size_t kThreadsALane = 4;

  LibraryScanner() = default;
  ~LibraryScanner();
  LibraryScanner(const LibraryScanner&) = delete;
  LibraryScanner& operator=(const LibraryScanner&) = delete;

  enum class Order { Last, First };

  /// A file that nothing else holds by its turn is passed over.
  void add(const std::shared_ptr<LibraryFile>& file, LibraryFile::Depth depth, Order order);

  /// Returns once there is nothing to do, or after `longest`, or once no file has been finished for `patience`.
  void wait(std::chrono::milliseconds longest, std::chrono::milliseconds patience = std::chrono::hours(24));

  /// How many files it has finished.
  std::size_t finished() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    std::weak_ptr<LibraryFile> file;
    LibraryFile::Depth depth = LibraryFile::Depth::Header;
  };

  struct Lane {
    std::deque<Job> jobs;
    std::map<std::size_t, Clock::time_point> running_since;  ///< By thread.
    std::vector<std::jthread> threads;                       ///< They start with its first job.

    bool is_idle() const { return jobs.empty() && running_since.empty(); }
    /// When another job may start.
    Clock::time_point next_start() const;
  };

  void work(Lane& lane, std::size_t thread, const std::stop_token& stop);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::size_t finished_ = 0;
  Clock::time_point last_progress_;
  Lane plain_;
  Lane imports_;
};

}  // namespace mocapd
