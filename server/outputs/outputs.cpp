#include "outputs/outputs.hpp"

#include <algorithm>

#include "net/absent_address.hpp"
#include "outputs/output_types.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::seconds kRetryEvery(2);

void note_problem(std::string& noted, const std::string& problem) {
  if (std::exchange(noted, problem) == problem) return;
  log::warning("an output waits, and is tried again every {} s: {}", kRetryEvery.count(), problem);
}

}  // namespace

Outputs::Outputs(Broadcaster& broadcaster, const StageConfig& config) : broadcaster_(broadcaster) {
  if (const TimecodeConfig* timecode = config.timecode()) timecode_ = timecode->format;
}

void Outputs::prepare(const std::vector<OutputConfig>& configs) {
  const std::scoped_lock lock(mutex_);
  prepared_.clear();
  for (Entry& entry : running_) entry.is_wanted = false;
  std::list<Entry> added;  // If one of them throws, the others close with it.
  for (std::size_t index = 0; index < configs.size(); ++index) {
    const auto is_same = [&](const Entry& one) { return !one.is_wanted && one.config == configs[index]; };
    if (const auto same = std::ranges::find_if(running_, is_same); same != running_.end()) {
      same->is_wanted = true;
      same->index = index;
    } else {
      added.push_back({configs[index], index});
    }
  }
  for (Entry& entry : added) {
    if (!is_port_being_freed(entry.config)) open(entry);
  }
  prepared_ = std::move(added);
}

void Outputs::commit() {
  const std::scoped_lock lock(mutex_);
  {
    const auto subscriptions = broadcaster_.subscriptions();
    for (const Entry& entry : running_) {
      if (!entry.is_wanted) std::ranges::for_each(entry.members, [&](SubscriberId id) { subscriptions->remove(id); });
    }
  }
  std::ranges::for_each(prepared_, [this](Entry& entry) { start(entry); });
  running_.remove_if([](const Entry& entry) { return !entry.is_wanted; });
  for (Entry& entry : prepared_) {
    if (entry.problem.empty()) retry(entry);  // It was waiting for a port that has just been freed.
  }
  running_.splice(running_.end(), prepared_);

  if (retries_ || std::ranges::all_of(running_, [](const Entry& entry) { return entry.output.has_value(); })) return;
  retries_.emplace("mocapd-outputs", 0, [this] {
    const std::scoped_lock retrying(mutex_);
    for (Entry& entry : running_) retry(entry);
    return kRetryEvery;
  });
}

void Outputs::open(Entry& entry) {
  const std::string section = index_path("outputs", entry.index);
  try {
    entry.output = open_output(entry.config, {broadcaster_.context().rate, broadcaster_.clock(), timecode_, section});
  } catch (const AbsentAddress& error) {
    note_problem(entry.problem, moved_under(section, error).what());
  } catch (const InputError& error) {
    throw moved_under(section, error);
  }
}

void Outputs::start(Entry& entry) {
  if (!entry.output) return;
  const auto subscriptions = broadcaster_.subscriptions();
  for (const auto& [outlet, subscription] : entry.output->members) {
    subscriptions->subscribe(entry.members.emplace_back(subscriptions->add(outlet)), subscription);
  }
}

void Outputs::retry(Entry& entry) {
  if (entry.output) return;
  try {
    open(entry);
  } catch (const std::runtime_error& error) {
    note_problem(entry.problem, error.what());
  }
  start(entry);
  if (entry.output && !entry.problem.empty()) log::info("{} is now open", index_path("outputs", entry.index));
}

/// An output that listens cannot open while the one that it replaces still has the port.
bool Outputs::is_port_being_freed(const OutputConfig& config) const {
  const auto* added = std::get_if<NatNetOutputConfig>(&config);
  return added != nullptr && std::ranges::any_of(running_, [&](const Entry& entry) {
           const auto* old = std::get_if<NatNetOutputConfig>(&entry.config);
           return !entry.is_wanted && old != nullptr && old->address.port == added->address.port;
         });
}

void check_outputs(const StageConfig& config, const Cast& cast, AbsentAddresses absent) {
  for (std::size_t index = 0; index < config.outputs.size(); ++index) {
    under_index("outputs", index, [&] {
      check_fit(config.outputs[index], cast);
      try {
        check_opening(config.outputs[index]);
      } catch (const AbsentAddress&) {
        if (absent == AbsentAddresses::AreErrors) throw;
      }
    });
  }
}

}  // namespace mocapd
