#include "outputs/nats/nats_receipts.hpp"

#include <algorithm>

namespace mocapd {

bool NatsReceipts::begin_publishing(const std::string& subject, std::size_t bytes, bool is_frame, Time now) {
  const std::scoped_lock lock(mutex_);
  Subject& known = subjects_[subject];
  if (now < known.rests_until) {
    settled_.dropped_frames += is_frame ? 1 : 0;
    ++settled_.refused_messages;
    return false;
  }
  if (is_frame) {
    ++known.in_doubt.front().frames;
    known.in_doubt.front().bytes += bytes;
  }
  return true;
}

void NatsReceipts::note_unsent(bool is_frame, bool was_refused) {
  const std::scoped_lock lock(mutex_);
  settled_.dropped_frames += is_frame ? 1 : 0;
  settled_.refused_messages += was_refused ? 1 : 0;
}

void NatsReceipts::note_refusal(const std::string& subject, bool is_whole, Time now) {
  const std::scoped_lock lock(mutex_);
  ++settled_.refused_messages;
  for (auto known = subjects_.lower_bound(subject); known != subjects_.end(); ++known) {
    if (is_whole ? known->first != subject : !known->first.starts_with(subject)) break;
    known->second.rests_until = now + kRestAfterRefusal;
    drop(known->second);
  }
}

void NatsReceipts::note_pong(Time now) {
  const std::scoped_lock lock(mutex_);
  for (auto entry = subjects_.begin(); entry != subjects_.end();) {
    auto& [in_doubt, rests_until] = entry->second;
    const bool is_idle = std::ranges::all_of(in_doubt, [](const Batch& batch) { return batch.frames == 0; });
    settled_.frames += in_doubt.back().frames;
    settled_.bytes += in_doubt.back().bytes;
    std::shift_right(in_doubt.begin(), in_doubt.end(), 1);
    in_doubt.front() = {};
    entry = is_idle && now >= rests_until ? subjects_.erase(entry) : std::next(entry);
  }
}

void NatsReceipts::note_loss() {
  const std::scoped_lock lock(mutex_);
  for (auto& [name, subject] : subjects_) drop(subject);
  subjects_.clear();
}

NatsReceipts::Counts NatsReceipts::take_counts() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(settled_, {});
}

void NatsReceipts::drop(Subject& subject) {
  for (Batch& batch : subject.in_doubt) settled_.dropped_frames += std::exchange(batch, {}).frames;
}

}  // namespace mocapd
