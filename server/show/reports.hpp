#pragma once

// The state of a show as JSON, for both queries and events. docs/control.md gives the meaning of each field.

#include <array>

#include "json/document.hpp"
#include "stream/subscriptions.hpp"

namespace mocapd {

inline constexpr std::array<std::string_view, 3> kHeldPoseNames = {"none", "rest", "t_pose"};

OrderedJson report_character(const Character& character, Tick tick);
OrderedJson report_characters(const Cast& cast, Tick tick);
OrderedJson report_subscribers(const std::map<SubscriberId, Subscriptions::Member>& members);

}  // namespace mocapd
