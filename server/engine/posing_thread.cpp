#include "engine/posing_thread.hpp"

#include <algorithm>

#include "engine/tick_thread.hpp"

namespace mocapd {

PosingThread::PosingThread(std::size_t number, int priority) {
  scratch_.reserve(kMostPosedJoints, kMostPosedCurves);
  thread_ = std::jthread([this, number, priority] {
    become_tick_thread(priority, "mocapd-posing");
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
  if (!state_.compare_exchange_strong(offered, State::Idle)) state_.wait(State::Working);
}

void PosingThread::run(std::size_t number) {
  for (state_.wait(State::Idle); state_ != State::Ending; state_.wait(State::Idle)) {
    if (State offered = State::Offered; !state_.compare_exchange_strong(offered, State::Working)) continue;
    (*job_)(number, scratch_);
    state_ = State::Idle;
    state_.notify_all();
  }
}

PosingThreads::PosingThreads(std::optional<std::size_t> most, int priority)
    : most_(most.value_or(std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, kMostByDefault))),
      priority_(priority) {}

std::vector<std::shared_ptr<PosingThread>> PosingThreads::helpers(std::size_t wanted) {
  const std::size_t count = std::min(wanted, most_ - 1);
  while (started_.size() < count) started_.push_back(std::make_shared<PosingThread>(started_.size() + 1, priority_));
  return {started_.begin(), started_.begin() + static_cast<std::ptrdiff_t>(count)};
}

}  // namespace mocapd
