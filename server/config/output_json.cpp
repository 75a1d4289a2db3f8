#include "config/output_json.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "config/character_json.hpp"
#include "config/library_json.hpp"
#include "config/port_json.hpp"
#include "formats/limits.hpp"

namespace mocapd {

namespace {

constexpr std::size_t kMostBrokers = 16;
constexpr std::array<std::string_view, 6> kOutputTypes = {"udp", "multicast", "vmc", "nats", "osc", "natnet"};
constexpr std::array<std::string_view, 2> kTravelNames = {"hips", "root"};
constexpr std::array<std::string_view, 2> kRotationsNames = {"normalized", "raw"};
constexpr std::array<std::string_view, 2> kSkeletonSpaceNames = {"global", "local"};

/// A table that starts with the key `type`, which has been read already.
template <class Output>
FieldTable<Output> output_fields(const char* type) {
  return FieldTable<Output>()
      .add_custom("type", Schema::of({{"const", type}}), {}, [](const Field&, Output&) {})
      .required();
}

auto name_set(std::size_t limit) { return value::list<std::string, std::set<std::string>>(value::name(), limit); }

/// One of some of an enum's values, whose `names` are in the order of all.
template <class Enum>
ValueType<Enum> choice_among(std::span<const std::string_view> names, const std::vector<Enum>& values) {
  std::vector<std::string_view> allowed;
  allowed.reserve(values.size());
  for (const Enum value : values) allowed.push_back(names[static_cast<std::size_t>(value)]);
  return {Schema::of({{"enum", allowed}}), [=](const Field& field) { return values.at(field.choice(allowed)); },
          value::choice<Enum>(names).write};
}

/// Which ticks and which joints are sent.
FieldTable<ViewOptions> selection_fields() {
  return FieldTable<ViewOptions>()
      .add("rate_divisor", &ViewOptions::rate_divisor, value::whole_number(1, 65535),
           "Only ticks that are a multiple of this are sent.")
      .add("joints", &ViewOptions::joints, name_set(limits::kJoints),
           "The joints to send, by name. By default all are sent.");
}

/// The same, and the space that they are sent in.
FieldTable<ViewOptions> space_fields() {
  return FieldTable<ViewOptions>()
      .add("axes", &ViewOptions::axes, value::choice<Axes>(kAxesNames), "The engine whose axes the frames have.")
      .add("units", &ViewOptions::metres_per_unit, units_type())
      .add_all(selection_fields(), std::identity());
}

/// All but the format, of which NATS takes several.
FieldTable<ViewOptions> view_fields() {
  return space_fields().add("packed_rotations", &ViewOptions::packed_rotations, value::boolean(),
                            "Whether quaternions are packed into 48 bits.");
}

/// The port comes last, so that it can be made required.
FieldTable<Address> receiver_fields() {
  return FieldTable<Address>()
      .add("host", &Address::host, value::name(), "The receiver's address.")
      .add("port", &Address::port, value::whole_number(1, 65535), "The receiver's port.");
}

template <class Output>
void add_multicast_fields(FieldTable<Output>& table) {
  table
      .add("interface", &Output::interface, value::name(),
           "The network interface, by its name or one of its addresses.")
      .add("ttl", &Output::ttl, value::whole_number(0, 255),
           "How many routers a datagram may cross. 1 stays on the local network.");
}

void refuse_multicast_keys(const Field& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (object[key]) object[key].fail("is only for a multicast output");
  }
}

constexpr std::string_view kWhichCharacters = "The characters to send, by name. By default all are sent.";

FieldTable<UdpOutputConfig> udp_fields(bool is_multicast) {
  using namespace value;
  using Output = UdpOutputConfig;
  const auto address = FieldTable<Address>()
                           .add("host", &Address::host, name(), "The address to send to.")
                           .required()
                           .add("port", &Address::port, whole_number(1, 65535), "The port to send to.")
                           .required();
  auto table = output_fields<Output>(is_multicast ? "multicast" : "udp").add_all(address, &Output::address);
  if (is_multicast) add_multicast_fields(table);
  const auto format = [](auto& output) -> auto& { return output.options.format; };
  return table.add("characters", &Output::characters, name_set(kMostWrittenCharacters), kWhichCharacters)
      .add("format", format, choice<Format>(kFormatNames), "What a frame holds.")
      .add_all(view_fields(), &Output::options)
      .add("describe_every", &Output::describe_every, seconds(0.05, 60),
           "The seconds between repeats of the descriptions.")
      .then([is_multicast](const Field& object, Output& output) {
        output.is_multicast = is_multicast;
        under_path(object.path(), [&] { output.options.check(); });
      });
}

FieldTable<VmcOutputConfig> vmc_fields() {
  using namespace value;
  using Output = VmcOutputConfig;
  return output_fields<Output>("vmc")
      .add("character", &Output::character, name(), "The character to send. A stage with only one needs no name.")
      .add_all(receiver_fields(), &Output::address)
      .add("rate", &Output::rate, number(0.1, 1000),
           "Frames a second. The nearest rate that divides the tick rate is used.")
      .add("travel", &Output::travel, choice<Output::Travel>(kTravelNames),
           "The bone that carries the travel along the ground.")
      .add("yaw", &Output::yaw, number(-kWidestYaw, kWidestYaw), "The degrees by which the whole stage is turned.")
      .add("scale", &Output::scale, number(0.001, 1000), "Every position is multiplied by this.")
      .add("upper_chest", &Output::upper_chest, boolean(), "Whether the receiver's avatar has an UpperChest.")
      .add("rotations", &Output::rotations, choice<Output::Rotations>(kRotationsNames),
           "Whether bones turn from a T-pose with no rotations, or are the nodes of the VRM that is the rig.")
      .add("all_bones", &Output::all_bones, boolean(),
           "Whether fingers and toes that the rig lacks are sent too, for a receiver that would collapse them.")
      .add("capitalize_curves", &Output::capitalize_curves, boolean(),
           "Whether the name of each curve starts with a capital, as in EyeBlinkLeft.");
}

void finish_osc_output(const Field& object, OscOutputConfig& output) {
  const bool has_empty_part = (output.prefix + "/").find("//") != std::string::npos;
  const auto is_unfit = [](char c) { return c <= ' ' || c > '~' || std::strchr("#*,?[]{}", c) != nullptr; };
  if (!output.prefix.starts_with('/') || has_empty_part || std::ranges::any_of(output.prefix, is_unfit)) {
    object["prefix"].fail_expecting("an OSC address such as /mocapd, with no space, wildcard or slash at its end");
  }
  under_path(object.path(), [&] { output.options.check(); });
}

FieldTable<OscOutputConfig> osc_output_fields() {
  using Output = OscOutputConfig;
  const auto format = [](auto& output) -> auto& { return output.options.format; };
  return output_fields<Output>("osc")
      .add_all(receiver_fields(), &Output::address)
      .required()
      .add("prefix", &Output::prefix, value::name(), "What every address starts with.")
      .add("characters", &Output::characters, name_set(kMostWrittenCharacters), kWhichCharacters)
      .add("format", format, choice_among<Format>(kFormatNames, {Format::Segments, Format::World}),
           "What a joint's message holds.")
      .add_all(space_fields(), &Output::options)
      .then(finish_osc_output);
}

void finish_natnet_output(const Field& object, NatNetOutputConfig& output) {
  if (!output.is_multicast) refuse_multicast_keys(object, {"group", "interface", "ttl"});
  if (!output.has_skeletons && !output.has_rigid_bodies) {
    object["rigid_bodies"].fail("cannot be false when skeletons is, since nothing would be sent");
  }
  if (output.data_port != 0 && output.data_port == output.address.port) {
    object[object["data_port"] ? "data_port" : "port"].fail("the command port and the data port must differ");
  }
}

FieldTable<NatNetOutputConfig> natnet_fields() {
  using namespace value;
  using Output = NatNetOutputConfig;
  static constexpr std::array<std::string_view, 5> kUpNames = {"y", "", "", "", "z"};  // By Axes.
  const auto axes = [](auto& output) -> auto& { return output.options.axes; };
  auto table = output_fields<Output>("natnet");
  table.add_all(port_fields<Output>(), std::identity())
      .add("data_port", &Output::data_port, whole_number(0, 65535),
           "The port that frames come from, and with multicast go to. 0 picks a free one.")
      .add("allow", &Output::allow, list(name(), kMostAllowed), "The addresses or networks that may connect.")
      .add("multicast", &Output::is_multicast, boolean(), "Whether frames go to a group, and not to each client.")
      .add("group", &Output::group, name(), "The IPv4 multicast group.");
  add_multicast_fields(table);
  return table.add("characters", &Output::characters, name_set(kMostWrittenCharacters), kWhichCharacters)
      .add_all(selection_fields(), &Output::options)
      .add("up", axes, choice_among<Axes>(kUpNames, {Axes::Default, Axes::Blender}), "The axis that points up.")
      .add("skeletons", &Output::has_skeletons, boolean(), "Whether each character is sent as a skeleton.")
      .add("rigid_bodies", &Output::has_rigid_bodies, boolean(), "Whether each joint is sent as a rigid body.")
      .add("skeleton_space", &Output::skeleton_space, choice<Output::Space>(kSkeletonSpaceNames),
           "Whether a skeleton's bones are in the world, or each relative to its parent.")
      .then(finish_natnet_output);
}

ValueType<std::vector<std::string>> broker_urls() {
  const auto several = value::list(value::name(), kMostBrokers);
  return {Schema::any_of({value::name().schema, several.schema}),
          [several](const Field& field) { return field.is_text() ? std::vector{field.name()} : several.read(field); }};
}

void finish_nats_output(const Field& object, NatsOutputConfig& output) {
  if (output.urls.empty()) output.urls = {"nats://127.0.0.1:4222"};
  if (output.subject.find_first_of(" *>") != std::string::npos ||
      ("." + output.subject + ".").find("..") != std::string::npos) {
    object["subject"].fail_expecting("words joined by dots, with no space or wildcard");
  }
  if (output.formats.empty()) output.formats = {Format::Segments, Format::Channels, Format::Local, Format::World};
  for (ViewOptions options = output.options; const Format format : output.formats) {
    options.format = format;
    under_path(object.path(), [&] { options.check(); });
  }

  const auto require_both = [](const Field& one, const Field& other) {
    if (one || other) (one ? other : one).text();
  };
  require_both(object["user"], object["password_file"]);
  require_both(object["tls"]["cert_file"], object["tls"]["key_file"]);
}

FieldTable<NatsOutputConfig> nats_fields() {
  using namespace value;
  using Output = NatsOutputConfig;
  const auto tls = FieldTable<Output::Tls>()
                       .add("ca_file", &Output::Tls::ca_file, path(), "The certificate of the authority to trust.")
                       .add("cert_file", &Output::Tls::cert_file, path(), "This server's certificate.")
                       .add("key_file", &Output::Tls::key_file, path(), "The key of that certificate.");
  return output_fields<Output>("nats")
      .add("url", &Output::urls, broker_urls(),
           "One broker, or several of a cluster. By default it is nats://127.0.0.1:4222.")
      .add("subject", &Output::subject, name(), "What every subject starts with.")
      .add("characters", &Output::characters, name_set(kMostWrittenCharacters), kWhichCharacters)
      .add("formats", &Output::formats,
           list<Format, std::set<Format>>(choice<Format>(kFormatNames), kFormatNames.size()),
           "The formats to publish. By default all four are published.")
      .add_all(view_fields(), &Output::options)
      .add("credentials_file", &Output::credentials_file, path(), "A NATS .creds file.")
      .add("token_file", &Output::token_file, path(), "The file that holds the broker's token.")
      .add("user", &Output::user, name(), "The user's name, which goes with password_file.")
      .add("password_file", &Output::password_file, path(), "The file that holds the user's password.")
      .add("tls", &Output::tls, tls.type(), "With this section, the connection has to use TLS.")
      .then(finish_nats_output);
}

}  // namespace

