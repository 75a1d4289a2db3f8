#pragma once

#include "support/error.hpp"

namespace mocapd {

/// A host name, an interface or an address that this machine does not have now. It may come with the network.
class AbsentAddress : public InputError {
 public:
  AbsentAddress(const std::string& reason, std::string path)
      : InputError(Fault::InvalidValue, reason, std::move(path)) {}
};

}  // namespace mocapd
