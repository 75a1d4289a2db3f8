#include "c_support.hpp"
#include "mocapd/client.h"
#include "mocapd/client/control_client.hpp"
#include "mocapd/client/subscriber.hpp"

using namespace mocapd::client;

struct MocapdSubscriber : Subscriber {
  using Subscriber::Subscriber;
};

struct MocapdControl {
  ControlClient client;
  std::string reply;
};

namespace {

static_assert(MOCAPD_TRANSPORT_NATS == static_cast<int>(Transport::Nats));
static_assert(MOCAPD_FORMAT_WORLD == static_cast<int>(Format::World));
static_assert(MOCAPD_AXES_BLENDER == static_cast<int>(Axes::Blender));
static_assert(MOCAPD_STATE_FINISHED == static_cast<int>(PlayState::Finished));
static_assert(MOCAPD_STATUS_MALFORMED == static_cast<int>(Fault::Malformed));

// A program need not zero padding, so a field that was later put there would hold rubbish. Name the last field here.
// NOLINTNEXTLINE(bugprone-sizeof-expression): the size of the pointer is what is meant.
static_assert(offsetof(MocapdOptions, vicinity) + sizeof(MocapdOptions::vicinity) == sizeof(MocapdOptions),
              "MocapdOptions must not end in padding");

struct OwnedFrame : MocapdFrame {
  Frame frame;
};

NatsOptions nats_options_from(const MocapdOptions& given) {
  NatsOptions nats{.credentials_file = text_or(given.nats_credentials_file),
                   .token = text_or(given.nats_token),
                   .user = text_or(given.nats_user),
                   .password = text_or(given.nats_password),
                   .tls = given.nats_tls,
                   .ca_file = text_or(given.nats_ca_file),
                   .cert_file = text_or(given.nats_cert_file),
                   .key_file = text_or(given.nats_key_file)};
  if (given.nats_url_count != 0) nats.urls = names_from(given.nats_urls, given.nats_url_count);
  if (given.nats_subject) nats.subject = given.nats_subject;
  return nats;
}

std::optional<Vicinity> vicinity_from(const MocapdVicinity* given) {
  if (!given) return std::nullopt;
  return Vicinity{given->x, given->y, given->z, given->radius};
}

SubscriberOptions options_from(const MocapdOptions& given) {
  SubscriberOptions options{.address = parse_address(text_or(given.address, "127.0.0.1"), default_stream_port),
                            .transport = enum_from<Transport>(given.transport),
                            .format = enum_from<Format>(given.format),
                            .characters = names_from(given.characters, given.character_count),
                            .axes = enum_from<Axes>(given.axes),
                            .joints = names_from(given.joints, given.joint_count),
                            .packed_rotations = given.packed_rotations,
                            .token = text_or(given.token),
                            .network_interface = text_or(given.network_interface),
                            .nats = nats_options_from(given),
                            .queue_grows = given.queue_capacity == 0,
                            .vicinity = vicinity_from(given.vicinity)};
  if (given.queue_capacity != 0) options.queue_capacity = given.queue_capacity;
  if (given.timeout_ms != 0) options.timeout = std::chrono::milliseconds(given.timeout_ms);
  if (given.metres_per_unit != 0) options.metres_per_unit = given.metres_per_unit;
  if (given.rate_divisor != 0) options.rate_divisor = given.rate_divisor;
  if (given.history_ms != 0) options.history = std::chrono::milliseconds(given.history_ms);
  return options;
}

const MocapdFrame* hand_over(std::optional<Frame> frame) {
  if (!frame) return nullptr;
  const Description& rig = *frame->description;
  // Moving the frame leaves its description and its values where they are.
  return new OwnedFrame{{.character = rig.name.c_str(),
                         .run_id = rig.run_id,
                         .view = rig.view,
                         .jump_count = frame->jump_count,
                         .format = static_cast<std::int32_t>(rig.format),
                         .axes = static_cast<std::int32_t>(rig.axes),
                         .metres_per_unit = rig.metres_per_unit,
                         .tick = frame->tick,
                         .time = frame->time.count(),
                         .playhead = frame->playhead,
                         .pass = frame->pass,
                         .item = frame->item,
                         .state = static_cast<std::int32_t>(frame->state),
                         .left_foot_planted = frame->contacts.left_foot,
                         .right_foot_planted = frame->contacts.right_foot,
                         .origin = {frame->origin.x, frame->origin.y, frame->origin.z},
                         .joint_count = rig.joints.size(),
                         .values = frame->values.data(),
                         .value_count = frame->values.size()},
                        std::move(*frame)};
}

bool write_time(std::optional<std::chrono::nanoseconds> source, std::int64_t* time) {
  if (source) *time = source->count();
  return source.has_value();
}

}  // namespace

const Frame& mocapd::client::pose_of(const MocapdFrame* frame) { return static_cast<const OwnedFrame*>(frame)->frame; }

MocapdSubscriber* mocapd_subscriber_create(const MocapdOptions* options, char* text, size_t text_size) {
  const auto create = [&] { return new MocapdSubscriber(options_from(in_this_version(options, "MocapdOptions"))); };
  return guarded(create, text, text_size);
}

