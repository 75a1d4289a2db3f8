#include "outputs/nats_output.hpp"

namespace mocapd {

Output open_nats_output(const NatsOutputConfig& config, TickRate /*rate*/) {
  check_nats_output(config);
  return {};
}

void check_nats_output(const NatsOutputConfig& /*config*/) {
  throw InputError(Fault::NotConfigured, "this mocapd was built without NATS; install libnats-dev and build it again",
                   "type");
}

}  // namespace mocapd
