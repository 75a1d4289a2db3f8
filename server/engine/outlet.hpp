#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/clock.hpp"
#include "engine/tick_stats.hpp"
#include "engine/view.hpp"

namespace mocapd {

class UdpBatch;

/// One view going to one outlet.
struct Feed {
  explicit Feed(std::shared_ptr<View> source) : view(std::move(source)) {}

  std::shared_ptr<View> view;

  /// The tick thread clears it when it sends the description, and any thread sets it to have that sent again.
  std::atomic<bool> needs_description = true;
};

using Feeds = std::vector<std::shared_ptr<Feed>>;

/// What the tick thread lends to each outlet in turn.
struct Sending {
  Tick tick;
  std::optional<FineTick> show_time;  ///< Absent if the stage has no show.
  const Clock& clock;
  UdpBatch& datagrams;
  TickStats& stats;
};

/// Where one subscriber's or one output's frames go.
class Outlet {
 public:
  Outlet(Transport transport, std::string address) : transport_(transport), address_(std::move(address)) {}
  virtual ~Outlet() = default;

  Outlet(const Outlet&) = delete;
  Outlet& operator=(const Outlet&) = delete;

  // For any thread.

  Transport transport() const { return transport_; }
  const std::string& address() const { return address_; }
  const Traffic& traffic() const { return traffic_; }
  virtual bool takes_datagrams() const { return false; }

  /// Sends a message that is not a frame or a description, if there is room for it.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): TCP keeps it.
  virtual void reply(std::vector<std::uint8_t> /*message*/) {}
  virtual bool can_reply() const { return true; }

  /// Tells it how much it will be given to send, and how often.
  virtual void expect(std::size_t /*bytes*/, Clock::Time /*period*/) {}

  // For the tick thread. They never wait.

  /// Sends the frame of each feed that has one, after its description if that is due.
  virtual void send(const Feeds& feeds, const Sending& sending) = 0;

  /// Whether the tick's frames are more than its socket can hold, and its reader is still taking them. If so,
  /// `send_more` or `end_sending` comes before the next tick is prepared.
  virtual bool has_more() const { return false; }
  virtual void send_more(const Feeds& /*feeds*/, const Sending& /*sending*/) {}
  virtual void end_sending(const Feeds& /*feeds*/, const Sending& /*sending*/) {}

  /// Called between ticks that are far apart.
  virtual void idle(const Clock& /*clock*/) {}

  /// Adds to its own total and to its transport's.
  void count(Tally Traffic::*what, std::size_t amount, TickStats& stats) {
    traffic_.*what += amount;
    stats.traffic[static_cast<std::size_t>(transport_)].*what += amount;
  }

 private:
  Transport transport_;
  std::string address_;
  Traffic traffic_;
};

}  // namespace mocapd
