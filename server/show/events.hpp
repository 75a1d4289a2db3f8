#pragma once

#include <memory>
#include <mutex>
#include <variant>

#include "show/status.hpp"
#include "stage/plan_draft.hpp"

namespace mocapd {

namespace event {

struct CharacterCreated {
  std::string character;
  CharacterId id = 0;
};

struct CharacterRemoved {
  std::string character;
  CharacterId id = 0;
};

struct PlaylistChanged {
  std::string character;
  std::uint64_t revision = 0;
};

struct TransportChanged {
  CharacterStatus status;
};

/// Its layers or its aims have.
struct LayersChanged {
  CharacterStatus status;
};

struct SteeringChanged {
  std::string character;
  std::optional<Steering::Kind> steering;
};

struct InputChanged {
  std::string input;
  bool is_live = false;  ///< If not, it is lost.
};

struct ItemStarted {
  std::string character;
  ItemId item = 0;
  std::string label;
  std::string clip;
  std::uint64_t pass = 0;
};

struct PlaylistEnded {
  std::string character;
};

struct SubscriberChanged {
  bool has_joined = false;  ///< If not, it has left.
  SubscriberId id = 0;
  Transport transport = Transport::Tcp;
  std::string address;
};

struct RecordFinished {
  std::string character;
  std::string name;  ///< Of the file.
  std::size_t frames = 0;
  std::string error;  ///< Why it ended early or was not written, if so.
};

struct CueFired {
  std::string cue;
  Seconds time{};
  std::string error;  ///< Why it changed nothing, if so.
};

/// The show's clock has started, stopped or jumped, or has been given another speed by hand, or its cues have changed.
struct ShowChanged {
  Seconds time{};
  bool is_running = false;
  double speed = 1;
};

}  // namespace event

struct Event {
  using What = std::variant<event::CharacterCreated, event::CharacterRemoved, event::PlaylistChanged,
                            event::TransportChanged, event::ItemStarted, event::PlaylistEnded, event::SubscriberChanged,
                            event::RecordFinished, event::CueFired, event::ShowChanged, event::LayersChanged,
                            event::InputChanged, event::SteeringChanged, ClipChange, DroppedChange>;

  std::uint64_t number = 0;  ///< It counts from 1, with no gaps.
  Tick tick = 0;
  What what;
};

class EventListener {
 public:
  virtual ~EventListener() = default;

  /// This is called on any thread, for one listener at a time and in the order of the events. It must not wait.
  virtual void on_event(const Event& event) = 0;
};

/// Numbers what happens in a show, and passes it on. Any thread may use it.
class Events {
 public:
  void emit(Tick tick, Event::What what);

  /// It is told of every event after the one whose number this returns, for as long as it lives.
  std::uint64_t listen(std::weak_ptr<EventListener> listener);

  bool has_listeners();

 private:
  std::mutex mutex_;
  std::uint64_t last_number_ = 0;
  std::vector<std::weak_ptr<EventListener>> listeners_;
};

}  // namespace mocapd
