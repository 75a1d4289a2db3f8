#include "show/recorder.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/limits.hpp"
#include "formats/writers.hpp"
#include "stage/rendering.hpp"
#include "store/spool.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {

struct Recorder::Recording {
  enum class State { Running, Writing, Failed, Written };

  std::string character;
  CharacterId id = 0;
  std::filesystem::path path;
  Tick first = 0;
  Tick end = std::numeric_limits<Tick>::max();
  std::shared_ptr<const Body> body;  ///< The latest, which has every channel that the take needs.
  Figure figure;
  Spool spool;
  State state = State::Running;
  std::string cut_short_by;
  std::string failure;  ///< Of the last try at writing it.

  std::string name() const { return path.filename().string(); }
};

Recorder::Recorder(TickRate rate, Events& events, WorkerPool& workers)
    : rate_(rate), events_(events), workers_(workers) {}
Recorder::~Recorder() = default;

OrderedJson Recorder::start(const Character& character, const std::filesystem::path& path, Tick tick) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [name, other] : recordings_) {
    if (name != character.name && other->path != path) continue;
    throw InputError(Fault::Conflict,
                     fmt::format("{} is being recorded as {}", in_quotes(name), in_quotes(other->name())),
                     name == character.name ? "character" : "name");
  }
  if (recordings_.size() == kMostRecordings || is_closed_) {
    throw InputError(Fault::Limit, fmt::format("there are {} recordings, which is the limit", recordings_.size()));
  }
  const Skeleton& skeleton = character.body->skeleton;
  const auto recording = std::make_shared<Recording>(Recording{.character = character.name,
                                                               .id = character.id,
                                                               .path = path,
                                                               .first = std::max(tick, next_tick_),
                                                               .body = character.body,
                                                               .figure = Figure(skeleton),
                                                               .spool = Spool(path, skeleton.size())});
  recordings_[character.name] = recording;
  return {{"name", recording->name()}, {"tick", recording->first}};
}

OrderedJson Recorder::stop(const std::string& character, Tick tick, bool wait) {
  std::unique_lock lock(mutex_);
  const auto found = recordings_.find(character);
  if (found == recordings_.end()) {
    throw InputError(Fault::NotFound, in_quotes(character) + " is not being recorded", "character");
  }
  const std::shared_ptr<Recording> recording = found->second;
  using enum Recording::State;
  if (recording->state == Running) {
    // A take that has begun, or is about to, gets a frame at least. One that is further off is called off.
    recording->end = std::max({tick, next_tick_, tick >= recording->first ? recording->first + 1 : 0});
  }
  const bool is_before_epoch = wait && next_tick_ == 0 && recording->state == Running;
  if (recording->state == Failed || is_before_epoch) finish(recording);
  if (wait) written_.wait(lock, [&] { return recording->state == Failed || recording->state == Written; });
  if (recording->state == Failed) throw StorageError(recording->failure);

  OrderedJson result = {{"name", recording->name()},
                        {"frames", std::max<Tick>(recording->end - recording->first, 0)},
                        {"tick", recording->end}};
  if (!recording->cut_short_by.empty()) result["error"] = recording->cut_short_by;
  return result;
}

OrderedJson Recorder::list() const {
  const std::scoped_lock lock(mutex_);
  OrderedJson all = OrderedJson::array();
  for (const auto& [character, recording] : recordings_) {
    all.push_back({{"character", character}, {"name", recording->name()}, {"frames", recording->spool.frames()}});
  }
  return all;
}

void Recorder::record(const Cast& cast, Tick tick) {
  const std::scoped_lock lock(mutex_);
  next_tick_ = tick + 1;
  for (const auto& [name, recording] : recordings_) {
    if (recording->state == Recording::State::Running) record(recording, cast, tick);
  }
}

void Recorder::record(const std::shared_ptr<Recording>& recording, const Cast& cast, Tick tick) {
  if (tick < recording->first) return next_tick_ < recording->end ? void() : finish(recording);
  const Character* character = character_with_id(cast, recording->id);
  if (character == nullptr || !character->playback || tick >= recording->end) return finish(recording);
  if (character->body->rig != recording->body->rig) {
    recording->cut_short_by = "the character has another rig than was scheduled when the recording was";
    return finish(recording);
  }

  recording->body = character->body;
  character->playback->evaluate(tick, recording->figure);
  PerformedFrame frame;
  copy_to_frame(recording->figure, frame);
  try {
    recording->spool.append(frame);
    if (recording->spool.frames() == limits::most_frames(frame.pose.size())) {
      recording->cut_short_by = "it has reached the limit on frames";
    }
  } catch (const StorageError& error) {
    recording->cut_short_by = error.what();
  }
  if (next_tick_ >= recording->end || !recording->cut_short_by.empty()) finish(recording);
}

void Recorder::finish_all() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  for (const auto& [name, recording] : recordings_) {
    if (recording->state != Recording::State::Writing) finish(recording);
  }
}

void Recorder::finish(const std::shared_ptr<Recording>& recording) {
  recording->state = Recording::State::Writing;
  const auto frames = static_cast<Tick>(recording->spool.frames());
  recording->end = frames > 0 ? recording->first + frames : std::min(recording->first, next_tick_);
  workers_.run([this, recording] { write(recording); });
}

void Recorder::write(const std::shared_ptr<Recording>& recording) {
  const Spool& spool = recording->spool;
  std::string failure;
  try {
    const auto make_frame = [&](std::size_t index, PerformedFrame& frame) { spool.read(index, frame); };
    if (spool.frames() > 0) {
      write_file(recording->path, {recording->body->skeleton, rate_.hertz(), spool.frames(), 1.0, kYUp, make_frame},
                 CsvColumns::Channels);
      log::info("recorded {} of {} in {}", counted(spool.frames(), "frame"), recording->character,
                recording->path.string());
    }
  } catch (const std::exception& error) {
    failure = error.what();
  }

  const std::scoped_lock lock(mutex_);
  recording->failure = failure;
  recording->state = failure.empty() ? Recording::State::Written : Recording::State::Failed;
  if (failure.empty()) recordings_.erase(recording->character);
  OrderedJson event = {{"character", recording->character}, {"name", recording->name()}, {"frames", spool.frames()}};
  if (const std::string& error = failure.empty() ? recording->cut_short_by : failure; !error.empty()) {
    log::error("the recording of {} has ended: {}", recording->character, error);
    event["error"] = error;
  }
  events_.emit(next_tick_ - 1, "record.finished", event);
  written_.notify_all();
}

}  // namespace mocapd
