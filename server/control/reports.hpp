#pragma once

// What a show tells, as JSON. docs/control.md gives the meaning of each field.

#include <nlohmann/json.hpp>

#include "json/document.hpp"
#include "show/clip_upload.hpp"
#include "show/events.hpp"
#include "show/tick_follower.hpp"

namespace mocapd {

OrderedJson report(const CharacterStatus& status);
OrderedJson report(const SubscriberStatus& status);
OrderedJson report(const ShowSnapshot& snapshot);
OrderedJson report(const Event& event);

inline std::string_view name_of_state(bool is_running) { return is_running ? "playing" : "paused"; }

/// Adds to a call's result what became of its change.
void add_outcome(const Receipt& receipt, OrderedJson& result);

template <class Status>
OrderedJson report(const std::vector<Status>& all) {
  OrderedJson list = OrderedJson::array();
  for (const Status& one : all) list.push_back(report(one));
  return list;
}

OrderedJson report(const UploadResult& upload);

}  // namespace mocapd
