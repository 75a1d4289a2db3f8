#pragma once

#include <mutex>

#include "stage/played_stage.hpp"

namespace mocapd {

/// All that decides where a seek leaves a show's wanderers.
struct SeekOrder {
  Cast opening;
  std::vector<TimedCue> cues;
  const Library* library = nullptr;
  FineTick time;
  std::uint32_t seeks_before = 0;  ///< Each seek needs steerings of its own.

  bool is_same_as(const SeekOrder& other) const {
    return seeks_before == other.seeks_before && time == other.time && library == other.library && cues == other.cues &&
           opening.differences(other.opening).empty();
  }
};

/// A change is tried several times before it lands, and a crowd is slow to play through, so the last result is kept.
/// Any thread may use it.
class LastSeek {
 public:
  using Result = std::pair<Cast, std::shared_ptr<const CrowdAtSeek>>;

  template <class Play>
  Result get(const SeekOrder& order, Play play) {
    const std::scoped_lock lock(mutex_);
    if (!last_ || !last_->first.is_same_as(order)) last_ = {order, play()};
    return last_->second;
  }

 private:
  std::mutex mutex_;
  std::optional<std::pair<SeekOrder, Result>> last_;
};

}  // namespace mocapd
