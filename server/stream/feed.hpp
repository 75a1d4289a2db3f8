#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "stream/view.hpp"

namespace mocapd {

/// One view going to one subscriber.
struct Feed {
  explicit Feed(std::shared_ptr<View> source) : view(std::move(source)) {}

  std::shared_ptr<View> view;

  /// The tick thread clears it when it sends the description, and the network thread sets it to have that sent again.
  std::atomic<bool> needs_description = true;
};

using Feeds = std::vector<std::shared_ptr<Feed>>;

}  // namespace mocapd
