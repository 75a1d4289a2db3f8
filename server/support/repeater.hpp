#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "support/cancellation.hpp"
#include "support/log.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {

/// A background thread that does a chore again and again, until it is destroyed.
class Repeater {
 public:
  /// `chore` returns how long to rest before the next time. If it throws, that is logged and it rests for a second.
  Repeater(const char* name, int niceness, std::function<std::chrono::nanoseconds()> chore)
      : thread_([name, niceness, chore = std::move(chore)](const std::stop_token& stop) {
          work_in_background(name, niceness);
          std::mutex mutex;
          std::condition_variable_any never;
          for (std::unique_lock lock(mutex); !stop.stop_requested();) {
            std::chrono::nanoseconds rest = std::chrono::seconds(1);
            try {
              rest = chore();
            } catch (const Cancelled&) {
              return;
            } catch (const std::exception& error) {
              log::error("{}", error.what());
            }
            never.wait_for(lock, stop, rest, [] { return false; });
          }
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace mocapd
