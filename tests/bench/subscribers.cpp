// Many subscribers in one process, each on its own socket and taking `local` frames. For each line on its standard
// input it prints the bytes and the frames that they have received, the frames that they have missed, and the size of
// the last. It ends with that input.
//     subscribers tcp|udp|udp-runs|nats PORT SUBSCRIBERS [packed]
// With `udp-runs`, each asks the kernel for a run of datagrams in one piece.

#include <array>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include <netinet/in.h>
#include <netinet/udp.h>
#include <sys/epoll.h>

#include "support/descriptor.hpp"
#include "wire/wire.hpp"

namespace mocapd {
namespace {

struct Subscriber {
  Descriptor socket;
  std::uint64_t cookie = 0;
  std::uint64_t last_tick = 0;
  std::vector<std::uint8_t> unread;
};

class SubscriberGroup {
 public:
  SubscriberGroup(const std::string& transport, std::uint16_t port, std::size_t size, bool is_packed)
      : transport_(transport == "udp-runs" ? "udp" : transport), is_packed_(is_packed), members_(size) {
    watch(STDIN_FILENO, size);
    const sockaddr_in server{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    for (std::size_t index = 0; index < size; ++index) {
      Subscriber& member = members_[index];
      member.socket = Descriptor(::socket(AF_INET, transport_ == "udp" ? SOCK_DGRAM : SOCK_STREAM, 0));
      const int room = 4 << 20;  // A crowd's datagrams come in one burst.
      if (transport_ == "udp" && size == 1)
        ::setsockopt(member.socket.number(), SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
      const int yes = 1;
      if (transport == "udp-runs") ::setsockopt(member.socket.number(), SOL_UDP, UDP_GRO, &yes, sizeof yes);
      if (::connect(member.socket.number(), reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot connect");
      }
      watch(member.socket.number(), index);
      subscribe(member);
    }
  }

  void run() {
    std::array<epoll_event, 256> events{};
    const auto started = std::chrono::steady_clock::now();
    for (std::size_t renewed = 0;;) {
      const int count = ::epoll_wait(poller_.number(), events.data(), events.size(), 100);
      for (const epoll_event& event : std::span(events).first(static_cast<std::size_t>(std::max(count, 0)))) {
        if (event.data.u64 < members_.size()) {
          while (receive(members_[event.data.u64]) && members_.size() == 1) {
          }
        } else if (!report()) {
          return;
        }
      }
      // Each renews once a second, and they take turns, as strangers would.
      const double due = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count() *
                         static_cast<double>(members_.size());
      for (; transport_ == "udp" && static_cast<double>(renewed) < due; ++renewed)
        subscribe(members_[renewed % members_.size()]);
    }
  }

 private:
  void watch(int descriptor, std::size_t index) const {
    epoll_event event{.events = EPOLLIN, .data = {.u64 = index}};
    ::epoll_ctl(poller_.number(), EPOLL_CTL_ADD, descriptor, &event);
  }

  void subscribe(const Subscriber& member) const {
    constexpr std::string_view kNatsGreeting = "CONNECT {\"verbose\":false}\r\nSUB mocapd.*.local 1\r\n";
    flatbuffers::FlatBufferBuilder builder;
    const auto options = wire::CreateOptions(builder, wire::Format::Local, {}, 1, 1, 0, is_packed_);
    const auto padding = builder.CreateVector(std::vector<std::uint8_t>(64));
    Bytes request = finish_message(builder, wire::CreateSubscribe(builder, 0, options, member.cookie, padding), 0);
    if (transport_ == "nats")
      request = {reinterpret_cast<const std::uint8_t*>(kNatsGreeting.data()), kNatsGreeting.size()};
    ::send(member.socket.number(), request.data(), request.size(), MSG_NOSIGNAL);
  }

  /// False if nothing had arrived.
  bool receive(Subscriber& member) {
    const ssize_t size = ::recv(member.socket.number(), chunk_.data(), chunk_.size(), MSG_DONTWAIT);
    if (size <= 0) return false;
    bytes_ += static_cast<std::size_t>(size);
    std::vector<std::uint8_t>& unread = member.unread;
    if (transport_ == "nats") {
      const std::string_view text(reinterpret_cast<const char*>(chunk_.data()), static_cast<std::size_t>(size));
      if (text.starts_with("PING\r\n")) ::send(member.socket.number(), "PONG\r\n", 6, MSG_NOSIGNAL);
      for (std::size_t at = 0; (at = text.find("MSG mocapd.", at)) != std::string_view::npos; ++at) ++frames_;
      return true;
    }
    if (unread.empty() && flatbuffers::GetPrefixedSize(chunk_.data()) == 0) return true;  // The baseline sends zeros.
    unread.insert(unread.end(), chunk_.begin(), chunk_.begin() + size);
    Bytes rest = unread;
    while (rest.size() >= kSizePrefixBytes &&
           rest.size() >= kSizePrefixBytes + flatbuffers::GetPrefixedSize(rest.data())) {
      const std::size_t length = kSizePrefixBytes + flatbuffers::GetPrefixedSize(rest.data());
      take(member, *wire::GetSizePrefixedMessage(rest.data()), length);
      rest = rest.subspan(length);
    }
    unread.erase(unread.begin(), unread.end() - static_cast<std::ptrdiff_t>(rest.size()));
    return true;
  }

  void take(Subscriber& member, const wire::Message& message, std::size_t length) {
    if (const wire::Challenge* challenge = message.body_as_Challenge()) {
      member.cookie = challenge->cookie();
      subscribe(member);
    } else if (const wire::Frame* frame = message.body_as_Frame()) {
      ++frames_;
      frame_bytes_ = length;
      if (member.last_tick != 0 && frame->tick() > member.last_tick) missed_ += frame->tick() - member.last_tick - 1;
      member.last_tick = frame->tick();
    }
  }

  bool report() const {
    if (std::string line; !std::getline(std::cin, line)) return false;
    std::cout << bytes_ << ' ' << frames_ << ' ' << missed_ << ' ' << frame_bytes_ << '\n' << std::flush;
    return true;
  }

  std::string transport_;
  bool is_packed_;
  std::vector<Subscriber> members_;
  Descriptor poller_{::epoll_create1(0)};
  alignas(8) std::array<std::uint8_t, 65536> chunk_{};
  std::size_t bytes_ = 0;
  std::size_t frames_ = 0;
  std::size_t missed_ = 0;
  std::size_t frame_bytes_ = 0;
};

}  // namespace
}  // namespace mocapd

int main(int count, char** arguments) try {
  if (count != 4 && count != 5)
    throw std::invalid_argument("usage: subscribers tcp|udp|udp-runs|nats PORT SUBSCRIBERS [packed]");
  mocapd::SubscriberGroup(arguments[1], static_cast<std::uint16_t>(std::stoul(arguments[2])), std::stoul(arguments[3]),
                          count == 5)
      .run();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
