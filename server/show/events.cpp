#include "show/events.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

namespace mocapd {

void Events::emit(Tick tick, std::string_view type, const OrderedJson& fields) {
  const std::scoped_lock lock(mutex_);
  ++last_number_;
  if (listeners_.empty()) return;
  OrderedJson event = {{"seq", last_number_}, {"tick", std::max<Tick>(tick, 0)}, {"type", type}};
  event.update(fields);
  const std::string text = to_text(event);
  std::erase_if(listeners_, [&](const std::weak_ptr<EventListener>& weak) {
    const std::shared_ptr<EventListener> listener = weak.lock();
    if (listener) listener->on_event(text);
    return !listener;
  });
}

std::uint64_t Events::listen(std::weak_ptr<EventListener> listener) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(listeners_, [](const std::weak_ptr<EventListener>& weak) { return weak.expired(); });
  listeners_.push_back(std::move(listener));
  return last_number_;
}

}  // namespace mocapd
