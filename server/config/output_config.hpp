#pragma once

// The entries of a stage file's `outputs`. docs/outputs.md, vmc.md and nats.md give the meaning of each field.

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "config/view_options.hpp"
#include "motion/seconds.hpp"
#include "net/address.hpp"

namespace mocapd {

struct UdpOutputConfig {
  Address address;
  bool is_multicast = false;
  std::string interface;
  int ttl = 1;
  std::set<std::string> characters;  ///< Empty means all.
  ViewOptions options;
  Seconds describe_every = 1_s;

  bool operator==(const UdpOutputConfig&) const = default;
};

struct VmcOutputConfig {
  enum class Travel { Hips, Root };

  Address address{.port = 39539};
  std::string character;
  std::optional<double> rate;
  Travel travel = Travel::Hips;
  double yaw = 0;  ///< Degrees.
  double scale = 1;
  bool upper_chest = false;

  bool operator==(const VmcOutputConfig&) const = default;
};

struct NatsOutputConfig {
  using File = std::optional<std::filesystem::path>;

  struct Tls {
    File ca_file;
    File cert_file;
    File key_file;

    bool operator==(const Tls&) const = default;
  };

  std::vector<std::string> urls;
  std::string subject = "mocapd";
  std::set<std::string> characters;
  std::set<Format> formats;
  ViewOptions options;  ///< But for the format.
  File credentials_file;
  File token_file;
  std::string user;
  File password_file;
  std::optional<Tls> tls;

  bool operator==(const NatsOutputConfig&) const = default;
};

using OutputConfig = std::variant<UdpOutputConfig, VmcOutputConfig, NatsOutputConfig>;

}  // namespace mocapd
