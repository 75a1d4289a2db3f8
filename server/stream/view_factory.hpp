#pragma once

#include <map>

#include "stream/subscription.hpp"
#include "wire/frame_values.hpp"

namespace mocapd {

/// Makes views and gives them their ids. Those of one body share what does not depend on the character.
/// One thread uses it at a time.
class ViewFactory {
 public:
  explicit ViewFactory(const StreamContext& context) : context_(context) {}

  /// See ViewMaker::make.
  std::shared_ptr<View> make(Subject subject, const Subscription& subscription);

  /// Lets go of what no view uses any more.
  void forget_unused();

 private:
  StreamContext context_;
  ViewId next_view_ = 1;
  std::map<std::pair<std::shared_ptr<const Body>, ViewOptions>, std::weak_ptr<const FrameValues>> values_;
};

}  // namespace mocapd
