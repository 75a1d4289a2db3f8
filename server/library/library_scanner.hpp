#pragma once

#include <chrono>
#include <deque>
#include <thread>

#include "library/library_file.hpp"

namespace mocapd {

/// Examines files in the background. It uses one thread, but a slow file does not hold up the others, since another
/// thread then goes on with them. Any thread may use it.
class LibraryScanner {
 public:
  static constexpr std::size_t kThreads = 4;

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

  void work(std::size_t thread, const std::stop_token& stop);
  /// When another job may start.
  Clock::time_point next_start() const;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Job> jobs_;
  std::map<std::size_t, Clock::time_point> running_since_;  ///< By thread.
  std::size_t finished_ = 0;
  Clock::time_point last_progress_;
  std::vector<std::jthread> threads_;  ///< They start with the first job.
};

}  // namespace mocapd
