#include "wire/frame_view.hpp"

#include <bit>

#include "motion/kernels.hpp"
#include "wire/description_encoder.hpp"

namespace mocapd {
namespace {

static_assert(std::endian::native == std::endian::little, "values are written straight into the message");

/// A view's description has the number 0, and its frames count from 1.
std::uint64_t message_id(ViewId view, std::uint32_t number) { return std::uint64_t{view} << 32U | number; }

/// It has every field, even at its default, so that each can be written in place.
std::vector<std::uint8_t> blank_frame(const Subject& subject, const FrameValues& values, RunId run_id) {
  flatbuffers::FlatBufferBuilder builder;
  builder.ForceDefaults(true);
  const std::size_t curve_count = subject.body->curve_names().size();
  const auto numbers = builder.CreateVector(std::vector<float>(values.count()));
  const auto rotations =
      values.packs_rotations() ? builder.CreateVector(std::vector<std::uint16_t>(3 * values.joints())) : 0;
  const auto curves = curve_count > 0 ? builder.CreateVector(std::vector<float>(curve_count)) : 0;
  const wire::Origin origin(0, 0);
  const auto table = wire::CreateFrame(builder, subject.view, subject.character, subject.revision, 0, 0, 0, 0, 0, {},
                                       {}, false, 0, &origin, numbers, rotations, curves, 0.0);
  return copy_of(finish_message(builder, table, run_id));
}

/// The entry for a field in the frame's list of where its fields lie. An entry of 0 makes the field absent.
flatbuffers::voffset_t& place_of(wire::Frame& frame, wire::Frame::FlatBuffersVTableOffset field) {
  const std::uint8_t* places = reinterpret_cast<flatbuffers::Table&>(frame).GetVTable();
  return *reinterpret_cast<flatbuffers::voffset_t*>(const_cast<std::uint8_t*>(places) + field);
}

}  // namespace

FrameView::FrameView(const Subject& subject, const ViewOptions& options, const StreamContext& context,
                     std::shared_ptr<const FrameValues> values)
    : View(subject, options.rate_divisor),
      context_(context),
      values_(std::move(values)),
      curves_(*subject.body),
      frame_(blank_frame(subject, *values_, context.run_id)),
      description_(encode_description(subject, values_->projection(), options, context)),
      origin_place_(place_of(body_to_change<wire::Frame>(frame_), wire::Frame::VT_ORIGIN)),
      show_time_place_(place_of(body_to_change<wire::Frame>(frame_), wire::Frame::VT_SHOW_TIME)),
      shown_jumps_(subject.jumps) {
  describe_as(description_);
}

void FrameView::allow_datagrams() {
  if (for_udp_) return;
  for_udp_ = std::make_unique<ForUdp>(description_, frame_, context_);
  for_udp_->description.refresh(message_id(id(), 0));
  describe_in(for_udp_->description.pieces());
}

View::Encoded FrameView::encode(PoseWorkspace& workspace, Tick tick, bool as_datagrams) {
  static_assert(static_cast<int>(wire::PlayState::Finished) == static_cast<int>(PlayState::Finished));
  const Figure& figure = workspace.figure();
  const Pose& pose = values_->pose_of(workspace);
  auto& frame = body_to_change<wire::Frame>(frame_);
  values_->write(pose, workspace, frame.mutable_values()->data());
  if (values_->packs_rotations()) kernels::pack_rotations(pose.rotations, frame.mutable_rotations()->data());
  if (auto* curves = frame.mutable_curves()) std::ranges::copy(curves_(figure).first(curves->size()), curves->data());

  const PlaybackStatus& status = workspace.status();
  const std::uint32_t jumps = workspace.jumps();
  earlier_jumps_ = std::exchange(shown_jumps_, jumps);
  frame.mutate_tick(static_cast<std::uint64_t>(tick));
  frame.mutate_time_ns(context_.rate.time_of(tick).count());
  frame.mutate_playhead(status.playhead.count());
  frame.mutate_pass_index(status.pass);
  frame.mutate_item(workspace.item());
  frame.mutate_state(static_cast<wire::PlayState>(status.state));
  frame.mutate_contacts(static_cast<wire::Contact>(figure.contacts));
  frame.mutate_jump(jumps != earlier_jumps_.value_or(jumps));
  frame.mutate_jump_count(jumps);

  place_of(frame, wire::Frame::VT_ORIGIN) = figure.origin == GroundPoint(0) ? 0 : origin_place_;
  if (wire::Origin* origin = frame.mutable_origin()) {
    const GroundPoint ground = values_->projection().origin(figure.origin);
    *origin = {ground.x, ground.y};
  }
  const std::optional<FineTick>& show_time = workspace.show_time();
  place_of(frame, wire::Frame::VT_SHOW_TIME) = show_time ? show_time_place_ : 0;
  if (show_time) frame.mutate_show_time(context_.rate.seconds_in(*show_time).count());

  if (!as_datagrams) return {frame_};
  if (whole_frame_.size() <= context_.max_datagram) return {frame_, {&whole_frame_, 1}};
  if (++frames_encoded_ == 0) ++frames_encoded_;
  for_udp_->frame.refresh(message_id(id(), frames_encoded_));
  return {frame_, for_udp_->frame.pieces()};
}

}  // namespace mocapd
