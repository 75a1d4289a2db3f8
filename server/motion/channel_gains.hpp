#pragma once

#include <optional>
#include <span>

#include "motion/skeleton.hpp"

namespace mocapd {

/// Gives a skeleton's joints channels. They nearly always have them, so it is copied only once one does not.
class ChannelGains {
 public:
  /// `start` must outlast this.
  explicit ChannelGains(const Skeleton& start) : start_(start) {}

  /// See gain_channels.
  void gain(JointIndex joint, std::span<const Channel> wanted);

  bool any() const { return grown_.has_value(); }

  /// With what it has gained.
  const Skeleton& skeleton() const { return grown_ ? *grown_ : start_; }

 private:
  const Skeleton& start_;
  std::optional<Skeleton> grown_;
};

}  // namespace mocapd
