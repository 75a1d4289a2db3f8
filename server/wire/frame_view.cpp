#include "wire/frame_view.hpp"

#include <bit>

#include "wire/description_encoder.hpp"
#include "wire/packed_rotation.hpp"

namespace mocapd {
namespace {

/// The most that a Frame and its envelope add to the values.
constexpr std::size_t kFrameOverhead = 240;

/// The builder keeps its notes on a table's fields at the other end of its buffer.
constexpr std::size_t kBuilderNotes = 256;

static_assert(std::endian::native == std::endian::little, "values are written straight into the message");

auto write_packed_rotations(flatbuffers::FlatBufferBuilder& builder, const Pose& pose) {
  std::uint16_t* words = nullptr;
  const auto vector = builder.CreateUninitializedVector(3 * pose.size(), &words);
  for (const Quat& rotation : pose.rotations) words = std::ranges::copy(pack_rotation(rotation), words).out;
  return vector;
}

/// A view's description has the number 0, and its frames count from 1.
std::uint64_t message_id(ViewId view, std::uint32_t number) { return std::uint64_t{view} << 32U | number; }

}  // namespace

FrameView::FrameView(const Subject& subject, const ViewOptions& options, const StreamContext& context)
    : View(subject, options.rate_divisor),
      revision_(subject.revision),
      packs_rotations_(options.packed_rotations),
      context_(context),
      values_(subject.body->skeleton, options),
      curve_count_(subject.body->curve_names().size()),
      curves_(*subject.body),
      description_bytes_(encode_description(subject, values_.projection(), options, context)),
      description_datagrams_(context.max_datagram, context.run_id),
      builder_(FrameView::most_frame_bytes() + kBuilderNotes),
      frame_datagrams_(context.max_datagram, context.run_id),
      sent_jumps_(subject.jumps) {
  description_datagrams_.assign(description_bytes_, message_id(id(), 0));
  describe_as({description_bytes_, description_datagrams_.pieces()});
  frame_datagrams_.reserve(FrameView::most_frame_bytes());
  builder_.PushElement<std::uint8_t>(0);  // A builder allocates on its first use.
}

std::size_t FrameView::most_frame_bytes() const {
  const std::size_t packed = packs_rotations_ ? 3 * sizeof(std::uint16_t) * values_.joints() : 0;
  return (values_.count() + curve_count_) * sizeof(float) + packed + kFrameOverhead;
}

View::Encoded FrameView::encode(PoseWorkspace& workspace, Tick tick, bool as_datagrams) {
  static_assert(static_cast<int>(wire::PlayState::Finished) == static_cast<int>(PlayState::Finished));
  const Figure& figure = workspace.figure();
  const Pose& pose = values_.pose_of(workspace);
  builder_.Clear();
  float* first_value = nullptr;
  const auto values = builder_.CreateUninitializedVector(values_.count(), &first_value);
  values_.write(pose, figure, first_value);
  const auto rotations = packs_rotations_ ? write_packed_rotations(builder_, pose) : 0;
  const auto curves = curve_count_ > 0 ? builder_.CreateVector(curves_(figure).data(), curve_count_) : 0;

  const PlaybackStatus& status = workspace.status();
  const GroundPoint ground = values_.projection().origin(figure.origin);
  const wire::Origin origin(ground.x, ground.y);
  jumps_ = workspace.jumps();
  flatbuffers::Optional<double> show_time;
  if (workspace.show_time()) show_time = context_.rate.seconds_in(*workspace.show_time()).count();
  const auto table =
      wire::CreateFrame(builder_, id(), character(), revision_, static_cast<std::uint64_t>(tick),
                        context_.rate.time_of(tick).count(), status.playhead.count(), status.pass,
                        status.item ? status.item->id : 0, static_cast<wire::PlayState>(status.state),
                        static_cast<wire::Contact>(figure.contacts), jumps_ != sent_jumps_.value_or(jumps_), jumps_,
                        ground == GroundPoint(0) ? nullptr : &origin, values, rotations, curves, show_time);
  const Bytes frame = finish_message(builder_, table, context_.run_id);
  if (++frames_encoded_ == 0) ++frames_encoded_;
  if (as_datagrams) frame_datagrams_.assign(frame, message_id(id(), frames_encoded_));
  return {frame, frame_datagrams_.pieces()};
}

}  // namespace mocapd
