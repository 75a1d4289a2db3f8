#include "stream/view_factory.hpp"

#include "wire/frame_view.hpp"

namespace mocapd {

std::shared_ptr<View> ViewFactory::make(Subject subject, const Subscription& subscription) {
  subject.view = next_view_++;
  if (subscription.maker) return subscription.maker->make(subject, context_);

  std::weak_ptr<const FrameValues>& known = values_[{subject.body, subscription.options}];
  std::shared_ptr<const FrameValues> values = known.lock();
  if (!values) known = values = std::make_shared<const FrameValues>(subject.body->skeleton, subscription.options);
  return std::make_shared<FrameView>(subject, subscription.options, context_, std::move(values));
}

void ViewFactory::forget_unused() {
  std::erase_if(values_, [](const auto& entry) { return entry.second.expired(); });
}

}  // namespace mocapd
