#include "outputs/nats/nats_output.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>

#include "outputs/nats/message_ring.hpp"
#include "outputs/nats/nats_link.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {
namespace {

// The ring holds a few ticks, within these bounds.
constexpr std::size_t kTicksInRing = 3;
constexpr std::size_t kLeastRingBytes = std::size_t{8} << 20U;
constexpr std::size_t kMostRingBytes = std::size_t{128} << 20U;

constexpr std::chrono::milliseconds kFreshFor(100);
constexpr int kCountEveryMs = 500;  ///< When no frame wakes the publisher.
constexpr std::string_view kDescribeSuffix = ".describe";

/// What the tick thread and the publisher share.
struct Handover {
  struct Note {
    ViewId view = 0;
    bool is_description = false;
    std::chrono::steady_clock::time_point made;
  };

  MessageRing<Note> ring{kMostRingBytes};
  std::atomic<std::size_t> bytes_a_tick = 0;  ///< Of all the formats.
  Descriptor wakeup{::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)};

  // What has become of the frames, since the tick thread last counted them.
  std::atomic<std::size_t> published = 0;
  std::atomic<std::size_t> published_bytes = 0;
  std::atomic<std::size_t> dropped = 0;
  std::atomic<std::size_t> refused = 0;

  struct Topic {
    std::string subject;
    CharacterId character = 0;
    std::vector<std::uint8_t> description;
  };

  std::mutex mutex;  ///< For the topics. The tick thread never takes it.
  std::map<ViewId, Topic> topics;
  std::map<std::string, ViewId, std::less<>> views;  ///< By subject.

  void wake_publisher() const { ::eventfd_write(wakeup.number(), 1); }
};

class NatsOutlet : public Outlet {
 public:
  NatsOutlet(std::string name, std::shared_ptr<Handover> handover)
      : Outlet(Transport::Nats, std::move(name)), handover_(std::move(handover)) {}

  /// The only reply that an output gets is a Farewell.
  void reply(std::vector<std::uint8_t> message) override {
    const wire::Farewell* farewell = wire::GetSizePrefixedMessage(message.data())->body_as_Farewell();
    const std::set<CharacterId> gone(farewell->characters()->begin(), farewell->characters()->end());
    const std::scoped_lock lock(handover_->mutex);
    std::erase_if(handover_->topics, [&](const auto& entry) { return gone.contains(entry.second.character); });
    std::erase_if(handover_->views, [&](const auto& entry) { return !handover_->topics.contains(entry.second); });
  }

  /// It comes before the first frame.
  void expect(std::size_t bytes, Clock::Time /*period*/) override {
    const std::size_t of_all = handover_->bytes_a_tick += bytes - std::exchange(expected_bytes_, bytes);
    handover_->ring.use(std::max(kLeastRingBytes, kTicksInRing * of_all));
  }

  void send(const Feeds& feeds, const Sending& sending) override {
    Handover& handover = *handover_;
    const auto now = std::chrono::steady_clock::now();
    std::size_t dropped = 0;
    bool has_any = false;
    for (const std::shared_ptr<Feed>& feed : feeds) {
      const View& view = *feed->view;
      if (!view.has_frame()) continue;
      has_any = true;
      if (feed->needs_description && handover.ring.push({view.id(), true, now}, view.description())) {
        feed->needs_description = false;
      }
      if (feed->needs_description || !handover.ring.push({view.id(), false, now}, view.frame())) ++dropped;
    }
    if (has_any) handover.wake_publisher();
    count(&Traffic::frames, handover.published.exchange(0), sending.stats);
    count(&Traffic::bytes, handover.published_bytes.exchange(0), sending.stats);
    // In this order, and the publisher's the other way round, a refused frame is never missing from the dropped ones.
    const std::size_t refused = handover.refused.exchange(0);
    count(&Traffic::dropped_frames, dropped + handover.dropped.exchange(0), sending.stats);
    count(&Traffic::refused_messages, refused, sending.stats);
  }

 private:
  std::shared_ptr<Handover> handover_;
  std::size_t expected_bytes_ = 0;
};

/// Takes messages from the tick thread to the broker, on a thread of its own.
class Publisher {
 public:
  explicit Publisher(const NatsOutputConfig& config) : prefix_(config.subject), link_(config) {
    if (!handover_->wakeup) throw std::system_error(errno, std::generic_category(), "the NATS output cannot be opened");
    link_.start(fmt::format("{}.*.*{}", prefix_, kDescribeSuffix), [handover = handover_](std::string_view subject) {
      const std::scoped_lock lock(handover->mutex);
      const auto found = handover->views.find(subject.substr(0, subject.size() - kDescribeSuffix.size()));
      return found == handover->views.end() ? std::vector<std::uint8_t>() : handover->topics[found->second].description;
    });
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  std::shared_ptr<Outlet> make_outlet() const { return std::make_shared<NatsOutlet>(link_.name(), handover_); }

 private:
  void run(const std::stop_token& stop) {
    work_in_background("mocapd-nats", 0);
    const std::stop_callback wake(stop, [this] { handover_->wake_publisher(); });
    for (pollfd wakeup{handover_->wakeup.number(), POLLIN, 0}; !stop.stop_requested();) {
      ::poll(&wakeup, 1, kCountEveryMs);
      eventfd_t wakeups = 0;
      ::eventfd_read(wakeup.fd, &wakeups);
      handover_->ring.drain([this](const Handover::Note& note, Bytes message) {
        note.is_description ? describe(message) : publish(note, message);
      });
      const NatsReceipts::Counts counts = link_.take_counts();
      handover_->published += counts.frames;
      handover_->published_bytes += counts.bytes;
      handover_->dropped += counts.dropped_frames;
      handover_->refused += counts.refused_messages;
    }
  }

  void describe(Bytes message) {
    const wire::Description& description = *wire::GetSizePrefixedMessage(message.data())->body_as_Description();
    const std::string subject = fmt::format("{}.{}.{}", prefix_, percent_encoded(description.name()->str(), "-_"),
                                            kFormatNames.at(static_cast<std::size_t>(description.options()->format())));
    {
      const std::scoped_lock lock(handover_->mutex);
      handover_->topics.erase(std::exchange(handover_->views[subject], description.view()));
      handover_->topics[description.view()] = {subject, description.character(), copy_of(message)};
    }
    link_.publish(subject, message, false);
  }

  void publish(const Handover::Note& note, Bytes message) {
    std::unique_lock lock(handover_->mutex);
    const auto topic = handover_->topics.find(note.view);
    subject_ = topic == handover_->topics.end() ? std::string_view() : topic->second.subject;
    lock.unlock();
    if (subject_.empty() || std::chrono::steady_clock::now() - note.made > kFreshFor) {
      ++handover_->dropped;
    } else {
      link_.publish(subject_, message, true);
    }
  }

  std::string prefix_;
  std::string subject_;
  std::shared_ptr<Handover> handover_ = std::make_shared<Handover>();
  NatsLink link_;
  std::jthread thread_;
};

}  // namespace

Output open_nats_output(const NatsOutputConfig& config) {
  const auto publisher = std::make_shared<Publisher>(config);
  Output output{.keeper = publisher};
  for (const Format format : config.formats) {
    Output::Member& member =
        output.members.emplace_back(Output::Member{publisher->make_outlet(), {config.characters, config.options}});
    member.subscription.options.format = format;
  }
  return output;
}

void check_nats_output(const NatsOutputConfig& config) { const NatsLink link(config); }

}  // namespace mocapd
