#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "program/evaluation.hpp"

namespace mocapd {

// The largest rig that a thread which poses has room for.
inline constexpr std::size_t kMostPosedJoints = 2048;
inline constexpr std::size_t kMostPosedCurves = 1024;

/// A thread that helps the tick thread to pose a crowd. It sleeps between ticks.
class PosingThread {
 public:
  /// `thread` is its number, and the tick thread's is 0.
  using Job = std::function<void(std::size_t thread, EvaluationScratch& scratch)>;

  /// See keep_to_ticks for the priority.
  PosingThread(std::size_t number, int priority);
  ~PosingThread();

  PosingThread(const PosingThread&) = delete;
  PosingThread& operator=(const PosingThread&) = delete;

  /// Comes before its first job, so that one which is never wanted takes no memory.
  void make_room() { scratch_.reserve(kMostPosedJoints, kMostPosedCurves); }

  // For the tick thread, in turn.

  /// Wakes it to do the job, which must last until it is withdrawn.
  void offer(const Job& job);
  /// Waits for the job if it has been begun. One that has not is never done.
  void withdraw();

 private:
  enum class State : int { Idle, Offered, Working, Ending };

  void run(std::size_t number);

  const Job* job_ = nullptr;
  std::atomic<State> state_ = State::Idle;
  EvaluationScratch scratch_;
  std::jthread thread_;
};

/// All of those threads. They start with it, since each keeps the niceness of the thread that starts it. One thread
/// uses it at a time.
class PosingThreads {
 public:
  /// Without a setting, there is one thread for each core, up to this many.
  static constexpr std::size_t kMostByDefault = 8;

  /// `most` includes the tick thread.
  explicit PosingThreads(std::optional<std::size_t> most, int priority = 0);

  /// So many, or as many as there may be. Their numbers count from 1.
  std::vector<std::shared_ptr<PosingThread>> helpers(std::size_t wanted);

 private:
  std::vector<std::shared_ptr<PosingThread>> threads_;
  std::size_t with_room_ = 0;
};

}  // namespace mocapd
