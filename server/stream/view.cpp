#include "stream/view.hpp"

#include <bit>

#include "stream/description_encoder.hpp"

namespace mocapd {
namespace {

/// The most that a Frame and its envelope add to the values.
constexpr std::size_t kFrameOverhead = 192;

/// The builder keeps its notes on a table's fields at the other end of its buffer.
constexpr std::size_t kBuilderNotes = 256;

static_assert(std::endian::native == std::endian::little, "values are written straight into the message");

std::size_t count_values(wire::Format format, std::size_t joints, const ChannelLayout& channels) {
  if (format == wire::Format::Channels) return channels.width();
  return joints * (format == wire::Format::Segments ? 9 : 7);
}

void write_transforms(const Pose& pose, float* values) {
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    const Vec3& p = pose.positions[joint];
    const Quat& q = pose.rotations[joint];
    for (const float value : {p.x, p.y, p.z, q.x, q.y, q.z, q.w}) *values++ = value;
  }
}

void write_segments(const Pose& world, std::span<const Vec3> scales, float* values) {
  for (JointIndex joint = 0; joint < world.size(); ++joint) {
    const Vec3& p = world.positions[joint];
    const Vec3& s = scales[joint];
    const glm::dvec3 zxy = to_euler(world.rotations[joint], kZxy);
    for (const float value :
         {p.x, p.y, p.z, wrapped_degrees(zxy[1]), wrapped_degrees(zxy[2]), wrapped_degrees(zxy[0]), s.x, s.y, s.z}) {
      *values++ = value;
    }
  }
}

/// A view's description has the number 0, and its frames count from 1.
std::uint64_t message_id(ViewId view, std::uint32_t number) { return std::uint64_t{view} << 32U | number; }

}  // namespace

View::View(ViewId id, const Character& character, wire::Format format, const StreamContext& context)
    : id_(id),
      character_(character.id),
      revision_(character.body->revision),
      format_(format),
      context_(context),
      channels_(character.body->skeleton),
      value_count_(count_values(format, character.body->skeleton.size(), channels_)),
      description_(encode_description(character, id, format, context.rate, context.run_id)),
      description_datagrams_(context.max_datagram, context.run_id),
      builder_(most_frame_bytes() + kBuilderNotes),
      frame_datagrams_(context.max_datagram, context.run_id),
      jumps_(character.playback->jumps()),
      sent_jumps_(jumps_) {
  description_datagrams_.assign(description_, message_id(id_, 0));
  frame_datagrams_.reserve(most_frame_bytes());
  builder_.PushElement<std::uint8_t>(0);  // A builder allocates on its first use.
}

std::size_t View::most_frame_bytes() const { return value_count_ * sizeof(float) + kFrameOverhead; }

void View::write_values(Puppet& puppet, std::span<float> values) const {
  switch (format_) {
    case wire::Format::Segments:
      return write_segments(puppet.world(), puppet.figure().scales, values.data());
    case wire::Format::Channels:
      return channels_.wrapped_row(puppet.figure().pose, values);
    case wire::Format::Local:
      return write_transforms(puppet.figure().pose, values.data());
    case wire::Format::World:
      return write_transforms(puppet.world(), values.data());
  }
}

void View::encode(Puppet& puppet, Tick tick, bool for_udp) {
  static_assert(static_cast<int>(wire::PlayState::Finished) == static_cast<int>(PlayState::Finished));
  builder_.Clear();
  float* values = nullptr;
  const auto vector = builder_.CreateUninitializedVector(value_count_, &values);
  write_values(puppet, {values, value_count_});

  const Figure& figure = puppet.figure();
  const wire::Origin origin(figure.origin.x, figure.origin.y);
  jumps_ = puppet.jumps();
  const auto table = wire::CreateFrame(builder_, id_, character_, revision_, static_cast<std::uint64_t>(tick),
                                       context_.rate.time_of(tick).count(), puppet.moment().playhead,
                                       puppet.moment().pass, figure.item, static_cast<wire::PlayState>(puppet.state()),
                                       static_cast<wire::Contact>(figure.contacts), jumps_ != sent_jumps_, jumps_,
                                       figure.origin == Ground(0) ? nullptr : &origin, vector);
  frame_ = finish_message(builder_, table, context_.run_id);
  if (++frames_encoded_ == 0) ++frames_encoded_;
  if (for_udp) frame_datagrams_.assign(frame_, message_id(id_, frames_encoded_));
}

}  // namespace mocapd
