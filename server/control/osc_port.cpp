#include "control/osc_port.hpp"

#include <vector>

#include <boost/asio/post.hpp>

#include "control/changes.hpp"
#include "net/asio.hpp"
#include "net/listener.hpp"
#include "net/osc_packets.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostWaitingCommands = 64;

/// The first velocity for a character is a change, which may have to wait its turn.
bool is_signal(const OscCall& call, const Show& show) {
  if (call.method != "steer.move") return call.method == "target.set";
  return one_character(show.editor.cast(), Field(call.parameters)).steering() == Steering::Kind::Move;
}

}  // namespace

OscPort::OscPort(asio::io_context& io, const OscConfig& config, ControlServices& services)
    : allowed_(config.address, config.allow, "osc"),
      services_(services),
      feedback_(config.reply ? std::make_shared<OscFeedback>(*config.reply) : nullptr),
      socket_(open_udp_port(io, config.address, "osc", PortSharing::Exclusive)) {
  if (feedback_) services.show.events.listen(feedback_);
  receive();
}

void OscPort::receive() {
  socket_.async_receive_from(asio::buffer(datagram_), sender_, [this](const NetError& failure, std::size_t size) {
    if (failure == asio::error::operation_aborted) return;
    try {
      if (!allowed_.has(sender_.address())) throw InputError(Fault::InvalidValue, "the sender is not in osc.allow");
      if (!failure) take_packet({datagram_.data(), size});
    } catch (const InputError& error) {
      log::warning("OSC from {} is ignored: {}", sender_.address().to_string(), error.what());
    }
    receive();
  });
}

void OscPort::take_packet(Bytes packet) {
  const bool is_whole = for_each_osc_message(packet, [this](Bytes message) {
    std::vector<char> copy(message.begin(), message.end());  // liblo asks for bytes that it may change.
    take_message(parse_osc_message(copy));
  });
  if (!is_whole) throw InputError(Fault::InvalidValue, "the bundle is malformed");
}

void OscPort::take_message(const OscMessage& message) {
  // The reply address may be this port, or an echo of it.
  for (const char* own : {"/mocapd/reply", "/mocapd/error", "/mocapd/event/"}) {
    if (message.address.starts_with(own)) return;
  }
  try {
    std::optional<OscCall> call = call_for(message, services_.show.editor.plan()->present.cast);
    if (!call || is_for_another_shard(Field(call->parameters), services_.show.config().shard)) return;
    // A signal may change on every frame, so it waits behind no cue, and is not answered.
    if (is_signal(*call, services_.show)) {
      Session session(services_);
      mocapd::call(session, *method_named(call->method), call->parameters);
      return;
    }
    if (commands_.size() > kMostWaitingCommands) throw InputError(Fault::Limit, "too many cues are waiting");
    commands_.push_back({message.address, std::move(*call)});
    if (commands_.size() == 1) run_next();
  } catch (const InputError& error) {
    log::warning("OSC from {} is ignored: {}", sender_.address().to_string(), error.what());
    if (feedback_) feedback_->reply(message.address, error.what());
  }
}

void OscPort::run_next() {
  services_.show.workers.run([this, command = commands_.front(), network = socket_.get_executor()] {
    obey(command);
    asio::post(network, [this] {
      commands_.pop_front();
      if (!commands_.empty()) run_next();
    });
  });
}

void OscPort::obey(const Command& command) {
  std::string error;
  try {
    Session session(services_);
    error = call(session, *method_named(command.call.method), command.call.parameters).value("error", "");
  } catch (const std::exception& failure) {
    error = failure.what();
    log::warning("the OSC call {} is refused: {}", command.call.method, error);
  }
  if (feedback_) feedback_->reply(command.address, error);
}

}  // namespace mocapd
