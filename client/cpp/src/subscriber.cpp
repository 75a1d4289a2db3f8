#include "mocapd/client/subscriber.hpp"

#include <algorithm>
#include <thread>

#include "inbox.hpp"
#include "session.hpp"
#include "socket.hpp"

namespace mocapd::client {
namespace {

// The pause between attempts doubles from the first to the longest.
constexpr std::chrono::milliseconds first_pause{100};
constexpr std::chrono::milliseconds longest_pause{2000};

SubscriberOptions checked(SubscriberOptions options) {
  check_connection_options(options.address, options.timeout);
  if (options.queue_capacity == 0) throw std::invalid_argument("the queue must hold at least one frame");
  if (encode_subscribe(options, 1).size() > max_request_size) {
    throw std::invalid_argument("the characters' names do not fit in a request of 16 KiB");
  }
  return options;
}

}  // namespace

/// The thread that carries bytes between a socket and one session after another.
class Subscriber::Worker {
 public:
  explicit Worker(SubscriberOptions options)
      : options_(std::move(options)),
        inbox_(options_.queue_capacity),
        socket_(options_.transport),
        thread_([this] { run(); }) {}

  ~Worker() {
    socket_.interrupt();
    thread_.join();
  }

  Inbox& inbox() { return inbox_; }

 private:
  void run() {
    auto pause = first_pause;
    while (!socket_.interrupted()) {
      const Time start = Clock::now();
      attempt();
      // Only a session that lasted earns a quick retry, or a server that accepts and then fails would be hammered.
      if (Clock::now() - start > longest_pause) pause = first_pause;
      socket_.sleep_until(Clock::now() + pause);
      pause = std::min(2 * pause, longest_pause);
    }
  }

  void attempt() {
    std::optional<Session> session;
    try {
      socket_.connect(options_.address, Clock::now() + options_.timeout);
      converse(session.emplace(options_, inbox_, Clock::now()));
    } catch (const Failure& failure) {
      report(failure.fault, failure.what());
    } catch (const std::exception& error) {  // Such as a lack of memory or of file descriptors.
      report(Fault::Disconnected, error.what());
    }
    socket_.close(session ? session->farewell() : Bytes());
  }

  void converse(Session& session) {
    while (!socket_.interrupted()) {
      const Time now = Clock::now();
      for (const Bytes& request : session.take_requests(now)) socket_.send(request, now + options_.timeout);
      const ByteView bytes = socket_.receive(session.next_deadline());
      if (!bytes.empty()) session.receive(bytes, Clock::now());
    }
  }

  void report(Fault fault, const char* text) {
    const char* const transport = options_.transport == Transport::Tcp ? " (TCP): " : " (UDP): ";
    inbox_.note_failure(fault, to_string(options_.address) + transport + text);
  }

  SubscriberOptions options_;
  Inbox inbox_;
  Socket socket_;
  std::thread thread_;
};

Subscriber::Subscriber(SubscriberOptions options) : worker_(std::make_unique<Worker>(checked(std::move(options)))) {}
Subscriber::~Subscriber() = default;
Subscriber::Subscriber(Subscriber&& other) noexcept = default;
Subscriber& Subscriber::operator=(Subscriber&& other) noexcept = default;

std::optional<Frame> Subscriber::poll() { return worker_->inbox().pop(); }

std::optional<Frame> Subscriber::wait_for_frame(std::chrono::milliseconds timeout) {
  return worker_->inbox().pop(timeout);
}

bool Subscriber::wait_until_subscribed(std::chrono::milliseconds timeout) const {
  return worker_->inbox().wait_until_subscribed(timeout);
}

SubscriberStatus Subscriber::status() const { return worker_->inbox().status(); }

std::vector<std::shared_ptr<const Description>> Subscriber::descriptions() const {
  return worker_->inbox().descriptions();
}

}  // namespace mocapd::client
