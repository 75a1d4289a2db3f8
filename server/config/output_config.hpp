#pragma once

// The entries of a stage file's `outputs`. docs/outputs.md and the pages that it names give the meaning of each field.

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
  enum class Rotations { Normalized, Raw };

  Address address{.port = 39539};
  std::string character;
  std::optional<double> rate;
  Travel travel = Travel::Hips;
  double yaw = 0;  ///< Degrees.
  double scale = 1;
  std::optional<bool> upper_chest;
  Rotations rotations = Rotations::Normalized;
  bool all_bones = false;
  bool capitalize_curves = false;

  bool operator==(const VmcOutputConfig&) const = default;
};

struct OscOutputConfig {
  Address address;
  std::string prefix = "/mocapd";
  std::set<std::string> characters;
  ViewOptions options;

  bool operator==(const OscOutputConfig&) const = default;
};

struct NatNetOutputConfig {
  enum class Space { Global, Local };

  Address address{.port = 1510};  ///< Where commands are taken.
  std::uint16_t data_port = 1511;
  std::vector<std::string> allow;
  bool is_multicast = false;
  std::string group = "239.255.42.99";
  std::string interface;
  int ttl = 1;
  std::set<std::string> characters;
  ViewOptions options{.format = Format::World};
  bool has_skeletons = true;
  bool has_rigid_bodies = true;
  Space skeleton_space = Space::Global;

  bool operator==(const NatNetOutputConfig&) const = default;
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

using OutputConfig =
    std::variant<UdpOutputConfig, VmcOutputConfig, OscOutputConfig, NatNetOutputConfig, NatsOutputConfig>;

}  // namespace mocapd
