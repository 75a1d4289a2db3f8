#include "splitter.hpp"

namespace mocapd::client {

void Splitter::append(ByteView bytes) {
  buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(consumed_));
  consumed_ = 0;
  buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
}

std::optional<ByteView> Splitter::next() {
  const ByteView rest = ByteView(buffer_).subspan(consumed_);
  if (rest.size() < size_prefix_length) return std::nullopt;

  std::size_t size = 0;
  for (std::size_t i = 0; i < size_prefix_length; ++i) size |= std::size_t{rest[i]} << (8 * i);
  if (size > max_message_size) {
    // Any four characters of text make a size over the limit, so this also catches JSON and HTTP.
    if (at_start_)
      throw Failure(Fault::WrongPort, "this is not a stream port; is it the control port, or the web port?");
    throw Failure(Fault::Malformed, "malformed message: " + std::to_string(size) + " bytes is over the limit of 4 MiB");
  }
  if (rest.size() < size_prefix_length + size) return std::nullopt;

  at_start_ = false;
  consumed_ += size_prefix_length + size;
  return rest.first(size_prefix_length + size);
}

}  // namespace mocapd::client
