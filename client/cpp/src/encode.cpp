#include <algorithm>

#include <mocapd/stream_generated.h>

#include "messages.hpp"

namespace mocapd::client {
namespace {

/// A server does not challenge a datagram that is shorter than the challenge.
constexpr std::size_t padding_size = 64;

// In bytes. The rest of a datagram is room for a fragment's own fields.
constexpr std::size_t max_datagram_size = 1200;
constexpr std::size_t fragment_payload_size = max_datagram_size - 96;

/// A publisher has one view of one revision of one character, and this number names each.
constexpr std::uint32_t published_id = 1;

/// A description must give a rate, but a publisher's frames are timed by `time_ns` alone.
constexpr double nominal_tick_rate = 60;

template <typename Body>
Bytes finish(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Body> body, std::uint64_t run_id = 0) {
  const auto message = wire::CreateMessage(builder, wire::BodyTraits<Body>::enum_value, body.Union(), run_id);
  wire::FinishSizePrefixedMessageBuffer(builder, message);
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

wire::Vec3 to_wire(const Vec3& v) { return {v.x, v.y, v.z}; }
wire::Quat to_wire(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
wire::Vicinity to_wire(const Vicinity& v) { return {v.x, v.y, v.z, v.radius}; }

flatbuffers::Offset<wire::Joint> write_joint(flatbuffers::FlatBufferBuilder& builder, const Joint& joint) {
  // A pose may move and turn any joint, so each has all six channels.
  using enum wire::Channel;
  const std::vector channels{Xposition, Yposition, Zposition, Zrotation, Xrotation, Yrotation};
  const wire::Vec3 offset = to_wire(joint.offset);
  const wire::Vec3 end_site = to_wire(joint.end_site.value_or(Vec3{}));
  const wire::Vec3 bone = to_wire(joint.bone);
  const wire::Box box(to_wire(joint.box.low), to_wire(joint.box.high));
  return wire::CreateJointDirect(builder, joint.name.c_str(), joint.parent, &offset,
                                 joint.end_site ? &end_site : nullptr, &channels, &bone, &box);
}

auto write_pose(flatbuffers::FlatBufferBuilder& builder, const std::vector<Transform>& pose) {
  std::vector<wire::Transform> transforms;
  transforms.reserve(pose.size());
  for (const Transform& joint : pose) transforms.emplace_back(to_wire(joint.position), to_wire(joint.rotation));
  return builder.CreateVectorOfStructs(transforms);
}

}  // namespace

Bytes encode_subscribe(const SubscriberOptions& options, std::uint64_t cookie, bool allow_absent) {
  flatbuffers::FlatBufferBuilder builder;
  const auto characters = builder.CreateVectorOfStrings(options.characters);
  const auto joints = builder.CreateVectorOfStrings(options.joints);
  const auto wire_options =
      wire::CreateOptions(builder, static_cast<wire::Format>(options.format), static_cast<wire::Axes>(options.axes),
                          options.metres_per_unit, options.rate_divisor, joints, options.packed_rotations);
  const auto token = options.token.empty() ? 0 : builder.CreateString(options.token);
  const auto padding = builder.CreateVector(Bytes(padding_size));
  const wire::Vicinity vicinity = to_wire(options.vicinity.value_or(Vicinity{}));
  return finish(builder, wire::CreateSubscribe(builder, characters, wire_options, cookie, padding, token, allow_absent,
                                               options.vicinity ? &vicinity : nullptr));
}

Bytes encode_set_vicinity(const std::optional<Vicinity>& vicinity, std::uint64_t cookie) {
  flatbuffers::FlatBufferBuilder builder;
  const wire::Vicinity sent = to_wire(vicinity.value_or(Vicinity{}));
  return finish(builder, wire::CreateSetVicinity(builder, vicinity ? &sent : nullptr, cookie));
}

Bytes encode_unsubscribe(std::uint64_t cookie) {
  flatbuffers::FlatBufferBuilder builder;
  return finish(builder, wire::CreateUnsubscribe(builder, cookie));
}

Bytes encode_describe(std::uint32_t view, std::uint64_t cookie) {
  flatbuffers::FlatBufferBuilder builder;
  return finish(builder, wire::CreateDescribe(builder, view, cookie));
}

Bytes encode_ping(Time now, std::uint64_t cookie) {
  flatbuffers::FlatBufferBuilder builder;
  return finish(builder, wire::CreatePing(builder, Nanoseconds(now.time_since_epoch()).count(), cookie));
}

Bytes encode_description(const std::string& name, const Skeleton& skeleton, std::uint64_t run_id) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::Joint>> each_joint;
  std::vector<Transform> at_rest;
  for (const Joint& joint : skeleton.joints) {
    each_joint.push_back(write_joint(builder, joint));
    at_rest.push_back({.position = joint.offset});
  }
  const auto axes = static_cast<wire::Axes>(skeleton.axes);
  const auto wire_name = builder.CreateString(name);
  const auto options = wire::CreateOptions(builder, wire::Format::Local, axes, skeleton.metres_per_unit);
  const auto joints = builder.CreateVector(each_joint);
  const auto rest_pose = write_pose(builder, at_rest);
  const auto t_pose = skeleton.t_pose.empty() ? 0 : write_pose(builder, skeleton.t_pose);
  const auto curves = skeleton.curves.empty() ? 0 : builder.CreateVectorOfStrings(skeleton.curves);
  const auto humanoid = skeleton.humanoid.empty() ? 0 : builder.CreateVectorOfStrings(skeleton.humanoid);

  wire::DescriptionBuilder description(builder);
  description.add_view(published_id);
  description.add_character(published_id);
  description.add_name(wire_name);
  description.add_revision(published_id);
  description.add_options(options);
  description.add_tick_rate(nominal_tick_rate);
  description.add_metres_per_unit(skeleton.metres_per_unit);
  description.add_axes(axes);
  description.add_joints(joints);
  description.add_rest_pose(rest_pose);
  description.add_t_pose(t_pose);
  description.add_curves(curves);
  description.add_humanoid(humanoid);
  return finish(builder, description.Finish(), run_id);
}

Bytes encode_frame(const LocalPose& pose, const Skeleton& skeleton, std::uint64_t tick, Nanoseconds time,
                   std::uint64_t run_id) {
  std::vector<float> numbers;
  numbers.reserve(7 * pose.rotations.size());
  for (std::size_t joint = 0; joint < pose.rotations.size(); ++joint) {
    const Vec3& at = joint < pose.positions.size() ? pose.positions[joint] : skeleton.joints[joint].offset;
    const Quat& turn = pose.rotations[joint];
    numbers.insert(numbers.end(), {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w});
  }
  flatbuffers::FlatBufferBuilder builder;
  const auto values = builder.CreateVector(numbers);
  const auto curves = pose.curves.empty() ? 0 : builder.CreateVector(pose.curves);

  wire::FrameBuilder frame(builder);
  frame.add_view(published_id);
  frame.add_character(published_id);
  frame.add_revision(published_id);
  frame.add_tick(tick);
  frame.add_time_ns(time.count());
  frame.add_values(values);
  frame.add_curves(curves);
  return finish(builder, frame.Finish(), run_id);
}

std::vector<Bytes> encode_datagrams(ByteView message, std::uint64_t message_id, std::uint64_t run_id) {
  if (message.size() <= max_datagram_size) return {Bytes(message.begin(), message.end())};

  const auto count = static_cast<std::uint16_t>((message.size() + fragment_payload_size - 1) / fragment_payload_size);
  std::vector<Bytes> datagrams;
  for (std::uint16_t index = 0; index < count; ++index) {
    const ByteView rest = message.subspan(index * fragment_payload_size);
    flatbuffers::FlatBufferBuilder builder;
    const auto bytes = builder.CreateVector(rest.data(), std::min(rest.size(), fragment_payload_size));
    datagrams.push_back(finish(builder, wire::CreateFragment(builder, message_id, index, count, bytes), run_id));
  }
  return datagrams;
}

}  // namespace mocapd::client
