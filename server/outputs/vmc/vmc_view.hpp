#pragma once

#include "config/output_config.hpp"
#include "engine/view.hpp"

namespace mocapd {

/// Throws InputError, with the key at fault as its path, unless the rig can be sent with these settings.
void check_vmc_rig(const Rig& rig, const VmcOutputConfig& config);

/// Shows humanoids in the Virtual Motion Capture protocol, as docs/vmc.md describes it.
class VmcViewMaker : public ViewMaker {
 public:
  explicit VmcViewMaker(VmcOutputConfig config) : config_(std::move(config)) {}

  std::shared_ptr<View> make(const Subject& subject, const StreamContext& context) const override;

 private:
  VmcOutputConfig config_;
};

}  // namespace mocapd
