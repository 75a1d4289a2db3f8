#include "mocapd/client/subscriber.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>

#include "broker_session.hpp"
#include "inbox.hpp"
#include "link.hpp"
#include "session.hpp"

namespace mocapd::client {
namespace {

// The pause between attempts doubles from the first to the longest.
constexpr std::chrono::milliseconds first_pause{100};
constexpr std::chrono::milliseconds longest_pause{2000};
constexpr std::chrono::milliseconds longest_pause_for_broker{500};

void check_vicinity(const std::optional<Vicinity>& vicinity, Transport transport) {
  if (!vicinity) return;
  if (transport != Transport::Tcp && transport != Transport::Udp) {
    throw std::invalid_argument("a vicinity needs TCP or UDP, since an output sends the same to all who listen");
  }
  const auto [x, y, z, radius] = *vicinity;
  if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z) || !std::isfinite(radius) || radius < 0) {
    throw std::invalid_argument("a vicinity needs a finite point, and a finite radius that is not negative");
  }
}

SubscriberOptions checked(SubscriberOptions options) {
  check_connection_options(options.address, options.timeout);
  if (options.queue_capacity == 0) throw std::invalid_argument("the queue must hold at least one frame");
  if (options.transport > Transport::Nats || options.format > Format::World || options.axes > Axes::Blender) {
    throw std::invalid_argument("the transport, the format or the axes are unknown");
  }
  check_unit(options.metres_per_unit);
  if (options.rate_divisor == 0) throw std::invalid_argument("the rate divisor must be at least 1");
  if (options.history.count() < 1 || options.history > std::chrono::minutes(1)) {
    throw std::invalid_argument("the history must be 1 ms to a minute");
  }
  check_vicinity(options.vicinity, options.transport);
  SubscriberOptions largest = options;
  largest.vicinity.emplace();  // It may be given one later.
  if (encode_subscribe(largest, 1, true).size() > max_request_size) {
    throw std::invalid_argument("the names and the token do not fit in a request of 16 KiB");
  }
  return options;
}

}  // namespace

/// The thread that carries bytes between a link and one session after another.
class Subscriber::Worker {
 public:
  explicit Worker(SubscriberOptions options)
      : options_(std::move(options)), inbox_(options_), link_(make_link(options_)), thread_([this] { run(); }) {}

  ~Worker() {
    link_->interrupt();
    thread_.join();
  }

  Inbox& inbox() { return inbox_; }

  void set_vicinity(const std::optional<Vicinity>& vicinity) {
    check_vicinity(vicinity, options_.transport);
    const std::scoped_lock lock(vicinity_mutex_);
    if (std::exchange(options_.vicinity, vicinity) != vicinity) link_->wake();
  }

 private:
  SubscriberOptions latest_options() {
    const std::scoped_lock lock(vicinity_mutex_);
    return options_;
  }

  void run() {
    const bool has_broker = options_.transport == Transport::Nats;
    auto pause = first_pause;
    while (!link_->interrupted()) {
      const Time start = Clock::now();
      has_broker ? attempt<BrokerSession>() : attempt<Session>();
      // Only a session that lasted earns a quick retry, or a server that accepts and then fails would be hammered.
      if (Clock::now() - start > longest_pause) pause = first_pause;
      link_->sleep_until(Clock::now() + pause);
      pause = std::min(2 * pause, has_broker ? longest_pause_for_broker : longest_pause);
    }
  }

  template <typename AnySession>
  void attempt() {
    std::optional<AnySession> session;
    try {
      link_->open(Clock::now() + options_.timeout);
      while (!link_->interrupted()) converse(session.emplace(latest_options(), inbox_, Clock::now()));
    } catch (const Failure& failure) {
      report(failure.fault, failure.what());
    } catch (const std::exception& error) {  // Such as a lack of memory or of file descriptors.
      report(Fault::Disconnected, error.what());
    }
    link_->close(session ? session->farewell() : Bytes());
  }

  template <typename AnySession>
  void converse(AnySession& session) try {
    while (!link_->interrupted()) {
      if constexpr (std::is_same_v<AnySession, Session>) {
        const std::scoped_lock lock(vicinity_mutex_);
        session.set_vicinity(options_.vicinity);
      }
      const Time now = Clock::now();
      for (const Bytes& request : session.take_requests(now)) link_->send(request, now + options_.timeout);
      const ByteView bytes = link_->receive(session.next_deadline());
      if (!bytes.empty()) session.receive(bytes, Clock::now());
      inbox_.wake_readers();
    }
  } catch (const Failure& failure) {
    // A listener troubles nobody by starting again at once, and would be deaf during a pause.
    if (options_.transport != Transport::Listen || failure.fault == Fault::Disconnected) throw;
    report(failure.fault, failure.what());
  }

  void report(Fault fault, const char* text) { inbox_.note_failure(fault, link_->name() + ": " + text); }

  SubscriberOptions options_;
  std::mutex vicinity_mutex_;  ///< Guards `options_.vicinity`, the one option that changes.
  Inbox inbox_;
  std::unique_ptr<Link> link_;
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

std::optional<Nanoseconds> Subscriber::server_time(Time moment) const { return worker_->inbox().server_time(moment); }

std::optional<Nanoseconds> Subscriber::playout_time(Time moment) const { return worker_->inbox().playout_time(moment); }

std::optional<Frame> Subscriber::pose_at(std::string_view character, Nanoseconds time) const {
  return worker_->inbox().pose_at(character, time);
}

SubscriberStatus Subscriber::status() const { return worker_->inbox().status(); }

std::vector<std::shared_ptr<const Description>> Subscriber::descriptions() const {
  return worker_->inbox().descriptions();
}

std::shared_ptr<const Description> Subscriber::description_at(std::size_t index) const {
  return worker_->inbox().description_at(index);
}

void Subscriber::set_vicinity(const std::optional<Vicinity>& vicinity) { worker_->set_vicinity(vicinity); }

}  // namespace mocapd::client
