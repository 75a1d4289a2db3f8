#include "config/output_json.hpp"

#include <array>

#include "config/character_json.hpp"
#include "config/library_json.hpp"
#include "formats/limits.hpp"

namespace mocapd {

namespace {

constexpr std::size_t kMostBrokers = 16;
constexpr std::array<std::string_view, 4> kOutputTypes = {"udp", "multicast", "vmc", "nats"};
constexpr std::array<std::string_view, 2> kTravelNames = {"hips", "root"};

/// A table that starts with the key `type`, which has been read already.
template <class Output>
FieldTable<Output> output_fields(const char* type) {
  return FieldTable<Output>()
      .add_custom("type", Schema::of({{"const", type}}), {}, [](const Field&, Output&) {})
      .required();
}

auto name_set(std::size_t limit) { return value::list<std::string, std::set<std::string>>(value::name(), limit); }

/// All but the format, of which NATS takes several.
FieldTable<ViewOptions> view_fields() {
  using namespace value;
  return FieldTable<ViewOptions>()
      .add("axes", &ViewOptions::axes, choice<Axes>(kAxesNames), "The engine whose axes the frames have.")
      .add("units", &ViewOptions::metres_per_unit, units_type())
      .add("rate_divisor", &ViewOptions::rate_divisor, whole_number(1, 65535),
           "Only ticks that are a multiple of this are sent.")
      .add("joints", &ViewOptions::joints, name_set(limits::kJoints),
           "The joints to send, by name. By default all are sent.")
      .add("packed_rotations", &ViewOptions::packed_rotations, boolean(),
           "Whether quaternions are packed into 48 bits.");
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
  if (is_multicast) {
    table.add("interface", &Output::interface, name(), "The network interface, by its name or one of its addresses.")
        .add("ttl", &Output::ttl, whole_number(0, 255),
             "How many routers a datagram may cross. 1 stays on the local network.");
  }
  const auto format = [](auto& output) -> auto& { return output.options.format; };
  return table.add("characters", &Output::characters, name_set(kMostCharacters), kWhichCharacters)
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
  const auto address = FieldTable<Address>()
                           .add("host", &Address::host, name(), "The receiver's address.")
                           .add("port", &Address::port, whole_number(1, 65535), "The receiver's port.");
  return output_fields<Output>("vmc")
      .add("character", &Output::character, name(), "The character to send. A stage with only one needs no name.")
      .add_all(address, &Output::address)
      .add("rate", &Output::rate, number(0.1, 1000),
           "Frames a second. The nearest rate that divides the tick rate is used.")
      .add("travel", &Output::travel, choice<Output::Travel>(kTravelNames),
           "The bone that carries the travel along the ground.")
      .add("yaw", &Output::yaw, number(-kWidestYaw, kWidestYaw), "The degrees by which the whole stage is turned.")
      .add("scale", &Output::scale, number(0.001, 1000), "Every position is multiplied by this.")
      .add("upper_chest", &Output::upper_chest, boolean(), "Whether UpperChest is sent, and not folded into Chest.");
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
      .add("characters", &Output::characters, name_set(kMostCharacters), kWhichCharacters)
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

ValueType<OutputConfig> output_type() {
  const auto udp = udp_fields(false).type().with({{"description", "Sends the stream's datagrams to a fixed address."}});
  const auto multicast = udp_fields(true).type().with({{"description", "Sends the stream's datagrams to a group."}});
  const auto vmc = vmc_fields().type().with({{"description", "Drives a Virtual Motion Capture receiver."}});
  const auto nats = nats_fields().type().with({{"description", "Publishes the stream on NATS."}});

  const auto read = [=](const Field& object) -> OutputConfig {
    const std::string_view type = kOutputTypes.at(object["type"].choice(kOutputTypes));
    if (type == "vmc") return vmc.read(object);
    if (type == "nats") return nats.read(object);
    if (type == "multicast") return multicast.read(object);
    for (const char* key : {"interface", "ttl"}) {
      if (object[key]) object[key].fail("is only for a multicast output");
    }
    return udp.read(object);
  };
  return {Schema::any_of({udp.schema.named("udp_output"), multicast.schema.named("multicast_output"),
                          vmc.schema.named("vmc_output"), nats.schema.named("nats_output")},
                         "oneOf"),
          read};
}

}  // namespace mocapd
