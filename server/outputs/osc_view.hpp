#pragma once

#include "config/output_config.hpp"
#include "engine/view.hpp"

namespace mocapd {

/// Shows each joint in the world as an OSC message of its own, as docs/outputs.md describes it.
class OscViewMaker : public ViewMaker {
 public:
  explicit OscViewMaker(OscOutputConfig config) : config_(std::move(config)) {}

  std::shared_ptr<View> make(const Subject& subject, const StreamContext& context) const override;

 private:
  OscOutputConfig config_;
};

}  // namespace mocapd
