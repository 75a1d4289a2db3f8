#include "show/events.hpp"

#include <algorithm>
#include <utility>

namespace mocapd {

void Events::emit(Tick tick, Event::What what) {
  const std::scoped_lock lock(mutex_);
  const Event event{++last_number_, std::max<Tick>(tick, 0), std::move(what)};
  std::erase_if(listeners_, [&](const std::weak_ptr<EventListener>& weak) {
    const std::shared_ptr<EventListener> listener = weak.lock();
    if (listener) listener->on_event(event);
    return !listener;
  });
}

std::uint64_t Events::listen(std::weak_ptr<EventListener> listener) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(listeners_, [](const std::weak_ptr<EventListener>& weak) { return weak.expired(); });
  listeners_.push_back(std::move(listener));
  return last_number_;
}

bool Events::has_listeners() {
  const std::scoped_lock lock(mutex_);
  return !std::ranges::all_of(listeners_, &std::weak_ptr<EventListener>::expired);
}

}  // namespace mocapd