void mocapd_subscriber_free(MocapdSubscriber* subscriber) { delete subscriber; }

bool mocapd_set_vicinity(MocapdSubscriber* subscriber, const MocapdVicinity* vicinity, char* text, size_t text_size) {
  const auto set = [&] {
    subscriber->set_vicinity(vicinity_from(vicinity));
    return true;
  };
  return guarded(set, text, text_size);
}

int32_t mocapd_status(const MocapdSubscriber* subscriber, char* text, size_t text_size) {
  const auto read = [&]() -> std::int32_t {
    const SubscriberStatus status = subscriber->status();
    write_text(status.error, text, text_size);
    if (status.subscribed) return MOCAPD_STATUS_SUBSCRIBED;
    return static_cast<std::int32_t>(status.fault);
  };
  return guarded(read, text, text_size);
}

uint64_t mocapd_notice(const MocapdSubscriber* subscriber, char* text, size_t text_size) {
  return guarded([&] {
    const SubscriberStatus status = subscriber->status();
    write_text(status.notice, text, text_size);
    return status.notices;
  });
}

bool mocapd_character(const MocapdSubscriber* subscriber, size_t index, char* text, size_t text_size) {
  return guarded([&] {
    const auto description = subscriber->description_at(index);
    if (description) write_text(description->name, text, text_size);
    return description != nullptr;
  });
}

bool mocapd_server_time(const MocapdSubscriber* subscriber, int64_t* time) {
  return write_time(subscriber->server_time(), time);
}

bool mocapd_playout_time(const MocapdSubscriber* subscriber, int64_t* time) {
  return write_time(subscriber->playout_time(), time);
}

const MocapdFrame* mocapd_pose_at(const MocapdSubscriber* subscriber, const char* character, int64_t time) {
  return guarded([&] { return hand_over(subscriber->pose_at(text_or(character), std::chrono::nanoseconds(time))); });
}

const MocapdFrame* mocapd_poll(MocapdSubscriber* subscriber) {
  return guarded([&] { return hand_over(subscriber->poll()); });
}

void mocapd_frame_free(const MocapdFrame* frame) { delete static_cast<const OwnedFrame*>(frame); }

bool mocapd_show_time(const MocapdFrame* frame, double* seconds) {
  const std::optional<double>& show_time = pose_of(frame).show_time;
  if (show_time) *seconds = *show_time;
  return show_time.has_value();
}

bool mocapd_joint(const MocapdFrame* frame, size_t index, MocapdJoint* joint) {
  if (index >= frame->joint_count) return false;
  return guarded([&] {
    const Frame& pose = pose_of(frame);
    const Joint& source = pose.description->joints[index];
    const Point position = pose.world_position(index);
    const Quat rotation = pose.world_rotation(index);
    *joint = {.name = source.name.c_str(),
              .parent = source.parent,
              .offset = {source.offset.x, source.offset.y, source.offset.z},
              .channels = reinterpret_cast<const std::uint8_t*>(source.channels.data()),
              .channel_count = source.channels.size(),
              .values = pose.joint_values(index).data(),
              .value_count = source.value_count,
              .world_position = {position.x, position.y, position.z},
              .world_rotation = {rotation.x, rotation.y, rotation.z, rotation.w}};
    return true;
  });
}

const char* mocapd_humanoid_bone(const MocapdFrame* frame, size_t joint) {
  const std::vector<std::string>& bones = pose_of(frame).description->humanoid;
  return joint < bones.size() && !bones[joint].empty() ? bones[joint].c_str() : nullptr;
}

size_t mocapd_curve_count(const MocapdFrame* frame) { return pose_of(frame).curves.size(); }

bool mocapd_curve(const MocapdFrame* frame, size_t index, MocapdCurve* curve) {
  const Frame& pose = pose_of(frame);
  if (index >= pose.curves.size()) return false;
  *curve = {.name = pose.description->curves[index].c_str(), .value = pose.curves[index]};
  return true;
}

bool mocapd_curve_value(const MocapdFrame* frame, const char* name, float* value) {
  const auto found = name ? pose_of(frame).curve(name) : std::nullopt;
  if (found) *value = *found;
  return found.has_value();
}

MocapdControl* mocapd_control_create(const char* address, const char* token, uint32_t timeout_ms, char* text,
                                     size_t text_size) {
  const auto create = [&] {
    ControlOptions options{.address = parse_address(text_or(address, "127.0.0.1"), default_control_port),
                           .token = text_or(token)};
    if (timeout_ms != 0) options.timeout = std::chrono::milliseconds(timeout_ms);
    return new MocapdControl{ControlClient(std::move(options))};
  };
  return guarded(create, text, text_size);
}

void mocapd_control_free(MocapdControl* control) { delete control; }

bool mocapd_call(MocapdControl* control, const char* method, const char* params, const char** reply) {
  control->reply.clear();
  const bool succeeded = guarded([&] {
    try {
      control->reply = control->client.call(text_or(method), text_or(params, "{}"));
      return true;
    } catch (const ControlError& error) {
      control->reply = error.kind() + ": " + error.what();
      return false;
    }
  });
  if (reply) *reply = control->reply.c_str();
  return succeeded;
}
