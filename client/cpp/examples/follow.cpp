// Prints where each character's root joint is, for ten seconds: follow [HOST:PORT]

#include <chrono>
#include <iostream>
#include <thread>

#include <mocapd/client/subscriber.hpp>

int main(int argc, char** argv) try {
  using namespace mocapd::client;
  using namespace std::chrono_literals;

  Subscriber subscriber({.address = parse_address(argc > 1 ? argv[1] : "127.0.0.1", default_stream_port),
                         .transport = Transport::Udp,
                         .format = Format::World});
  if (!subscriber.wait_until_subscribed(5s)) throw std::runtime_error(subscriber.status().error);

  // This stands for an engine's loop. Polling never waits, and the subscriber reconnects by itself.
  for (int update = 0; update < 500; ++update) {
    while (const auto frame = subscriber.poll()) {
      const Point root = frame->world_position(0);
      std::cout << frame->description->name << " is at " << root.x << ' ' << root.y << ' ' << root.z << '\n';
    }
    std::this_thread::sleep_for(20ms);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
