#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "mocapd/client/subscriber.hpp"

namespace mocapd::ctl {

enum class Command : std::uint8_t { Watch, Status, Clips, Play, Pause, Stop, Seek, PlaylistGet, PlaylistSet, Call };

/// What `playlist set` was given: cuts, a JSON file, or one clip and a resequence file.
struct PlaylistSource {
  std::vector<std::string> cuts;
  std::string file;
  std::string sequence_file;
  std::optional<bool> loop;
};

/// A parsed command line.
struct Invocation {
  Command command = Command::Status;
  client::Address stream{.port = client::default_stream_port};
  client::Address control{.port = client::default_control_port};
  std::vector<std::string> characters;
  std::string token_file;
  bool json = false;

  client::Transport transport = client::Transport::Tcp;
  client::Format format = client::Format::Segments;
  std::optional<std::uint64_t> frames;

  double seek_time = 0;  ///< Seconds into the playlist.
  PlaylistSource playlist;
  std::string method;
  std::string params = "{}";
};

/// A mistake in the command line, which exits with status 2.
class UsageError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns nothing if it has answered `--help` or `--version`. Throws `UsageError`.
std::optional<Invocation> parse_command_line(int argc, const char* const* argv);

}  // namespace mocapd::ctl
