#include "wire/datagrams.hpp"

#include <algorithm>
#include <cassert>

namespace mocapd {
namespace {

/// The most that a Fragment and its envelope add to the bytes that it carries.
constexpr std::size_t kFragmentOverhead = 96;

}  // namespace

Datagrams::Datagrams(std::size_t max_datagram, RunId run_id)
    : max_datagram_(max_datagram), run_id_(run_id), builder_(max_datagram + 256) {}

std::size_t Datagrams::count_for(std::size_t message_bytes) const {
  const std::size_t payload = max_datagram_ - kFragmentOverhead;
  return message_bytes <= max_datagram_ ? 1 : (message_bytes + payload - 1) / payload;
}

void Datagrams::reserve(std::size_t message_bytes) {
  const std::size_t count = count_for(message_bytes);
  pieces_.reserve(count);
  if (count == 1) return;
  storage_.resize(std::max(storage_.size(), count * max_datagram_));
  builder_.PushElement<std::uint8_t>(0);  // A builder allocates on its first use.
}

void Datagrams::assign(Bytes message, std::uint64_t message_id) {
  reserve(message.size());
  pieces_.clear();
  const std::size_t count = count_for(message.size());
  if (count == 1) return pieces_.push_back(message);

  for (std::size_t index = 0; index < count; ++index) {
    const Bytes part = message.first(std::min(message.size(), max_datagram_ - kFragmentOverhead));
    message = message.subspan(part.size());
    builder_.Clear();
    const auto bytes = builder_.CreateVector(part.data(), part.size());
    const Bytes fragment = finish_message(builder_,
                                          wire::CreateFragment(builder_, message_id, static_cast<std::uint16_t>(index),
                                                               static_cast<std::uint16_t>(count), bytes),
                                          run_id_);
    assert(fragment.size() <= max_datagram_);
    std::uint8_t* const slot = &storage_[index * max_datagram_];
    std::ranges::copy(fragment, slot);
    pieces_.emplace_back(slot, fragment.size());
  }
}

}  // namespace mocapd
