#include "outputs/outputs.hpp"

#include <algorithm>

#include "net/absent_address.hpp"
#include "net/host_lookup.hpp"
#include "outputs/output_types.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::seconds kRetryEvery(2);

/// How long host names may hold up a start, a reload or a stop. A slower answer is taken on a later try.
constexpr std::chrono::milliseconds kTimeToLookUp(300);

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
  open_all(added, Failures::AreThrown);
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
  start_all(prepared_);
  running_.remove_if([](const Entry& entry) { return !entry.is_wanted; });
  running_.splice(running_.end(), prepared_);
  if (std::ranges::all_of(running_, [](const Entry& entry) { return entry.output.has_value(); })) return;

  retry();  // At once, for one whose port has just been freed.
  if (retries_) return;
  retries_.emplace("mocapd-outputs", 0, [this] {
    const std::scoped_lock retrying(mutex_);
    retry();
    return kRetryEvery;
  });
}

void Outputs::abandon() {
  const std::scoped_lock lock(mutex_);
  prepared_.clear();
  for (Entry& entry : running_) entry.is_wanted = true;
}

void Outputs::retry() {
  open_all(running_, Failures::AreAwaited);
  start_all(running_);
}

void Outputs::open_all(std::list<Entry>& entries, Failures failures) {
  for (Entry& entry : entries) {
    const Address* address = address_of(entry.config);
    if (!entry.output && !entry.lookup.valid() && address != nullptr) entry.lookup = look_up_host(address->host);
  }
  const auto deadline = std::chrono::steady_clock::now() + kTimeToLookUp;
  for (Entry& entry : entries) {
    try {
      if (!entry.output) open(entry, deadline);
    } catch (const std::runtime_error& error) {
      if (failures == Failures::AreThrown) throw;
      note_problem(entry.problem, error.what());
    }
  }
}

void Outputs::open(Entry& entry, std::chrono::steady_clock::time_point deadline) {
  const std::string section = index_path("outputs", entry.index);
  try {
    OutputConfig config = entry.config;
    if (Address* address = address_of(config)) {
      if (entry.lookup.wait_until(deadline) == std::future_status::timeout) {
        if (!entry.problem.empty()) return;
        throw AbsentAddress(in_quotes(address->host) + " is still being looked up", "host");
      }
      address->host = entry.lookup.get();
    }
    if (is_port_being_freed(config)) return check_opening(config, section);
    entry.output = open_output(config, {broadcaster_.context().rate, broadcaster_.clock(), timecode_, section});
    if (!entry.problem.empty()) log::info("{} is now open", section);
  } catch (const AbsentAddress& error) {
    note_problem(entry.problem, moved_under(section, error).what());
  } catch (const InputError& error) {
    throw moved_under(section, error);
  }
}

void Outputs::start_all(std::list<Entry>& entries) {
  const auto subscriptions = broadcaster_.subscriptions();
  for (Entry& entry : entries) {
    if (!entry.output || !entry.members.empty()) continue;
    for (const auto& [outlet, subscription] : entry.output->members) {
      subscriptions->subscribe(entry.members.emplace_back(subscriptions->add(outlet)), subscription);
    }
  }
}

/// An output that listens cannot open while the one that it replaces still has the port.
bool Outputs::is_port_being_freed(const OutputConfig& config) const {
  const auto* added = std::get_if<NatNetOutputConfig>(&config);
  return added != nullptr && std::ranges::any_of(running_, [&](const Entry& entry) {
           const auto* old = std::get_if<NatNetOutputConfig>(&entry.config);
           return !entry.is_wanted && old != nullptr && old->address.port == added->address.port;
         });
}

void check_outputs_fit(const StageConfig& config, const Cast& cast) {
  for (std::size_t index = 0; index < config.outputs.size(); ++index) {
    under_index("outputs", index, [&] { check_fit(config.outputs[index], cast, config.shard); });
  }
}

void check_outputs(const StageConfig& config, const Cast& cast) {
  check_outputs_fit(config, cast);
  for (std::size_t index = 0; index < config.outputs.size(); ++index) {
    under_index("outputs", index, [&] { check_opening(config.outputs[index], index_path("outputs", index)); });
  }
}

}  // namespace mocapd
