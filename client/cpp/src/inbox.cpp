#include "inbox.hpp"

#include <algorithm>

namespace mocapd::client {

void Inbox::push(Frame frame) {
  {
    const std::lock_guard lock(mutex_);
    if (frames_.size() == capacity_) {
      frames_.pop_front();
      ++status_.dropped_frames;
    }
    frames_.push_back(std::move(frame));
    ++status_.received_frames;
  }
  changed_.notify_all();
}

void Inbox::describe(std::shared_ptr<const Description> description) {
  const std::uint32_t character = description->character;
  const std::lock_guard lock(mutex_);
  descriptions_[character] = std::move(description);
}

void Inbox::forget(std::uint32_t character) {
  const std::lock_guard lock(mutex_);
  descriptions_.erase(character);
}

void Inbox::note_subscribed(const ServerInfo& server) {
  const std::lock_guard lock(mutex_);
  if (status_.subscriptions > 0 && server.run_id != status_.server.run_id) ++status_.restarts;
  ++status_.subscriptions;
  status_.subscribed = true;
  status_.fault = Fault::None;
  status_.error.clear();
  status_.server = server;
  changed_.notify_all();
}

void Inbox::note_failure(Fault fault, std::string error) {
  const std::lock_guard lock(mutex_);
  status_.subscribed = false;
  status_.fault = fault;
  status_.error = std::move(error);
  descriptions_.clear();
}

void Inbox::note_late_frame() {
  const std::lock_guard lock(mutex_);
  ++status_.late_frames;
}

void Inbox::note_invalid_datagram() {
  const std::lock_guard lock(mutex_);
  ++status_.invalid_datagrams;
}

std::optional<Frame> Inbox::pop(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  if (timeout.count() > 0) changed_.wait_for(lock, std::min(timeout, max_timeout), [&] { return !frames_.empty(); });
  if (frames_.empty()) return std::nullopt;
  Frame frame = std::move(frames_.front());
  frames_.pop_front();
  return frame;
}

bool Inbox::wait_until_subscribed(std::chrono::milliseconds timeout) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::clamp(timeout, {}, max_timeout), [&] { return status_.subscribed; });
}

SubscriberStatus Inbox::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

std::vector<std::shared_ptr<const Description>> Inbox::descriptions() const {
  std::vector<std::shared_ptr<const Description>> all;
  const std::lock_guard lock(mutex_);
  all.reserve(descriptions_.size());
  for (const auto& [character, description] : descriptions_) all.push_back(description);
  return all;
}

}  // namespace mocapd::client
