#pragma once

#include <memory>

#include "motion/channels.hpp"
#include "stream/datagrams.hpp"
#include "stream/puppet.hpp"

namespace mocapd {

/// What stays the same for the whole of a run.
struct StreamContext {
  TickRate rate;
  RunId run_id = 0;
  std::size_t max_datagram = 0;
};

/// One revision of one character's body in one format: its description, and its frame for the coming tick.
/// Every subscriber to the view is sent these same bytes. Once it is made, the tick thread owns it.
class View {
 public:
  View(ViewId id, const Character& character, wire::Format format, const StreamContext& context);

  View(const View&) = delete;
  View& operator=(const View&) = delete;

  ViewId id() const { return id_; }
  std::size_t most_frame_bytes() const;

  Bytes description() const { return description_; }
  std::span<const Bytes> description_datagrams() const { return description_datagrams_.pieces(); }

  /// Encodes the frame, and splits it too if it is to go over UDP. Real-time safe.
  void encode(Puppet& puppet, Tick tick, bool for_udp);

  /// The frame went out, so the next one is not flagged for the jump that this one showed.
  void mark_sent() { sent_jumps_ = jumps_; }

  Bytes frame() const { return frame_; }
  std::span<const Bytes> frame_datagrams() const { return frame_datagrams_.pieces(); }

 private:
  void write_values(Puppet& puppet, std::span<float> values) const;

  ViewId id_;
  CharacterId character_;
  std::uint32_t revision_;
  wire::Format format_;
  StreamContext context_;
  ChannelLayout channels_;
  std::size_t value_count_;

  std::vector<std::uint8_t> description_;
  Datagrams description_datagrams_;

  flatbuffers::FlatBufferBuilder builder_;
  Bytes frame_;
  Datagrams frame_datagrams_;
  std::uint32_t frames_encoded_ = 0;
  std::uint32_t jumps_;
  std::uint32_t sent_jumps_;
};

}  // namespace mocapd
