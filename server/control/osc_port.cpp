#include "control/osc_port.hpp"

#include <algorithm>
#include <charconv>

#include <boost/asio/post.hpp>
#include <fmt/format.h>
#include <lo/lo.h>

#include "control/method.hpp"
#include "net/asio.hpp"
#include "net/listener.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostWaitingCues = 64;
constexpr int kDeepestBundle = 8;
constexpr std::string_view kBundleStart("#bundle\0", 8);
constexpr std::size_t kBundleHeadBytes = 16;

std::array<unsigned char, 16> as_ipv6(const asio::ip::address& address) {
  return (address.is_v4() ? asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6())
      .to_bytes();
}

/// The text arguments, or nothing for the release of a button. A label may come as a whole number.
std::optional<std::vector<std::string>> arguments_of(lo_message message, bool takes_label) {
  const std::string_view types = lo_message_get_types(message);
  lo_arg* const* values = lo_message_get_argv(message);
  const bool is_button =
      !takes_label && types.size() == 1 && std::string_view("ifhdTF").find(types[0]) != std::string_view::npos;
  if (is_button) {
    const auto type = static_cast<lo_type>(types[0]);
    const bool is_pressed = type == LO_TRUE || (type != LO_FALSE && lo_hires_val(type, values[0]) != 0);
    return is_pressed ? std::optional(std::vector<std::string>()) : std::nullopt;
  }
  std::vector<std::string> texts;
  for (std::size_t n = 0; n < types.size(); ++n) {
    const auto* bytes = reinterpret_cast<const char*>(values[n]);  // Not aligned as the union is.
    if (types[n] == LO_STRING || types[n] == LO_SYMBOL) {
      if (!is_utf8(bytes)) throw InputError(Fault::InvalidValue, in_quotes(bytes) + " is not UTF-8");
      texts.emplace_back(bytes);
    } else if (std::int32_t number = 0; types[n] == LO_INT32) {
      std::memcpy(&number, bytes, sizeof number);
      texts.push_back(std::to_string(number));
    } else {
      throw InputError(Fault::InvalidValue, "a label or a character has to be a string");
    }
  }
  return texts;
}

}  // namespace

AllowList::AllowList(const OscConfig& config) {
  std::vector<std::string> entries = config.allow;
  if (entries.empty()) {
    if (asio::io_context io; !resolve(io, config.address, "osc").address().is_loopback()) {
      throw InputError(Fault::InvalidValue,
                       "is needed, since other machines could reach " + in_quotes(config.address.host), "osc.allow");
    }
    entries = {"127.0.0.0/8", "::1"};
  }
  for (const std::string& entry : entries) {
    const std::size_t slash = std::min(entry.find('/'), entry.size());
    NetError failure;
    const asio::ip::address address = asio::ip::make_address(entry.substr(0, slash), failure);
    const std::size_t width = address.is_v4() ? 32 : 128;
    std::size_t bits = width;
    const char* end = entry.data() + entry.size();
    const auto parsed =
        slash == entry.size() ? std::from_chars_result{end, {}} : std::from_chars(&entry[slash] + 1, end, bits);
    if (failure || parsed.ec != std::errc() || parsed.ptr != end || bits > width) {
      throw InputError(Fault::InvalidValue,
                       "expected an address or a network such as 10.0.0.0/24, but found " + in_quotes(entry),
                       index_path("osc.allow", networks_.size()));
    }
    networks_.push_back({as_ipv6(address), bits + 128 - width});
  }
}

bool AllowList::has(const asio::ip::address& sender) const {
  const std::array bytes = as_ipv6(sender);
  return std::ranges::any_of(networks_, [&](const Network& network) {
    for (std::size_t bit = 0; bit < network.bits; ++bit) {
      if (((bytes.at(bit / 8) ^ network.bytes.at(bit / 8)) & 0x80U >> bit % 8) != 0) return false;
    }
    return true;
  });
}

