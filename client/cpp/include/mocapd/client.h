// The C interface to mocapd's client, in the shared library mocapd_c. It is C99, and no call throws.
//
// Texts are UTF-8. A call that takes `text` and `text_size` writes as much as fits there, with a final zero; `text` may
// be NULL. Times are nanoseconds on the server's clock. Any thread may use a subscriber or a frame, and no call on
// them waits for the network. Only the calls that free a thing accept NULL for it.

#ifndef MOCAPD_CLIENT_H
#define MOCAPD_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(MOCAPD_BUILDING_C_LIBRARY)
#define MOCAPD_API __declspec(dllexport)
#elif defined(_WIN32)
#define MOCAPD_API __declspec(dllimport)
#else
#define MOCAPD_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { MOCAPD_TRANSPORT_TCP, MOCAPD_TRANSPORT_UDP, MOCAPD_TRANSPORT_LISTEN, MOCAPD_TRANSPORT_NATS };
enum { MOCAPD_FORMAT_SEGMENTS, MOCAPD_FORMAT_CHANNELS, MOCAPD_FORMAT_LOCAL, MOCAPD_FORMAT_WORLD };
enum { MOCAPD_AXES_DEFAULT, MOCAPD_AXES_UNITY, MOCAPD_AXES_UNREAL, MOCAPD_AXES_GODOT, MOCAPD_AXES_BLENDER };
enum { MOCAPD_STATE_PLAYING, MOCAPD_STATE_PAUSED, MOCAPD_STATE_FINISHED };

/// A subscriber keeps trying after every one of these but the first.
enum {
  MOCAPD_STATUS_SUBSCRIBED = -1,
  MOCAPD_STATUS_CONNECTING,
  MOCAPD_STATUS_UNREACHABLE,
  MOCAPD_STATUS_SILENT,
  MOCAPD_STATUS_DISCONNECTED,
  MOCAPD_STATUS_RESTARTED,
  MOCAPD_STATUS_WRONG_PORT,
  MOCAPD_STATUS_REFUSED,
  MOCAPD_STATUS_MALFORMED
};

/// All that is within `radius` of a point, measured along the ground, in the subscription's own axes and units.
/// The library copies it. It has no `size`, so it never gains a field.
typedef struct MocapdVicinity {
  double x, y, z;
  double radius;
} MocapdVicinity;

/// The fields of `SubscriberOptions`. Zero or NULL gives each its default.
/// Later versions add fields at the end. Those that a program's header lacks get their defaults, and those that the
/// library lacks must be zero.
typedef struct MocapdOptions {
  size_t size;          ///< Set it to `sizeof(MocapdOptions)`.
  const char* address;  ///< `HOST:PORT`, `[IPV6]:PORT`, a host or a port.
  int32_t transport;
  int32_t format;
  int32_t axes;
  uint32_t timeout_ms;
  double metres_per_unit;
  const char* const* characters;
  size_t character_count;
  const char* const* joints;
  size_t joint_count;
  const char* token;
  const char* network_interface;
  size_t queue_capacity;  ///< Only the default grows with the number of characters.
  uint32_t history_ms;
  uint16_t rate_divisor;
  bool packed_rotations;
  bool nats_tls;  ///< Those that start with `nats_` are the fields of `NatsOptions`.
  const char* const* nats_urls;
  size_t nats_url_count;
  const char* nats_subject;
  const char* nats_credentials_file;
  const char* nats_token;
  const char* nats_user;
  const char* nats_password;
  const char* nats_ca_file;
  const char* nats_cert_file;
  const char* nats_key_file;
  const MocapdVicinity* vicinity;
} MocapdOptions;

