#pragma once

#include "engine/view.hpp"
#include "program/curve_reader.hpp"
#include "wire/datagrams.hpp"
#include "wire/frame_values.hpp"

namespace mocapd {

/// A view in the stream's own protocol.
class FrameView : public View {
 public:
  FrameView(const Subject& subject, const ViewOptions& options, const StreamContext& context);

  std::size_t most_frame_bytes() const override;

  /// The next frame is then not flagged for the jump that this one showed.
  void mark_sent() override { sent_jumps_ = jumps_; }

 private:
  Encoded encode(PoseWorkspace& workspace, Tick tick, bool as_datagrams) override;

  std::uint32_t revision_;
  bool packs_rotations_;
  StreamContext context_;
  FrameValues values_;
  std::size_t curve_count_;
  CurveReader curves_;

  std::vector<std::uint8_t> description_bytes_;
  Datagrams description_datagrams_;

  flatbuffers::FlatBufferBuilder builder_;
  Datagrams frame_datagrams_;
  std::uint32_t frames_encoded_ = 0;
  std::uint32_t jumps_ = 0;
  std::optional<std::uint32_t> sent_jumps_;
};

}  // namespace mocapd
