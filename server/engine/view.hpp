#pragma once

#include <memory>
#include <optional>

#include "engine/pose_workspace.hpp"
#include "support/bytes.hpp"

namespace mocapd {

using RunId = std::uint64_t;
using ViewId = std::uint32_t;

/// What stays the same for the whole of a run.
struct StreamContext {
  TickRate rate;
  RunId run_id = 0;
  std::size_t max_datagram = 0;
  std::chrono::nanoseconds epoch{};  ///< The wall-clock time of tick 0.
};

/// What a view is of: one revision of one character's body.
struct Subject {
  ViewId view = 0;
  CharacterId character = 0;
  std::string name;
  std::uint32_t revision = 1;
  std::shared_ptr<const Body> body;
  /// How many jumps the view that it replaces has shown. Without this, its first frame is not flagged as one.
  std::optional<std::uint32_t> jumps;
};

/// A subject in one encoding: its description, and its frame for the coming tick. Everyone who takes the view is sent
/// these same bytes. Once it is made, the tick thread owns it, and lends it to those that pose.
class View {
 public:
  View(const Subject& subject, std::uint16_t rate_divisor)
      : id_(subject.view), character_(subject.character), rate_divisor_(rate_divisor) {}
  virtual ~View() = default;

  View(const View&) = delete;
  View& operator=(const View&) = delete;

  ViewId id() const { return id_; }
  CharacterId character() const { return character_; }
  /// It has a frame only on the ticks that are a multiple of this.
  std::uint16_t rate_divisor() const { return rate_divisor_; }
  virtual std::size_t most_frame_bytes() const = 0;

  Bytes description() const { return description_.whole; }
  std::span<const Bytes> description_datagrams() const { return description_.datagrams; }

  /// Comes before any use of its datagrams. The tick thread may be using the rest of it meanwhile.
  virtual void allow_datagrams() {}

  // The rest are real-time safe.

  /// Starts to fetch what preparing a frame will touch outside this object.
  virtual void prefetch(Prefetcher& /*prefetcher*/) const {}

  /// `workspace` is null if there is no frame on this tick.
  void prepare(PoseWorkspace* workspace, Tick tick, bool as_datagrams) {
    has_frame_ = workspace != nullptr;
    if (has_frame_) frame_ = encode(*workspace, tick, as_datagrams);
  }

  bool has_frame() const { return has_frame_; }
  Bytes frame() const { return frame_.whole; }
  std::span<const Bytes> frame_datagrams() const { return frame_.datagrams; }

  /// The frame will not be sent after all.
  virtual void discard_frame() {}

 protected:
  /// It points into the view.
  struct Encoded {
    Bytes whole;
    std::span<const Bytes> datagrams;
  };

  void describe_as(Bytes whole) { description_.whole = whole; }
  void describe_in(std::span<const Bytes> datagrams) { description_.datagrams = datagrams; }

 private:
  virtual Encoded encode(PoseWorkspace& workspace, Tick tick, bool as_datagrams) = 0;

  ViewId id_;
  CharacterId character_;
  std::uint16_t rate_divisor_;
  bool has_frame_ = false;
  Encoded description_;
  Encoded frame_;
};

/// Makes the views of a protocol other than the stream's own.
class ViewMaker {
 public:
  virtual ~ViewMaker() = default;

  /// Null if the subject cannot be shown in it.
  virtual std::shared_ptr<View> make(const Subject& subject, const StreamContext& context) const = 0;
};

}  // namespace mocapd