/// A pose. The library makes it, and it stays valid until `mocapd_frame_free`, even if its subscriber has gone.
typedef struct MocapdFrame {
  const char* character;
  uint64_t run_id;  ///< When this or `view` changes, the rig may have changed: look up its names again.
  uint32_t view;
  uint32_t jump_count;
  int32_t format;
  int32_t axes;
  double metres_per_unit;
  uint64_t tick;
  int64_t time;
  double playhead;
  uint64_t pass;
  uint64_t item;
  int32_t state;
  bool left_foot_planted;
  bool right_foot_planted;
  double origin[3];     ///< What the world positions in `values`, or else the roots', are measured from.
  size_t joint_count;   ///< Parents come first.
  const float* values;  ///< Joint after joint, as the format says.
  size_t value_count;
} MocapdFrame;

/// Its pointers last as long as its frame. The caller makes it and it has no `size`, so it never gains a field.
typedef struct MocapdJoint {
  const char* name;
  int32_t parent;  ///< -1 for a root.
  float offset[3];
  const uint8_t* channels;  ///< 0 to 2 are the positions along X, Y and Z, and 3 to 5 the rotations about them.
  size_t channel_count;
  const float* values;  ///< Its part of the frame's.
  size_t value_count;
  double world_position[3];  ///< With the origin added.
  float world_rotation[4];   ///< x y z w.
} MocapdJoint;

/// The weight of a morph target or of an expression. Like `MocapdJoint`, it never gains a field.
typedef struct MocapdCurve {
  const char* name;  ///< It lasts as long as its frame.
  float value;       ///< Usually from 0 to 1.
} MocapdCurve;

/// A publisher's address, its name and the fields of `Skeleton`. Zero or NULL gives each its default.
/// It gains fields as `MocapdOptions` does. The library copies all that it points to.
typedef struct MocapdPublisherOptions {
  size_t size;          ///< Set it to `sizeof(MocapdPublisherOptions)`.
  const char* address;  ///< Where a `stream` input listens. By default that is `127.0.0.1:7704`.
  const char* name;
  const MocapdFrame* skeleton_of;  ///< If it is set, this frame's skeleton stands for the fields below.
  const char* const* joints;       ///< Their names, parents first.
  size_t joint_count;              ///< Up to 1,024. A face has none.
  const int32_t* parents;          ///< For each joint, the index of an earlier one, or -1 for a root.
  const float* offsets;            ///< For each joint, x y z from its parent.
  const float* t_pose;             ///< NULL, or for each joint a local position and a rotation: seven numbers.
  const char* const* humanoid;     ///< NULL, or for each joint its humanoid bone or NULL.
  const char* const* curves;       ///< Their names.
  size_t curve_count;              ///< Up to 256.
  int32_t axes;
  double metres_per_unit;
} MocapdPublisherOptions;

/// A pose to publish, with each joint relative to its parent. Like `MocapdJoint`, it never gains a field.
typedef struct MocapdPose {
  const float* rotations;  ///< x y z w for each joint.
  size_t rotation_count;   ///< The number of joints.
  const float* positions;  ///< x y z for each joint that has one. The others stay at their offsets.
  size_t position_count;   ///< 0, 1 for the first joint alone, or the number of joints.
  const float* curves;
  size_t curve_count;
  bool has_time;  ///< Without it, the time is now on a steady clock.
  int64_t time;   ///< Nanoseconds, on any one clock that never goes back.
} MocapdPose;

typedef struct MocapdSubscriber MocapdSubscriber;
typedef struct MocapdPublisher MocapdPublisher;
typedef struct MocapdControl MocapdControl;

/// Starts to subscribe, on a thread of its own. Returns NULL, and the reason as text, for options that cannot work.
MOCAPD_API MocapdSubscriber* mocapd_subscriber_create(const MocapdOptions* options, char* text, size_t text_size);
MOCAPD_API void mocapd_subscriber_free(MocapdSubscriber* subscriber);

/// Moves the vicinity, or with NULL asks for the characters wherever they are. Call it as often as you like.
/// False, with text, for a vicinity that cannot work.
MOCAPD_API bool mocapd_set_vicinity(MocapdSubscriber* subscriber, const MocapdVicinity* vicinity, char* text,
                                    size_t text_size);

