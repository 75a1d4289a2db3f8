#include "control/method.hpp"
#include "control/osc_commands.hpp"
#include "targets.hpp"

namespace mocapd {

void fuzz_osc(const Source& source) {
  std::vector<char> bytes(source.text.begin(), source.text.end());
  const std::optional<OscCall> call = call_for(parse_osc_message(bytes), Cast());
  if (!call) return;
  insist(method_named(call->method) != nullptr, "an address stands for a method");
  check_parameters(*method_named(call->method), Field(call->parameters));
}

}  // namespace mocapd
