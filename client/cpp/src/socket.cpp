#include "socket.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include <asio/connect.hpp>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/multicast.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>
#include <asio/post.hpp>
#include <asio/write.hpp>

namespace mocapd::client {
namespace {

using asio::ip::tcp;
using asio::ip::udp;

constexpr std::size_t read_size = std::size_t{256} << 10;  // Holds the largest datagram, or some hundreds of frames.
constexpr int udp_send_buffer_size = 1 << 20;

/// Shared with its handler, since an operation that missed its deadline completes later.
struct Operation {
  bool done = false;
  asio::error_code error;
  Bytes outgoing;
  std::size_t received = 0;
  std::vector<tcp::endpoint> endpoints;

  void finish(const asio::error_code& outcome) {
    error = outcome;
    done = true;
  }
};

void check(const asio::error_code& error, Fault fault) {
  if (!error) return;
  if (error == asio::error::connection_refused) {
    throw Failure(Fault::Unreachable, "nothing is listening; is mocapd running?");
  }
  if (error == asio::error::eof) throw Failure(Fault::Disconnected, "the server closed the connection");
  throw Failure(fault, error.message());
}

/// A tick's datagrams all come at once. Some systems refuse a size that is over their limit, so it rises in steps.
void widen_receive_buffer(udp::socket& socket) {
  asio::error_code ignored;
  for (const int size : {1 << 20, 4 << 20}) socket.set_option(udp::socket::receive_buffer_size(size), ignored);
}

/// The socket option of RFC 3678, which takes an interface's index in IPv4 too. Asio's own wants its address there.
class JoinOnInterface {
 public:
  JoinOnInterface(const udp::endpoint& group, std::uint32_t index) {
    request_.gr_interface = index;
    std::memcpy(&request_.gr_group, group.data(), group.size());
  }

  static int level(const udp& protocol) { return protocol == udp::v4() ? int{IPPROTO_IP} : int{IPPROTO_IPV6}; }
  static int name(const udp&) { return MCAST_JOIN_GROUP; }
  const void* data(const udp&) const { return &request_; }
  std::size_t size(const udp&) const { return sizeof request_; }

 private:
  group_req request_{};
};

/// From an interface's name or index, which Asio looks up only as the scope of a link-local address.
std::uint32_t interface_index(const std::string& name) {
  asio::error_code error;
  const auto index = asio::ip::make_address_v6("fe80::1%" + name, error).scope_id();
  if (error || index == 0)
    throw Failure(Fault::Unreachable, "no network interface has the name or index '" + name + "'");
  return static_cast<std::uint32_t>(index);
}

void join_group(udp::socket& socket, const udp::endpoint& group, const std::string& network_interface) {
  socket.set_option(udp::socket::reuse_address(true));
  // Bound to the group, it gets no other group's datagrams. Windows refuses that, and has no need of it.
  asio::error_code refused;
  socket.bind(group, refused);
  if (refused) socket.bind({group.protocol(), group.port()});

  asio::error_code not_an_address;
  const auto local = asio::ip::make_address_v4(network_interface, not_an_address);
  if (network_interface.empty()) {
    socket.set_option(asio::ip::multicast::join_group(group.address()));
  } else if (!not_an_address && group.address().is_v4()) {
    socket.set_option(asio::ip::multicast::join_group(group.address().to_v4(), local));
  } else {
    socket.set_option(JoinOnInterface(group, interface_index(network_interface)));
  }
}

}  // namespace

struct Socket::State {
  Transport transport = Transport::Tcp;
  Bytes incoming = Bytes(read_size);  ///< Before `io`, so that it outlives a read.
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running{io.get_executor()};
  tcp::resolver resolver{io};
  tcp::socket stream{io};
  udp::socket datagrams{io};
  std::shared_ptr<Operation> read;  ///< Stays pending across deadlines, so no bytes are lost to a cancellation.
  std::size_t udp_attempts = 0;
  std::atomic<bool> interrupted = false;
  std::atomic<bool> is_wake_posted = false;  ///< So that no more than one waits in `io`.
  bool is_woken = false;

  /// Whether the operation finished in time.
  bool await(const Operation& operation, Time deadline) {
    while (!operation.done && io.run_one_until(deadline) > 0) {
    }
    return operation.done;
  }

  std::vector<tcp::endpoint> resolve(const Address& address, Time deadline) {
    asio::error_code not_numeric;
    const auto ip = asio::ip::make_address(address.host, not_numeric);
    if (!not_numeric) return {{ip, address.port}};

    const auto lookup = std::make_shared<Operation>();
    resolver.async_resolve(address.host, std::to_string(address.port),
                           [lookup](const asio::error_code& error, const tcp::resolver::results_type& results) {
                             for (const auto& result : results) lookup->endpoints.push_back(result.endpoint());
                             lookup->finish(error);
                           });
    if (!await(*lookup, deadline)) throw Failure(Fault::Unreachable, "timed out while looking up the host");
    if (lookup->endpoints.empty()) {
      throw Failure(Fault::Unreachable, "cannot find the host: " + lookup->error.message());
    }
    // IPv4 first, since that is where a server listens by default.
    std::ranges::stable_partition(lookup->endpoints, [](const tcp::endpoint& at) { return at.address().is_v4(); });
    return lookup->endpoints;
  }

