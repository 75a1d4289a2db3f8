#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include <mocapd/stream_generated.h>

#include "messages.hpp"

namespace mocapd::client {
namespace {

/// It is apart so that `require` is small enough to be inlined for each number of a frame.
[[noreturn]] void throw_malformed(const char* fault) {
  throw Failure(Fault::Malformed, std::string("malformed message: ") + fault);
}

void require(bool holds, const char* otherwise) {
  if (!holds) throw_malformed(otherwise);
}

void require_count(std::size_t found, std::size_t needed, const char* things) {
  if (found == needed) return;
  throw Failure(Fault::Malformed, "malformed message: a frame has " + std::to_string(found) + ' ' + things +
                                      ", and its description needs " + std::to_string(needed));
}

template <typename Number>
Number finite(Number number) {
  require(std::isfinite(number), "a number is not finite");
  return number;
}

double positive(double number) {
  require(finite(number) > 0, "a rate or a unit is not above 0");
  return number;
}

/// Leaves room to subtract any two times. The range is from 36 years before tick 0 to 219 after it.
Nanoseconds read_time(std::int64_t nanoseconds) {
  constexpr std::int64_t era = std::int64_t{1} << 60;
  require(nanoseconds >= -era && nanoseconds <= 6 * era, "a time is out of range");
  return Nanoseconds(nanoseconds);
}

/// The public enums have the wire's values. `last` is the highest that this version knows.
template <typename Enum, typename WireEnum>
std::optional<Enum> known(WireEnum value, Enum last) {
  const auto converted = static_cast<Enum>(value);
  return converted <= last ? std::optional(converted) : std::nullopt;
}

/// For a value without which frames cannot be read.
template <typename Enum, typename WireEnum>
Enum essential(WireEnum value, Enum last, const char* otherwise) {
  require(known(value, last).has_value(), otherwise);
  return static_cast<Enum>(value);
}

std::string read(const flatbuffers::String* text) { return text ? text->str() : std::string(); }
Vec3 read(const wire::Vec3& v) { return {finite(v.x()), finite(v.y()), finite(v.z())}; }
Quat read(const wire::Quat& q) { return {finite(q.x()), finite(q.y()), finite(q.z()), finite(q.w())}; }

Axes read_axes(wire::Axes axes) { return essential(axes, Axes::Blender, "the axes are unknown"); }

Terms read_terms(const wire::Options* options) {
  if (!options) return {};
  return {essential(options->format(), Format::World, "the format is unknown"), read_axes(options->axes()),
          options->metres_per_unit(), options->rate_divisor(), options->packed_rotations()};
}

std::vector<Transform> read_pose(const flatbuffers::Vector<const wire::Transform*>& source, std::size_t joint_count) {
  require(source.size() == joint_count, "a pose does not have one transform for each joint");
  std::vector<Transform> pose;
  pose.reserve(joint_count);
  for (const wire::Transform* joint : source) pose.push_back({read(joint->position()), read(joint->rotation())});
  return pose;
}

Joint read_joint(const wire::Joint& source, Format format, std::size_t first_value) {
  Joint joint{.name = read(source.name()),
              .parent = source.parent(),
              .offset = read(*source.offset()),
              .bone = read(*source.bone()),
              .box = {read(source.box()->low()), read(source.box()->high())},
              .first_value = first_value,
              .value_count = format == Format::Segments ? 9U : 7U};
  if (source.end_site()) joint.end_site = read(*source.end_site());
  joint.channels.reserve(source.channels()->size());
  for (const auto channel : *source.channels()) {
    joint.channels.push_back(essential(channel, Channel::Zrotation, "a channel is unknown"));
  }
  if (format == Format::Channels) joint.value_count = joint.channels.size();
  return joint;
}

Description read_description(const wire::Description& source, std::uint64_t run_id) {
  const std::size_t joint_count = source.joints()->size();
  Description description{
      .run_id = run_id,
      .view = source.view(),
      .character = source.character(),
      .name = read(source.name()),
      .revision = source.revision(),
      .format = read_terms(source.options()).format,
      .tick_rate = positive(source.tick_rate()),
      .metres_per_unit = positive(source.metres_per_unit()),
      .axes = read_axes(source.axes()),
      .scale_meaning = known(source.scale_meaning(), ScaleMeaning::FileValues).value_or(ScaleMeaning::Unknown),
      .scale_label = read(source.scale_label()),
      .rest_pose = read_pose(*source.rest_pose(), joint_count),
      .rate_divisor = read_terms(source.options()).rate_divisor,
      .epoch_unix_time = Nanoseconds(source.epoch_unix_ns()),
      .model = read(source.model())};
  if (source.t_pose() && source.t_pose()->size() > 0) description.t_pose = read_pose(*source.t_pose(), joint_count);

  require(joint_count > 0, "a description has no joints");
  description.joints.reserve(joint_count);
  std::size_t unpacked_size = 0;  // Joints and curves can share a string, so a small message could unpack to gigabytes.
  const auto count_bytes = [&](std::size_t size) {
    unpacked_size += size;
    require(unpacked_size <= max_message_size, "a description unpacks to more than 4 MiB");
  };
  for (const wire::Joint* joint : *source.joints()) {
    count_bytes(joint->name()->size() + joint->channels()->size());
    const auto index = static_cast<int>(description.joints.size());
    require(joint->parent() >= -1 && joint->parent() < index, "a joint's parent does not come before it");
    description.joints.push_back(read_joint(*joint, description.format, description.value_count()));
  }
  const auto read_names = [&](const auto* sent, std::vector<std::string>& names) {
    if (!sent) return;
    names.reserve(sent->size());
    for (const flatbuffers::String* name : *sent) {
      count_bytes(name->size());
      names.push_back(read(name));
    }
  };
  read_names(source.curves(), description.curves);
  read_names(source.humanoid(), description.humanoid);
  require(description.humanoid.empty() || description.humanoid.size() == joint_count,
          "the humanoid bones are not one for each joint");
  return description;
}

/// Writes x y z w from a 48-bit quaternion, as docs/stream.md defines it.
/// It has no branch, since which component was left out cannot be foreseen.
void unpack_rotation(std::uint32_t first, std::uint32_t second, std::uint32_t third, std::span<float, 4> rotation) {
  // For each component that may be left out, where the other three go.
  static constexpr std::array<std::array<std::uint8_t, 3>, 4> places{{{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}}};
  constexpr int middle = 16383;
  constexpr auto step = static_cast<float>(1 / (middle * std::numbers::sqrt2));
  const auto part = [](std::uint32_t word) {
    return static_cast<float>(static_cast<int>(word & 0x7FFFU) - middle) * step;
  };
  const float a = part(first);
  const float b = part(second);
  const float c = part(third);
  const std::uint32_t left_out = (first >> 15U) + 2 * (second >> 15U);
  const auto [place_a, place_b, place_c] = places[left_out];
  rotation[place_a] = a;
  rotation[place_b] = b;
  rotation[place_c] = c;
  rotation[left_out] = std::sqrt(std::max(1 - (a * a + b * b + c * c), 0.0F));
}

std::vector<float> read_values(const wire::Frame& source) {
  const auto& sent = *source.values();
  const auto* const words = source.rotations();
  const bool is_packed = words != nullptr && words->size() > 0;
  require(!is_packed || (words->size() == sent.size() && sent.size() % 3 == 0),
          "a packed frame does not have three values and three words for each joint");

  std::vector<float> values(is_packed ? sent.size() / 3 * 7 : sent.size());
  if (!is_packed) {
    std::transform(sent.begin(), sent.end(), values.begin(), [](float value) { return finite(value); });
    return values;
  }
  std::span<float> rest = values;
  for (flatbuffers::uoffset_t i = 0; !rest.empty(); i += 3, rest = rest.subspan(7)) {
    rest[0] = finite(sent[i]);
    rest[1] = finite(sent[i + 1]);
    rest[2] = finite(sent[i + 2]);
    unpack_rotation(words->Get(i), words->Get(i + 1), words->Get(i + 2), rest.subspan<3, 4>());
  }
  return values;
}

LooseFrame read_frame(const wire::Frame& source) {
  const auto touches = [&](wire::Contact foot) { return (source.contacts() & foot) == foot; };
  Frame frame{.tick = source.tick(),
              .time = read_time(source.time_ns()),
              .playhead = finite(source.playhead()),
              .pass = source.pass_index(),
              .item = source.item(),
              .state = known(source.state(), PlayState::Finished).value_or(PlayState::Unknown),
              .contacts = {touches(wire::Contact::LeftFoot), touches(wire::Contact::RightFoot)},
              .jump = source.jump(),
              .jump_count = source.jump_count()};
  if (const auto* origin = source.origin()) frame.origin = {finite(origin->x()), 0, finite(origin->z())};
  frame.values = read_values(source);
  if (const auto* curves = source.curves()) {
    frame.curves.reserve(curves->size());
    for (const float value : *curves) frame.curves.push_back(finite(value));
  }
  if (const auto show_time = source.show_time()) frame.show_time = finite(*show_time);
  return {source.view(), source.character(), source.revision(), std::move(frame)};
}

Welcome read_welcome(const wire::Welcome& source, std::uint64_t run_id) {
  return {.server = {.version = read(source.server_version()),
                     .run_id = run_id,
                     .tick_rate = positive(source.tick_rate()),
                     .epoch_unix_time = std::chrono::nanoseconds(source.epoch_unix_ns())},
          .terms = read_terms(source.options()),
          .lapse = std::chrono::milliseconds(source.lapse_ms()),
          .knows_vicinity = source.knows_vicinity()};
}

Fragment read_fragment(const wire::Fragment& source) {
  require(source.index() < source.count(), "a fragment's index is not below its count");
  const std::uint8_t* const bytes = source.bytes()->data();
  return {source.message_id(), source.index(), source.count(), Bytes(bytes, bytes + source.bytes()->size())};
}

ServerMessage::Body read_body(const wire::Message& message) {
  if (const auto* frame = message.body_as_Frame()) return read_frame(*frame);
  if (const auto* fragment = message.body_as_Fragment()) return read_fragment(*fragment);
  if (const auto* description = message.body_as_Description()) return read_description(*description, message.run_id());
  if (const auto* welcome = message.body_as_Welcome()) return read_welcome(*welcome, message.run_id());
  if (const auto* challenge = message.body_as_Challenge()) return Challenge{challenge->cookie()};
  if (const auto* error = message.body_as_Error()) return Refusal{read(error->message())};
  if (const auto* pong = message.body_as_Pong()) {
    return Pong{Time(std::chrono::duration_cast<Clock::duration>(Nanoseconds(pong->client_time_ns()))),
                read_time(pong->received_ns()), read_time(pong->sent_ns())};
  }
  if (const auto* farewell = message.body_as_Farewell()) {
    return Farewell{{farewell->characters()->begin(), farewell->characters()->end()}};
  }
  return SignOfLife{};
}

}  // namespace

std::optional<ServerMessage> decode(ByteView bytes) {
  if (bytes.size() < size_prefix_length || bytes.size() - size_prefix_length > max_message_size) return std::nullopt;

  Bytes copy;  // The allocator aligns it for any scalar.
  if (std::bit_cast<std::uintptr_t>(bytes.data()) % sizeof(std::uint64_t) != 0) copy.assign(bytes.begin(), bytes.end());
  const ByteView aligned = copy.empty() ? bytes : copy;
  if (flatbuffers::GetPrefixedSize(aligned.data()) != aligned.size() - size_prefix_length) return std::nullopt;
  flatbuffers::Verifier verifier(aligned.data(), aligned.size());
  if (!wire::VerifySizePrefixedMessageBuffer(verifier)) return std::nullopt;

  const wire::Message& message = *wire::GetSizePrefixedMessage(aligned.data());
  return ServerMessage{message.run_id(), read_body(message)};
}

void fit(Frame& frame, const Description& description) {
  require_count(frame.values.size(), description.value_count(), "values");
  require_count(frame.curves.size(), description.curves.size(), "curves");
  if (description.axes == Axes::Unreal || description.axes == Axes::Blender) std::swap(frame.origin.y, frame.origin.z);
}

}  // namespace mocapd::client