OscPort::OscPort(asio::io_context& io, const OscConfig& config, ControlServices& services)
    : allowed_(config), services_(services), socket_(io) {
  const asio::ip::tcp::endpoint wanted = resolve(io, config.address, "osc");
  try {
    socket_ = asio::ip::udp::socket(io, {wanted.address(), wanted.port()});
  } catch (const NetException& error) {
    throw port_error("osc", wanted, error.code());
  }
  receive();
}

void OscPort::receive() {
  socket_.async_receive_from(asio::buffer(datagram_), sender_, [this](const NetError& failure, std::size_t size) {
    if (failure == asio::error::operation_aborted) return;
    try {
      if (!allowed_.has(sender_.address())) throw InputError(Fault::InvalidValue, "the sender is not in osc.allow");
      if (!failure) take_packet({datagram_.data(), size}, 0);
    } catch (const InputError& error) {
      log::warning("OSC from {} is ignored: {}", sender_.address().to_string(), error.what());
    }
    receive();
  });
}

void OscPort::take_packet(std::span<char> packet, int depth) {
  if (!std::string_view(packet.data(), packet.size()).starts_with(kBundleStart)) return take_message(packet);
  // liblo reads bundles only on a socket of its own, which could not tell who sent them.
  for (packet = packet.subspan(std::min(kBundleHeadBytes, packet.size())); !packet.empty();) {
    std::uint32_t size = 0;
    std::memcpy(&size, packet.data(), std::min(sizeof size, packet.size()));
    size = ntohl(size);
    if (packet.size() < sizeof size + size || size % 4 != 0 || depth == kDeepestBundle) {
      throw InputError(Fault::InvalidValue, "the bundle is malformed");
    }
    take_packet(packet.subspan(sizeof size, size), depth + 1);
    packet = packet.subspan(sizeof size + size);
  }
}

void OscPort::take_message(std::span<char> bytes) {
  const std::unique_ptr<void, decltype(&lo_message_free)> message(
      lo_message_deserialise(bytes.data(), bytes.size(), nullptr), lo_message_free);
  if (!message) throw InputError(Fault::InvalidValue, "it is not an OSC message");
  const std::string address = bytes.data();
  const std::vector<std::string> known = {"/mocapd/play", "/mocapd/pause", "/mocapd/stop", "/mocapd/next",
                                          "/mocapd/cut"};
  if (std::ranges::find(known, address) == known.end()) {
    throw InputError(Fault::InvalidValue,
                     fmt::format("there is no address {}; {}", in_quotes(address), suggestion(address, known)));
  }
  const std::size_t labels = address == "/mocapd/cut" ? 1 : 0;
  const std::optional<std::vector<std::string>> arguments = arguments_of(message.get(), labels > 0);
  if (!arguments) return;
  if (arguments->size() < labels || arguments->size() > labels + 1) {
    throw InputError(Fault::InvalidValue, address + (labels > 0 ? " takes a label, and then optionally a character"
                                                                : " takes a character at most"));
  }
  if (cues_.size() > kMostWaitingCues) throw InputError(Fault::Limit, "too many cues are waiting");

  Cue& cue = cues_.emplace_back(Cue{"transport." + address.substr(address.rfind('/') + 1), Json::object()});
  if (labels > 0) cue.parameters["item"] = arguments->front();
  if (arguments->size() > labels) cue.parameters["character"] = arguments->back();
  if (cues_.size() == 1) run_next();
}

void OscPort::run_next() {
  services_.show.workers.run([this, cue = cues_.front(), network = socket_.get_executor()] {
    try {
      Session session(services_);
      call(session, *method_named(cue.method), cue.parameters);
    } catch (const std::exception& error) {
      log::warning("the OSC cue {} is refused: {}", cue.method, error.what());
    }
    asio::post(network, [this] {
      cues_.pop_front();
      if (!cues_.empty()) run_next();
    });
  });
}

}  // namespace mocapd
