// The baseline for tick lateness: a bare Asio timer on absolute deadlines. Prints p50, p99 and max in microseconds.
//     timer_baseline HERTZ SECONDS

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: timer_baseline HERTZ SECONDS");
  using Clock = std::chrono::steady_clock;
  const double hertz = std::stod(arguments[1]);
  const auto ticks = static_cast<std::size_t>(hertz * std::stod(arguments[2]));

  asio::io_context io(1);
  asio::steady_timer timer(io, Clock::now());
  std::vector<double> lateness;
  const std::function<void()> wait = [&] {
    timer.expires_at(timer.expiry() +
                     std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / hertz)));
    timer.async_wait([&](const asio::error_code&) {
      lateness.push_back(std::chrono::duration<double, std::micro>(Clock::now() - timer.expiry()).count());
      if (lateness.size() < ticks) wait();
    });
  };
  wait();
  io.run();

  std::ranges::sort(lateness);
  std::cout << lateness[lateness.size() / 2] << ' ' << lateness[lateness.size() * 99 / 100] << ' ' << lateness.back()
            << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
