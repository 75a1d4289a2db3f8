#include "engine/posing_thread.hpp"

#include <algorithm>
#include <chrono>

#include "engine/tick_thread.hpp"

namespace mocapd {

PosingThread::PosingThread(std::size_t number, int priority) {
  thread_ = std::jthread([this, number, priority] {
    keep_to_ticks("mocapd-posing", priority);
    run(number);
  });
}

PosingThread::~PosingThread() {
  state_ = State::Ending;
  state_.notify_all();
}

void PosingThread::offer(const Job& job) {
  job_ = &job;
  state_ = State::Offered;
  state_.notify_all();
}

void PosingThread::withdraw() {
  State offered = State::Offered;
  if (state_.compare_exchange_strong(offered, State::Idle)) return;
  // It is on its last few characters, which take less time than waking from a sleep would.
  constexpr std::chrono::microseconds kLongestSpin(200);
  const auto give_up = std::chrono::steady_clock::now() + kLongestSpin;
  while (state_ == State::Working && std::chrono::steady_clock::now() < give_up) {
  }
  state_.wait(State::Working);
}

void PosingThread::run(std::size_t number) {
  for (state_.wait(State::Idle); state_ != State::Ending; state_.wait(State::Idle)) {
    if (State offered = State::Offered; !state_.compare_exchange_strong(offered, State::Working)) continue;
    (*job_)(number, scratch_);
    state_ = State::Idle;
    state_.notify_all();
  }
}

PosingThreads::PosingThreads(std::optional<std::size_t> most, int priority) {
  const std::size_t count = most.value_or(std::min<std::size_t>(std::thread::hardware_concurrency(), kMostByDefault));
  for (std::size_t number = 1; number < count; ++number) {
    threads_.push_back(std::make_shared<PosingThread>(number, priority));
  }
}

std::vector<std::shared_ptr<PosingThread>> PosingThreads::helpers(std::size_t wanted) {
  const std::size_t count = std::min(wanted, threads_.size());
  for (; with_room_ < count; ++with_room_) threads_[with_room_]->make_room();
  return {threads_.begin(), threads_.begin() + static_cast<std::ptrdiff_t>(count)};
}

}  // namespace mocapd