/// A `MOCAPD_STATUS_` value, and any fault as text.
MOCAPD_API int32_t mocapd_status(const MocapdSubscriber* subscriber, char* text, size_t text_size);

/// How many errors the server has sent during subscriptions, and the latest as text. They do not end a subscription.
MOCAPD_API uint64_t mocapd_notice(const MocapdSubscriber* subscriber, char* text, size_t text_size);

/// The name of a character, counting from 0, as text. 256 bytes hold any. False if there are not so many.
MOCAPD_API bool mocapd_character(const MocapdSubscriber* subscriber, size_t index, char* text, size_t text_size);

/// The server's time now, and the time to show now. False until the server has been heard.
MOCAPD_API bool mocapd_server_time(const MocapdSubscriber* subscriber, int64_t* time);
MOCAPD_API bool mocapd_playout_time(const MocapdSubscriber* subscriber, int64_t* time);

/// A character's pose at that time, as `Subscriber::pose_at` gives it, or NULL if it has no frames.
MOCAPD_API const MocapdFrame* mocapd_pose_at(const MocapdSubscriber* subscriber, const char* character, int64_t time);

/// The oldest frame in the queue, or NULL.
MOCAPD_API const MocapdFrame* mocapd_poll(MocapdSubscriber* subscriber);
MOCAPD_API void mocapd_frame_free(const MocapdFrame* frame);

/// The frame's time on the show's clock, in seconds. False if the stage has no show.
MOCAPD_API bool mocapd_show_time(const MocapdFrame* frame, double* seconds);

/// False if there is no such joint.
MOCAPD_API bool mocapd_joint(const MocapdFrame* frame, size_t index, MocapdJoint* joint);

/// The humanoid bone that a joint is, such as `LeftUpperArm`, or NULL if it is none. It lasts as long as its frame.
MOCAPD_API const char* mocapd_humanoid_bone(const MocapdFrame* frame, size_t joint);

/// How many curves the frame has. It is 0 for a character with none, and for a server that sends none.
MOCAPD_API size_t mocapd_curve_count(const MocapdFrame* frame);

/// A curve by its index, counting from 0, and a curve's value by its name. False if there is no such curve.
MOCAPD_API bool mocapd_curve(const MocapdFrame* frame, size_t index, MocapdCurve* curve);
MOCAPD_API bool mocapd_curve_value(const MocapdFrame* frame, const char* name, float* value);

/// Returns NULL, and the reason as text, for options that cannot work. It waits up to 3 s to look up a host's name.
MOCAPD_API MocapdPublisher* mocapd_publisher_create(const MocapdPublisherOptions* options, char* text,
                                                    size_t text_size);
MOCAPD_API void mocapd_publisher_free(MocapdPublisher* publisher);

/// Sends a pose, or a frame that was received, without waiting. One thread at a time may use `publisher`.
/// False, with text, if it does not fit the skeleton or is not finite. It is no error that nobody listens.
MOCAPD_API bool mocapd_publish(MocapdPublisher* publisher, const MocapdPose* pose, char* text, size_t text_size);
MOCAPD_API bool mocapd_relay(MocapdPublisher* publisher, const MocapdFrame* frame, char* text, size_t text_size);

/// `address` and `token` may be NULL, and `timeout_ms` 0, for the defaults. Returns NULL, with text, if they cannot
/// work.
MOCAPD_API MocapdControl* mocapd_control_create(const char* address, const char* token, uint32_t timeout_ms, char* text,
                                                size_t text_size);
MOCAPD_API void mocapd_control_free(MocapdControl* control);

/// Calls a method with a JSON object or NULL, and waits for the answer. One thread at a time may use `control`.
/// `reply` gets the result as JSON or, if this returns false, `KIND: MESSAGE`. It lasts until the next call.
MOCAPD_API bool mocapd_call(MocapdControl* control, const char* method, const char* params, const char** reply);

#ifdef __cplusplus
}
#endif

#endif