void check_outputs_differ(const Field& list, std::span<const OutputConfig> outputs) {
  const std::vector<Field> fields = list.elements(outputs.size());
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const auto* one = std::get_if<NatNetOutputConfig>(&outputs[index]);
    for (std::size_t earlier = 0; one != nullptr && earlier < index; ++earlier) {
      const auto* other = std::get_if<NatNetOutputConfig>(&outputs[earlier]);
      if (other == nullptr) continue;
      const std::string taken = "is taken by " + index_path("outputs", earlier);
      if (one->address.port != 0 && one->address == other->address) fields[index]["port"].fail(taken);
      const auto channel = [](const NatNetOutputConfig& of) {
        return std::tie(of.is_multicast, of.address.host, of.interface, of.group, of.data_port);
      };
      if (one->is_multicast && one->data_port != 0 && channel(*one) == channel(*other)) {
        fields[index]["data_port"].fail(taken + ", in the same group");
      }
    }
  }
}

ValueType<OutputConfig> output_type() {
  const auto udp = udp_fields(false).type().with({{"description", "Sends the stream's datagrams to a fixed address."}});
  const auto multicast = udp_fields(true).type().with({{"description", "Sends the stream's datagrams to a group."}});
  const auto vmc = vmc_fields().type().with({{"description", "Drives a Virtual Motion Capture receiver."}});
  const auto nats = nats_fields().type().with({{"description", "Publishes the stream on NATS."}});
  const auto osc = osc_output_fields().type().with({{"description", "Sends each joint in the world as OSC."}});
  const auto natnet = natnet_fields().type().with({{"description", "Stands in for a NatNet capture system."}});

  const auto read = [=](const Field& object) -> OutputConfig {
    const std::string_view type = kOutputTypes.at(object["type"].choice(kOutputTypes));
    if (type == "vmc") return vmc.read(object);
    if (type == "nats") return nats.read(object);
    if (type == "multicast") return multicast.read(object);
    if (type == "osc") return osc.read(object);
    if (type == "natnet") return natnet.read(object);
    refuse_multicast_keys(object, {"interface", "ttl"});
    return udp.read(object);
  };
  return {Schema::any_of({udp.schema.named("udp_output"), multicast.schema.named("multicast_output"),
                          vmc.schema.named("vmc_output"), nats.schema.named("nats_output"),
                          osc.schema.named("osc_output"), natnet.schema.named("natnet_output")},
                         "oneOf"),
          read};
}

}  // namespace mocapd
