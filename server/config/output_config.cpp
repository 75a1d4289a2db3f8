#include "config/output_config.hpp"

#include <algorithm>

#include "config/character_json.hpp"
#include "config/character_settings.hpp"
#include "formats/limits.hpp"
#include "formats/repair/clip_settings.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostBrokers = 16;

std::set<std::string> read_names(const Field& list, std::size_t limit) {
  std::set<std::string> names;
  for (const Field& name : list.elements(limit)) names.insert(name.name());
  return names;
}

ViewOptions read_view_options(const Field& field) {
  ViewOptions options{.joints = read_names(field["joints"], limits::kJoints)};
  field["format"].read_choice(options.format, kFormatNames);
  field["axes"].read_choice(options.axes, kAxesNames);
  if (field["units"]) options.metres_per_unit = read_units(field["units"]);
  field["rate_divisor"].read_whole_number(options.rate_divisor, 1, 65535);
  field["packed_rotations"].read_boolean(options.packed_rotations);
  return options;
}

UdpOutputConfig read_udp_output(const Field& field, bool is_multicast) {
  field.allow({"type", "host", "port", "interface", "ttl", "characters", "format", "axes", "units", "rate_divisor",
               "joints", "packed_rotations", "describe_every"});
  UdpOutputConfig output{{field["host"].name(), static_cast<std::uint16_t>(field["port"].whole_number(1, 65535))},
                         is_multicast};
  for (const char* key : {"interface", "ttl"}) {
    if (field[key] && !is_multicast) field[key].fail("is only for a multicast output");
  }
  if (field["interface"]) output.interface = field["interface"].name();
  field["ttl"].read_whole_number(output.ttl, 0, 255);
  output.characters = read_names(field["characters"], kMostCharacters);
  output.options = read_view_options(field);
  under_path(field.path(), [&] { output.options.check(); });
  field["describe_every"].read_number(output.describe_every, 0.05, 60);
  return output;
}

VmcOutputConfig read_vmc_output(const Field& field, const std::optional<std::string>& only_character) {
  field.allow({"type", "character", "host", "port", "rate", "travel", "yaw", "scale", "upper_chest"});
  VmcOutputConfig output;
  output.character = !field["character"] && only_character ? *only_character : field["character"].name();
  if (field["host"]) output.address.host = field["host"].name();
  field["port"].read_whole_number(output.address.port, 1, 65535);
  field["rate"].read_number(output.rate, 0.1, 1000);
  field["travel"].read_choice(output.travel, std::array<std::string_view, 2>{"hips", "root"});
  field["yaw"].read_number(output.yaw, -kWidestYaw, kWidestYaw);
  field["scale"].read_number(output.scale, 0.001, 1000);
  field["upper_chest"].read_boolean(output.upper_chest);
  return output;
}

std::string read_subject(const Field& field) {
  std::string subject = field.name();
  if (subject.find_first_of(" *>") != std::string::npos || ("." + subject + ".").find("..") != std::string::npos) {
    field.fail_expecting("words joined by dots, with no space or wildcard");
  }
  return subject;
}

void read_nats_security(const Field& field, const fs::path& folder, NatsOutputConfig& output) {
  output.credentials_file = read_optional_path(field["credentials_file"], folder);
  output.token_file = read_optional_path(field["token_file"], folder);
  if (field["user"] || field["password_file"]) {
    output.user = field["user"].name();
    output.password_file = read_path(field["password_file"], folder);
  }
  const Field tls = field["tls"];
  output.tls = static_cast<bool>(tls.allow({"ca_file", "cert_file", "key_file"}));
  output.ca_file = read_optional_path(tls["ca_file"], folder);
  if (tls["cert_file"] || tls["key_file"]) {
    output.cert_file = read_path(tls["cert_file"], folder);
    output.key_file = read_path(tls["key_file"], folder);
  }
}

NatsOutputConfig read_nats_output(const Field& field, const fs::path& folder) {
  field.allow({"type", "url", "subject", "characters", "formats", "axes", "units", "rate_divisor", "joints",
               "packed_rotations", "credentials_file", "token_file", "user", "password_file", "tls"});
  NatsOutputConfig output{.characters = read_names(field["characters"], kMostCharacters),
                          .options = read_view_options(field)};
  const Field url = field["url"];
  for (const Field& one : url.is_text() ? std::vector{url} : url.elements(kMostBrokers)) {
    output.urls.push_back(one.name());
  }
  if (output.urls.empty()) output.urls = {"nats://127.0.0.1:4222"};
  if (field["subject"]) output.subject = read_subject(field["subject"]);
  for (const Field& format : field["formats"].elements(kFormatNames.size())) {
    output.formats.insert(static_cast<Format>(format.choice(kFormatNames)));
  }
  if (output.formats.empty()) output.formats = {Format::Segments, Format::Channels, Format::Local, Format::World};
  for (ViewOptions options = output.options; const Format format : output.formats) {
    options.format = format;
    under_path(field.path(), [&] { options.check(); });
  }
  read_nats_security(field, folder, output);
  return output;
}

}  // namespace

OutputConfig read_output(const Field& field, const fs::path& folder, const std::optional<std::string>& only_character) {
  constexpr std::array<std::string_view, 4> kTypes = {"udp", "multicast", "vmc", "nats"};
  const std::string_view type = kTypes.at(field["type"].choice(kTypes));
  if (type == "vmc") return read_vmc_output(field, only_character);
  if (type == "nats") return read_nats_output(field, folder);
  return read_udp_output(field, type == "multicast");
}

fs::path read_path(const Field& field, const fs::path& folder) {
  std::string text = field.text();
  // A stage that was written on Windows has backslashes.
  if (std::error_code ignored; !fs::exists(folder / text, ignored)) std::ranges::replace(text, '\\', '/');
  return folder / (text.empty() ? "." : text);
}

std::optional<fs::path> read_optional_path(const Field& field, const fs::path& folder) {
  return field ? std::optional(read_path(field, folder)) : std::nullopt;
}

void read_address(const Field& object, Address& address) {
  if (object["host"]) address.host = object["host"].name();
  object["port"].read_whole_number(address.port, 0, 65535);
}

double read_units(const Field& field) {
  if (!field.is_text()) return field.number(kSmallestUnit, kLargestUnit);
  return under_path(field.path(), [text = field.text()] { return parse_units(text); });
}

}  // namespace mocapd
