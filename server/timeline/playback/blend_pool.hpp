#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "timeline/placement.hpp"
#include "timeline/playback/live_blend.hpp"

namespace mocapd {

/// All that a live blend depends on, wherever on the stage it is.
struct BlendInputs {
  std::array<std::shared_ptr<const void>, 3> objects;  ///< The two runs' layouts, and any blend that the first is in.
  std::vector<double> times;
  Placement incoming;  ///< In the outgoing run's space, as the next is.
  Placement earlier_blend;
  double outgoing_yaw = 0;  ///< Of that space on the stage.
};

/// Has the figures of a crowd that are in step share their live blends, so that each is solved once.
///
/// Figures in different places agree only to within the rounding of their floats, and so does a blend that one takes
/// from another. A pool therefore serves one change alone, whose result then depends on nothing that came before it.
class BlendPool {
 public:
  /// While this lives, the blends that its thread makes come from the pool, unless that is null.
  class Use {
   public:
    explicit Use(BlendPool* pool);
    ~Use();

    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;

   private:
    BlendPool* outer_;
  };

  /// Null if this thread uses none.
  static BlendPool* in_use();

  struct Shared {
    std::shared_ptr<const LiveBlend> blend;
    double turn = 0;  ///< From the figure that it was made for to this one.
  };

  /// An earlier one whose inputs are alike, or else `own`.
  Shared share(BlendInputs inputs, std::shared_ptr<const LiveBlend> own);

 private:
  struct Entry {
    BlendInputs inputs;
    std::shared_ptr<const LiveBlend> blend;
  };

  std::unordered_multimap<std::size_t, Entry> entries_;  ///< By a hash of the inputs.
};

}  // namespace mocapd
