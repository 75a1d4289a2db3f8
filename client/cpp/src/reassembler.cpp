#include "reassembler.hpp"

namespace mocapd::client {
namespace {

/// About what a map node and two allocations take, so that empty pieces are not free.
constexpr std::size_t piece_overhead = 96;

}  // namespace

std::optional<Bytes> Reassembler::add(Fragment fragment, Time now) {
  while (!partials_.empty() && now - partials_.front().started > max_age) drop(partials_.begin());

  const auto [entry, is_new] = by_id_.try_emplace(fragment.message_id);
  if (is_new) {
    entry->second = partials_.insert(partials_.end(), {.id = entry->first, .count = fragment.count, .started = now});
  }
  const auto partial = entry->second;
  const std::size_t cost = fragment.bytes.size() + piece_overhead;
  if (fragment.count == partial->count && partial->pieces.emplace(fragment.index, std::move(fragment.bytes)).second) {
    partial->cost += cost;
    cost_ += cost;
  }

  if (partial->pieces.size() < partial->count) {
    while (partials_.size() > max_messages || cost_ > max_bytes) drop(partials_.begin());
    return std::nullopt;
  }
  Bytes message;
  message.reserve(partial->cost);
  for (const auto& [index, piece] : partial->pieces) message.insert(message.end(), piece.begin(), piece.end());
  drop(partial);
  return message;
}

void Reassembler::drop(std::list<Partial>::iterator partial) {
  cost_ -= partial->cost;
  by_id_.erase(partial->id);
  partials_.erase(partial);
}

}  // namespace mocapd::client
