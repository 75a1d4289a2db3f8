#include "show/walk_signal.hpp"

namespace mocapd {

void WalkSignal::publish(const std::vector<Entry>& entries) {
  for (const auto& [live, walks] : entries) {
    live->note(walks);
    kept_.insert({walks.earlier, walks.later});
  }
  while (!exchange_.try_publish(entries, exchange_.open_tick())) {
  }
}

void WalkSignal::free_unused() {
  exchange_.collect();
  std::erase_if(kept_, [](const std::shared_ptr<const Walk>& walk) { return walk.use_count() == 1; });
}

void WalkSignal::write(const TapePosition& position, Clock::Time /*time*/) {
  for (const auto& [live, walks] : exchange_.claim(position.tick)) live->tape.write(position) = walks;
}

}  // namespace mocapd
