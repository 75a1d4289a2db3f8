#include "inbox.hpp"

#include <algorithm>

#include "interpolate.hpp"
#include "prefetch.hpp"

namespace mocapd::client {
namespace {

/// For the calls that are made for each frame. The lock is held for less time than a thread takes to fall asleep.
std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  constexpr int most_tries = 200;
  for (int tries = 0; tries < most_tries; ++tries) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
  }
  return std::unique_lock(mutex);
}

}  // namespace

Inbox::Inbox(const SubscriberOptions& options)
    : least_capacity_(options.queue_capacity),
      grows_(options.queue_grows.value_or(options.queue_capacity == SubscriberOptions().queue_capacity)),
      history_(options.history),
      clock_(Nanoseconds(options.history) / 2) {}

void Inbox::push(Frame frame, Time now) {
  auto kept = std::make_shared<const Frame>(std::move(frame));
  const auto lock = lock_eagerly(mutex_);
  const auto newest = history_.add(kept);
  clock_.note_frame(kept->time, now);
  if (newest && kept->tick <= newest->tick) {
    ++status_.late_frames;
    return;
  }
  if (newest) clock_.note_wait(newest->time, now);
  frames_.push_back(std::move(kept));
  ++status_.received_frames;
  while (frames_.size() > capacity()) {
    frames_.pop_front();
    ++status_.dropped_frames;
  }
}

void Inbox::describe(std::shared_ptr<const Description> description) {
  const std::uint32_t character = description->character;
  const std::scoped_lock lock(mutex_);
  descriptions_[character] = std::move(description);
  listing_.clear();
}

void Inbox::forget(std::uint32_t character) {
  const std::scoped_lock lock(mutex_);
  const auto found = descriptions_.find(character);
  if (found == descriptions_.end()) return;
  history_.forget(*found->second);
  descriptions_.erase(found);
  listing_.clear();
}

void Inbox::note_subscribed(const ServerInfo& server) {
  const std::scoped_lock lock(mutex_);
  const bool is_new_run =
      server.run_id != status_.server.run_id || server.epoch_unix_time != status_.server.epoch_unix_time;
  if (status_.subscriptions > 0 && is_new_run) ++status_.restarts;
  ++status_.subscriptions;
  status_.subscribed = true;
  status_.fault = Fault::None;
  status_.error.clear();
  status_.server = server;
  changed_.notify_all();
}

void Inbox::note_failure(Fault fault, std::string error) {
  const std::scoped_lock lock(mutex_);
  status_.subscribed = false;
  status_.fault = fault;
  status_.error = std::move(error);
  descriptions_.clear();
  listing_.clear();
  history_.clear();
  clock_.reset();
  wake_readers();  // Frames may have come just before the failure.
}

void Inbox::note_notice(std::string notice) {
  const std::scoped_lock lock(mutex_);
  status_.notice = std::move(notice);
  ++status_.notices;
}

void Inbox::note_pong(const Pong& pong, Time now) {
  const std::scoped_lock lock(mutex_);
  clock_.note_pong(pong, now);
}

void Inbox::note_late_frame() {
  const std::scoped_lock lock(mutex_);
  ++status_.late_frames;
}

void Inbox::note_invalid_datagram() {
  const std::scoped_lock lock(mutex_);
  ++status_.invalid_datagrams;
}

std::optional<Frame> Inbox::pop(std::chrono::milliseconds timeout) {
  auto lock = lock_eagerly(mutex_);
  if (timeout.count() > 0) changed_.wait_for(lock, std::min(timeout, max_timeout), [&] { return !frames_.empty(); });
  if (frames_.empty()) return std::nullopt;
  const History::SharedFrame frame = std::move(frames_.front());
  frames_.pop_front();
  if (frames_.size() > 1) prefetch(*frames_[1]);
  if (!frames_.empty()) prefetch(*frames_.front()->description);
  lock.unlock();
  return *frame;
}

bool Inbox::wait_until_subscribed(std::chrono::milliseconds timeout) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::clamp(timeout, {}, max_timeout), [&] { return status_.subscribed; });
}

std::optional<Nanoseconds> Inbox::server_time(Time moment) const {
  const std::scoped_lock lock(mutex_);
  return clock_.server_time(moment);
}

std::optional<Nanoseconds> Inbox::playout_time(Time moment) const {
  const std::scoped_lock lock(mutex_);
  const auto time = clock_.server_time(moment);
  return time ? std::optional(*time - clock_.playout_delay(moment)) : std::nullopt;
}

std::optional<Frame> Inbox::pose_at(std::string_view character, Nanoseconds time) const {
  auto lock = lock_eagerly(mutex_);
  const auto [earlier, later] = history_.around(character, time);
  lock.unlock();
  if (!earlier) return std::nullopt;
  return interpolate(*earlier, *later, time);
}

SubscriberStatus Inbox::status() const {
  const std::scoped_lock lock(mutex_);
  SubscriberStatus status = status_;
  status.playout_delay = clock_.playout_delay(Clock::now());
  status.clock_uncertainty = clock_.uncertainty();
  return status;
}

std::vector<std::shared_ptr<const Description>> Inbox::descriptions() const {
  const std::scoped_lock lock(mutex_);
  return listing();
}

std::shared_ptr<const Description> Inbox::description_at(std::size_t index) const {
  const std::scoped_lock lock(mutex_);
  return index < descriptions_.size() ? listing()[index] : nullptr;
}

std::size_t Inbox::capacity() const {
  return std::max(least_capacity_, grows_ ? frames_per_character * descriptions_.size() : 0);
}

const std::vector<std::shared_ptr<const Description>>& Inbox::listing() const {
  if (listing_.empty()) {
    listing_.reserve(descriptions_.size());
    for (const auto& [character, description] : descriptions_) listing_.push_back(description);
  }
  return listing_;
}

}  // namespace mocapd::client
