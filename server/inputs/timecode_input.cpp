#include "inputs/timecode_input.hpp"

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include "net/allow_list.hpp"
#include "net/listener.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr const char* kSection = "show.timecode";

std::unique_ptr<TimecodeDecoder> decoder_for(const TimecodeConfig& config) {
  using enum TimecodeConfig::Source;
  if (config.source == ArtNet) return make_artnet_decoder(config.stream);
  if (config.source == Mtc) return make_mtc_decoder(config.format.frame());
  return under_path("show.timecode.source", [&] { return make_ltc_decoder(config.pcm, config.format.frame()); });
}

class PortInput : public TimecodeInput {
 public:
  PortInput(asio::io_context& io, const TimecodeConfig& config, Listener listener)
      : allowed_(config.address, config.allow, kSection),
        decoder_(decoder_for(config)),
        listener_(std::move(listener)),
        socket_(open_udp_port(io, config.address, kSection, PortSharing::Shared)) {
    receive();
  }

  std::optional<asio::ip::udp::endpoint> endpoint() const override { return socket_.local_endpoint(); }

 private:
  void receive() {
    socket_.async_receive_from(asio::buffer(datagram_), sender_, [this](const NetError& failure, std::size_t size) {
      if (failure == asio::error::operation_aborted) return;
      for (const TimecodeReading& reading : decoder_->decode({datagram_.data(), size})) {
        if (allowed_.has(sender_.address())) {
          listener_.on_reading(reading);
        } else {
          listener_.on_problem(
              fmt::format("{} sends it, and is not in show.timecode.allow", sender_.address().to_string()));
        }
      }
      receive();
    });
  }

  AllowList allowed_;
  std::unique_ptr<TimecodeDecoder> decoder_;
  Listener listener_;
  asio::ip::udp::socket socket_;
  asio::ip::udp::endpoint sender_;
  std::array<std::uint8_t, 64> datagram_{};  ///< Anything longer is not timecode, and is cut short.
};

/// A device or a pipe. It is opened again whenever it ends, so its writer may restart, or its cable be put back.
class StreamInput : public TimecodeInput {
 public:
  StreamInput(asio::io_context& io, TimecodeConfig config, Listener listener)
      : config_(std::move(config)), listener_(std::move(listener)), stream_(io), pause_(io) {
    open();
  }

 private:
  static constexpr std::chrono::milliseconds kPause{100};
  static constexpr std::chrono::seconds kPatience{3};

  void open() {
    // The old one is closed only afterwards, since a writer is ended if its pipe is left with no reader.
    // NOLINTNEXTLINE(*-vararg)
    Descriptor file(::open(config_.path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY));
    NetError failure(file ? 0 : errno, boost::system::generic_category());
    asio::posix::stream_descriptor next(stream_.get_executor());
    if (file) next.assign(file.number(), failure);
    if (!failure) file.release();
    stream_ = std::move(next);
    if (failure) return fail(failure);
    decoder_ = decoder_for(config_);
    unexplained_since_.reset();
    wait();
  }

  /// A pipe that has no writer yet reads as ended, so it is not read until it is ready.
  void wait() {
    stream_.async_wait(asio::posix::stream_descriptor::wait_read, [this](NetError failure) {
      if (failure == asio::error::operation_aborted) return;
      if (!failure) stream_.non_blocking(true, failure);
      const std::size_t size = failure ? 0 : stream_.read_some(asio::buffer(bytes_), failure);
      if (failure && failure != asio::error::would_block) return fail(failure);
      take({bytes_.data(), size});
      wait();
    });
  }

  void take(Bytes bytes) {
    const std::vector<TimecodeReading> readings = decoder_->decode(bytes);
    for (const TimecodeReading& reading : readings) listener_.on_reading(reading);
    const auto now = std::chrono::steady_clock::now();
    if (!readings.empty()) return unexplained_since_.reset();
    if (!unexplained_since_) unexplained_since_ = now;
    if (now - *unexplained_since_ < kPatience) return;
    listener_.on_problem(
        config_.source == TimecodeConfig::Source::Mtc
            ? "MIDI arrives with no timecode in it"
            : fmt::format("audio arrives with no timecode in it; it is read as {} channels of S16_LE at {} Hz",
                          config_.pcm.channels, config_.pcm.sample_rate));
  }

  void fail(const NetError& failure) {
    listener_.on_problem(fmt::format("{}: {}", config_.path.string(),
                                     failure == asio::error::eof ? "its writer has gone" : failure.message()));
    pause_.expires_after(kPause);
    pause_.async_wait([this](const NetError& cancelled) {
      if (!cancelled) open();
    });
  }

  TimecodeConfig config_;
  Listener listener_;
  asio::posix::stream_descriptor stream_;
  asio::steady_timer pause_;
  std::unique_ptr<TimecodeDecoder> decoder_;
  std::optional<std::chrono::steady_clock::time_point> unexplained_since_;
  /// As much as a pipe holds, since the last sample that is read is taken to be the newest.
  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(std::size_t{1} << 16U);
};

}  // namespace

void check_timecode_input(const TimecodeConfig& config) {
  if (!config.source) return;
  decoder_for(config);
  if (config.source == TimecodeConfig::Source::ArtNet) AllowList(config.address, config.allow, kSection);
  std::error_code ignored;
  if (std::filesystem::is_regular_file(config.path, ignored) || std::filesystem::is_directory(config.path, ignored)) {
    throw InputError(Fault::InvalidValue, config.path.string() + " is not a device or a pipe; mkfifo makes a pipe",
                     "show.timecode.path");
  }
}

std::unique_ptr<TimecodeInput> open_timecode_input(asio::io_context& io, const TimecodeConfig& config,
                                                   TimecodeInput::Listener listener) {
  check_timecode_input(config);
  if (config.source == TimecodeConfig::Source::ArtNet) {
    return std::make_unique<PortInput>(io, config, std::move(listener));
  }
  return std::make_unique<StreamInput>(io, config, std::move(listener));
}

}  // namespace mocapd
