#pragma once

#include <functional>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "config/show_config.hpp"
#include "net/asio.hpp"

namespace mocapd {

/// Reads a source of timecode for as long as it lives. The network thread owns it.
class TimecodeInput {
 public:
  /// Both are called on that thread.
  struct Listener {
    std::function<void(const TimecodeReading& reading)> on_reading;
    std::function<void(const std::string& problem)> on_problem;
  };

  virtual ~TimecodeInput() = default;

  /// Where it listens, if it is a port.
  virtual std::optional<asio::ip::udp::endpoint> endpoint() const { return std::nullopt; }
};

/// Opens nothing. Throws InputError, with its path in the stage file, if the source could never be read.
void check_timecode_input(const TimecodeConfig& config);

/// `config` has a source. A device or a pipe that is not there is waited for. Throws as the check does, or
/// std::runtime_error if a port cannot be opened.
std::unique_ptr<TimecodeInput> open_timecode_input(asio::io_context& io, const TimecodeConfig& config,
                                                   TimecodeInput::Listener listener);

}  // namespace mocapd
