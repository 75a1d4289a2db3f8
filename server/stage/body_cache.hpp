#pragma once

#include "stage/character.hpp"
#include "support/weak_index.hpp"

namespace mocapd {

/// Has characters whose bodies are alike share one, and so share what the stream makes from it. It remembers each for
/// as long as anything uses it. Any thread may use it.
class BodyCache {
 public:
  /// Gives the character and its program the body that others have, if one is like its own.
  void share(Character& character);

 private:
  WeakIndex<Body> bodies_;
};

}  // namespace mocapd
