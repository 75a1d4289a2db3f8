#pragma once

#include "engine/view.hpp"
#include "program/curve_reader.hpp"
#include "support/prefetcher.hpp"
#include "wire/datagrams.hpp"
#include "wire/frame_values.hpp"

namespace mocapd {

/// A view in the stream's own protocol. Its frame is laid out once, and each tick writes its numbers in place.
class FrameView : public View {
 public:
  /// `values` are for the subject's body and those options, and any number of views may share them.
  FrameView(const Subject& subject, const ViewOptions& options, const StreamContext& context,
            std::shared_ptr<const FrameValues> values);
  FrameView(const Subject& subject, const ViewOptions& options, const StreamContext& context)
      : FrameView(subject, options, context, std::make_shared<FrameValues>(subject.body->skeleton, options)) {}

  std::size_t most_frame_bytes() const override { return frame_.size(); }
  void allow_datagrams() override;

  void prefetch(Prefetcher& prefetcher) const override { prefetcher.fetch(std::span(frame_)); }

  /// The next frame is then flagged for the jump that this one showed.
  void discard_frame() override { shown_jumps_ = earlier_jumps_; }

 private:
  /// What only a view that goes over UDP has.
  struct ForUdp {
    ForUdp(Bytes whole_description, Bytes whole_frame, const StreamContext& context)
        : description(whole_description, context), frame(whole_frame, context) {}

    Datagrams description;
    Datagrams frame;
  };

  Encoded encode(PoseWorkspace& workspace, Tick tick, bool as_datagrams) override;

  StreamContext context_;
  std::shared_ptr<const FrameValues> values_;
  CurveReader curves_;
  std::vector<std::uint8_t> frame_;
  Bytes whole_frame_ = frame_;  ///< As a datagram, so that sending one reads no other memory.
  std::vector<std::uint8_t> description_;
  std::unique_ptr<ForUdp> for_udp_;

  // Where the two fields that may be absent lie in the frame's table.
  flatbuffers::voffset_t origin_place_ = 0;
  flatbuffers::voffset_t show_time_place_ = 0;

  std::uint32_t frames_encoded_ = 0;
  std::optional<std::uint32_t> shown_jumps_;
  std::optional<std::uint32_t> earlier_jumps_;  ///< Before the last frame.
};

}  // namespace mocapd
