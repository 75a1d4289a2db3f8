#pragma once

#include <set>

#include "inbox.hpp"
#include "messages.hpp"
#include "reassembler.hpp"
#include "roster.hpp"
#include "splitter.hpp"

namespace mocapd::client {

/// The client's side of the stream protocol, for one connection to one run of a server.
/// It has no socket and no clock: bytes and times go in, requests come out, and what it learns goes to the inbox.
/// It is over once it has thrown a `Failure`.
class Session {
 public:
  /// Beyond it, the one that has been quiet longest is forgotten.
  static constexpr std::size_t max_characters = 131'072;
  static constexpr std::size_t max_describes = 1024;  ///< In each `retry_interval`.
  static constexpr std::chrono::milliseconds retry_interval{250};
  static constexpr std::chrono::milliseconds heartbeat_interval{1000};
  static constexpr std::chrono::milliseconds ping_interval{500};
  static constexpr std::chrono::milliseconds eager_ping_interval{10};  ///< After each of the first `eager_pongs`.
  static constexpr int eager_pongs = 16;
  static constexpr std::chrono::milliseconds move_interval{34};  ///< The least between two moves of the vicinity.
  /// A listener keeps to the run that it heard first, until that has been quiet for this long.
  static constexpr std::chrono::milliseconds loyalty{500};

  Session(SubscriberOptions options, Inbox& inbox, Time now);

  /// Takes one datagram, or any stretch of a TCP stream.
  void receive(ByteView bytes, Time now);

  /// The vicinity must have passed its checks.
  void set_vicinity(const std::optional<Vicinity>& vicinity) { options_.vicinity = vicinity; }

  /// The messages to send now. Call it after each `receive` or `set_vicinity`, and at `next_deadline`.
  std::vector<Bytes> take_requests(Time now);
  Time next_deadline() const;

  /// What to send on the way out. It may be empty.
  Bytes farewell() const;

 private:
  struct Character {
    std::shared_ptr<const Description> description;
    bool is_wanted = false;
    Time last_heard;
  };
  using Characters = Roster<std::uint32_t, Character>;

  bool is_udp() const { return options_.transport == Transport::Udp; }
  bool is_listener() const { return options_.transport == Transport::Listen; }
  bool wants(const Description& description) const;
  Time next_renewal() const;
  Time next_move() const;
  std::optional<ServerMessage> read(ByteView bytes, Time now);

  void handle(SignOfLife sign, Time now);
  void handle(Challenge challenge, Time now);
  void handle(const Welcome& welcome, Time now);
  void handle(Description description, Time now);
  void handle(LooseFrame loose, Time now);
  void handle(const Fragment& nested, Time now);
  void handle(Refusal refusal, Time now);
  void handle(const Pong& pong, Time now);
  void handle(const Farewell& farewell, Time now);

  void receive_message(ByteView bytes, Time now);
  void subscribe(Time now);
  void move_vicinity(Time now);
  void ask_for_description(std::uint32_t view, Time now);
  void note_heard(Characters::Place place, Time now);
  Characters::Place forget(Characters::Place place);
  void forget_absent_characters();

  SubscriberOptions options_;
  Inbox& inbox_;
  bool allows_absent_;  ///< Its names were once right, so one that is now absent must not cost it the others.
  Splitter splitter_;
  Reassembler reassembler_;
  std::vector<Bytes> requests_;

  std::uint64_t cookie_ = 0;
  std::uint64_t run_id_ = 0;
  std::optional<Welcome> welcome_;
  bool may_have_lapsed_ = false;  ///< Over UDP, an error has come since the last `Welcome`.
  Time last_heard_;
  Time last_renewal_;
  Time last_sweep_;
  Time next_ping_ = Time::max();
  int pongs_ = 0;

  std::optional<Vicinity> told_vicinity_;  ///< In the subscription, or in the latest move.
  Time last_move_ = Time::min();

  Characters characters_;  ///< By id.
  std::set<std::uint32_t> asked_views_;
  Time asked_since_;
};

}  // namespace mocapd::client