  void connect_stream(const std::vector<tcp::endpoint>& endpoints, Time deadline) {
    const auto attempt = std::make_shared<Operation>();
    asio::async_connect(stream, endpoints,
                        [attempt](const asio::error_code& error, const tcp::endpoint&) { attempt->finish(error); });
    if (!await(*attempt, deadline)) throw Failure(Fault::Unreachable, "timed out while connecting");
    check(attempt->error, Fault::Unreachable);
    asio::error_code ignored;
    stream.set_option(tcp::no_delay(true), ignored);
  }

  /// Connecting tells nothing about who listens, so successive attempts take the host's addresses in turn.
  void connect_datagrams(const std::vector<tcp::endpoint>& endpoints) {
    const tcp::endpoint& endpoint = endpoints[udp_attempts++ % endpoints.size()];
    asio::error_code error;
    datagrams.connect({endpoint.address(), endpoint.port()}, error);
    if (!error) datagrams.non_blocking(true, error);
    check(error, Fault::Unreachable);
    widen_receive_buffer(datagrams);
    asio::error_code ignored;
    datagrams.set_option(udp::socket::send_buffer_size(udp_send_buffer_size), ignored);
  }

  void start_read() {
    read = std::make_shared<Operation>();
    auto handler = [operation = read](const asio::error_code& error, std::size_t size) {
      operation->received = size;
      operation->finish(error);
    };
    if (transport == Transport::Tcp) {
      stream.async_read_some(asio::buffer(incoming), std::move(handler));
    } else {
      datagrams.async_receive(asio::buffer(incoming), std::move(handler));
    }
  }
};

Socket::Socket(Transport transport) : state_(std::make_unique<State>()) { state_->transport = transport; }
Socket::~Socket() = default;

void Socket::connect(const Address& address, Time deadline) {
  const auto endpoints = state_->resolve(address, deadline);
  if (state_->transport == Transport::Tcp) {
    state_->connect_stream(endpoints, deadline);
  } else {
    state_->connect_datagrams(endpoints);
  }
}

void Socket::listen(const Address& address, const std::string& network_interface, Time deadline) try {
  const udp::endpoint local(state_->resolve(address, deadline).front().address(), address.port);
  udp::socket& socket = state_->datagrams;
  socket.open(local.protocol());
  widen_receive_buffer(socket);
  if (local.address().is_multicast()) {
    join_group(socket, local, network_interface);
  } else {
    socket.bind(local);
  }
} catch (const asio::system_error& error) {
  const bool has_no_route = error.code() == asio::error::no_such_device && network_interface.empty();
  throw Failure(Fault::Unreachable,
                "cannot listen there: " + error.code().message() + (has_no_route ? "; name an interface" : ""));
}

void Socket::send(ByteView bytes, Time deadline) {
  if (state_->transport == Transport::Udp) {
    asio::error_code error;
    state_->datagrams.send(asio::buffer(bytes.data(), bytes.size()), 0, error);
    if (error != asio::error::would_block) check(error, Fault::Unreachable);  // A full buffer is one more loss.
    return;
  }
  const auto write = std::make_shared<Operation>();
  write->outgoing.assign(bytes.begin(), bytes.end());
  asio::async_write(state_->stream, asio::buffer(write->outgoing),
                    [write](const asio::error_code& error, std::size_t) { write->finish(error); });
  if (!state_->await(*write, deadline)) throw Failure(Fault::Silent, "timed out while sending");
  check(write->error, Fault::Disconnected);
}

void Socket::offer(ByteView datagram) {
  asio::error_code error;
  const auto bytes = asio::buffer(datagram.data(), datagram.size());
  state_->datagrams.send(bytes, 0, error);
  // A refusal tells of an earlier datagram, and has kept this one from being sent.
  if (error == asio::error::connection_refused) state_->datagrams.send(bytes, 0, error);
}

ByteView Socket::receive(Time deadline) {
  if (!state_->read) state_->start_read();
  while (!state_->read->done && !state_->is_woken && state_->io.run_one_until(deadline) > 0) {
  }
  state_->is_woken = false;
  if (!state_->read->done) return {};
  const auto read = std::move(state_->read);
  check(read->error, Fault::Disconnected);
  return ByteView(state_->incoming).first(read->received);
}

void Socket::close(ByteView last_words) {
  if (!last_words.empty()) offer(last_words);
  asio::error_code ignored;
  state_->resolver.cancel();
  state_->stream.close(ignored);
  state_->datagrams.close(ignored);
  state_->io.poll();  // Cancelled operations finish now, and not on the next connection.
  state_->read.reset();
}

void Socket::sleep_until(Time deadline) { state_->await(Operation{}, deadline); }

void Socket::wake() {
  if (state_->is_wake_posted.exchange(true)) return;
  asio::post(state_->io, [state = state_.get()] {
    state->is_wake_posted = false;
    state->is_woken = true;
  });
}

void Socket::interrupt() {
  state_->interrupted = true;
  state_->io.stop();
}

bool Socket::interrupted() const { return state_->interrupted; }

}  // namespace mocapd::client
