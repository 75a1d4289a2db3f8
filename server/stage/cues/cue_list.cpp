#include "stage/cues/cue_list.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace mocapd {
namespace {

bool is_same_cue(const CueSettings& a, const CueSettings& b) {
  return a == b && (a.playlists && b.playlists ? *a.playlists == *b.playlists : a.playlists == b.playlists);
}

}  // namespace

std::optional<FineTick> CueList::Entry::time() const {
  if (waits()) return std::nullopt;
  return cue->time() ? cue->time() : firing->time;
}

CueList::CueList(std::vector<Entry> entries, TickRate rate) : entries_(std::move(entries)), rate_(rate) {
  FineTick of_last_waiting;  // Those that wait are fired in order.
  for (const Entry& entry : entries_) {
    const Seconds before = expected_.empty() ? 0_s : rate_.seconds_in(expected_.back());
    const FineTick wanted = entry.firing ? entry.firing->time : rate_.ticks_in(before + entry.cue->settings().expect);
    expected_.push_back(entry.time().value_or(std::max(wanted, of_last_waiting)));
    if (!entry.cue->time()) of_last_waiting = expected_.back();
  }
}

bool CueList::has_same_cues(const CueList& other) const {
  return this == &other || std::ranges::equal(entries_, other.entries_, {}, &Entry::cue, &Entry::cue);
}

std::size_t CueList::index_of(const std::string& name) const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (entry.cue->name() == name) return names.size();
    names.push_back(entry.cue->name());
  }
  throw InputError(Fault::NotFound, fmt::format("no cue is named {}; {}", in_quotes(name), suggestion(name, names)));
}

bool CueList::is_of(const CueSheet& sheet) const {
  return std::ranges::equal(entries_, sheet,
                            [](const Entry& entry, const CueSettings& cue) { return entry.cue->settings() == cue; });
}

std::optional<std::size_t> CueList::next_waiting() const {
  const auto found = std::ranges::find_if(entries_, &Entry::waits);
  return found == entries_.end() ? std::nullopt : std::optional<std::size_t>(found - entries_.begin());
}

template <class TimeOf>
std::vector<TimedCue> CueList::in_order(TimeOf time_of) const {
  std::vector<TimedCue> cues;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    if (const std::optional<FineTick> time = time_of(index)) cues.push_back({*time, entries_[index].cue});
  }
  std::ranges::stable_sort(cues, {}, [](const TimedCue& timed) { return std::pair(timed.time, !timed.cue->time()); });
  return cues;
}

std::vector<TimedCue> CueList::script() const {
  return in_order([&](std::size_t index) { return expected_[index]; });
}

std::vector<TimedCue> CueList::standing(const std::optional<FineTick>& after) const {
  return in_order([&](std::size_t index) {
    const std::optional<FineTick> time = entries_[index].time();
    return time > after ? time : std::nullopt;
  });
}

CueList CueList::fired(FineTick time, std::uint32_t go) const {
  std::vector<Entry> entries = entries_;
  for (Entry& entry : entries) {
    if (entry.waits()) entry.firing.reset();
  }
  entries[next_waiting().value()].firing = Firing{time, go};
  return {std::move(entries), rate_};
}

CueList CueList::sought(FineTick time, std::size_t takes) const {
  std::vector<Entry> entries = entries_;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    Entry& entry = entries[index];
    if (entry.cue->time()) continue;
    const bool stands = expected_[index] <= time && (index < takes || !entry.waits());
    const std::uint32_t go = entry.firing ? entry.firing->go : 0;
    entry.firing = stands || go != 0 ? std::optional(Firing{expected_[index], go, stands}) : std::nullopt;
  }
  return {std::move(entries), rate_};
}

CueList CueList::waiting_from(std::size_t index) const {
  std::vector<Entry> entries = entries_;
  for (Entry& entry : std::span(entries).subspan(index)) {
    if (entry.firing) entry.firing->stands = false;
  }
  return {std::move(entries), rate_};
}

CueList CueList::fired_by(FineTick time) const {
  std::vector<Entry> entries = entries_;
  for (Entry& entry : entries) {
    if (entry.firing && entry.firing->stands) entry.firing->time = std::min(entry.firing->time, time);
  }
  return {std::move(entries), rate_};
}

CueList CueList::reset() const {
  std::vector<Entry> entries = entries_;
  for (Entry& entry : entries) entry.firing.reset();
  return {std::move(entries), rate_};
}

CueList CueList::replaced(const CueSheet& sheet, const CompileContext& context, std::vector<InputError>& errors) const {
  std::unordered_map<std::string, Entry> namesakes;
  for (const Entry& entry : entries_) namesakes[entry.cue->name()] = entry;

  std::vector<Entry> entries;
  for (std::size_t index = 0; index < sheet.size(); ++index) {
    Entry entry = namesakes[sheet[index].name];
    try {
      if (!entry.cue || !is_same_cue(entry.cue->settings(), sheet[index])) {
        entry.cue = std::make_shared<const Cue>(sheet[index], context);
      }
      if (entry.cue->time()) entry.firing.reset();
      entries.push_back(std::move(entry));
    } catch (const InputError& error) {
      errors.push_back(about_cue(sheet, index, error));
    }
  }
  return {std::move(entries), rate_};
}

InputError about_cue(const CueSheet& sheet, std::size_t index, const InputError& error) {
  return {error.fault(), fmt::format("in the cue {}, {}", in_quotes(sheet[index].name), error.reason()),
          join_path(index_path("cues", index), error.path())};
}

}  // namespace mocapd
