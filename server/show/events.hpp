#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "json/document.hpp"
#include "timeline/tick.hpp"

namespace mocapd {

class EventListener {
 public:
  virtual ~EventListener() = default;

  /// `event` is a JSON object. This is called on any thread, in the order of the events, and must not wait.
  virtual void on_event(const std::string& event) = 0;
};

/// Numbers what happens in a show, and passes it on. Any thread may use it.
class Events {
 public:
  void emit(Tick tick, std::string_view type, const OrderedJson& fields);

  /// It hears every event after the one whose number this returns, for as long as it lives.
  std::uint64_t listen(std::weak_ptr<EventListener> listener);

 private:
  std::mutex mutex_;
  std::uint64_t last_number_ = 0;
  std::vector<std::weak_ptr<EventListener>> listeners_;
};

}  // namespace mocapd
