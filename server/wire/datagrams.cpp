#include "wire/datagrams.hpp"

#include <algorithm>
#include <cassert>

namespace mocapd {
namespace {

/// The most that a Fragment and its envelope add to the bytes that it carries.
constexpr std::size_t kFragmentOverhead = 96;

std::size_t shares_of(std::size_t whole, std::size_t share) { return (whole + share - 1) / share; }

}  // namespace

Datagrams::Datagrams(Bytes message, const StreamContext& context) : message_(message) {
  if (message.size() <= context.max_datagram) {
    pieces_ = {message};
    return;
  }
  const std::size_t count = shares_of(message.size(), context.max_datagram - kFragmentOverhead);
  const std::size_t payload = shares_of(message.size(), count);
  flatbuffers::FlatBufferBuilder builder(context.max_datagram + 256);
  builder.ForceDefaults(true);
  for (std::size_t index = 0; index < count; ++index) {
    const std::vector<std::uint8_t> part(std::min(payload, message.size() - index * payload));
    builder.Clear();
    builder.Pad(payload - part.size());
    const auto bytes = builder.CreateVector(part);
    const auto table =
        wire::CreateFragment(builder, 0, static_cast<std::uint16_t>(index), static_cast<std::uint16_t>(count), bytes);
    const Bytes fragment = finish_message(builder, table, context.run_id);
    assert(fragment.size() <= context.max_datagram && storage_.size() == index * fragment.size());
    storage_.reserve(count * fragment.size());
    storage_.insert(storage_.end(), fragment.begin(), fragment.end());
    pieces_.push_back(Bytes(storage_).last(fragment.size()));
  }
}

void Datagrams::refresh(std::uint64_t message_id) {
  Bytes rest = message_;
  for (std::size_t start = 0; start < storage_.size(); start += pieces_.front().size()) {
    auto& fragment = body_to_change<wire::Fragment>(std::span(storage_).subspan(start));
    const std::size_t size = fragment.bytes()->size();
    fragment.mutate_message_id(message_id);
    std::ranges::copy(rest.first(size), fragment.mutable_bytes()->data());
    rest = rest.subspan(size);
  }
}

}  // namespace mocapd
