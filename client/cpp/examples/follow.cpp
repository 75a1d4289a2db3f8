// Prints where each character's root joint is, 50 times a second for two seconds: follow [HOST:PORT]

#include <iostream>
#include <thread>

#include <mocapd/client/subscriber.hpp>

int main(int argc, char** argv) try {
  using namespace mocapd::client;
  using namespace std::chrono_literals;

  Subscriber subscriber(
      {.address = parse_address(argc > 1 ? argv[1] : "127.0.0.1", default_stream_port), .transport = Transport::Udp});
  if (!subscriber.wait_for_frame(5s)) throw std::runtime_error("no frames. " + subscriber.status().error);

  // This stands for an engine's loop, which has a rate of its own. Nothing in it waits for the network.
  for (int update = 0; update < 100; ++update) {
    const auto time = subscriber.playout_time();
    for (const auto& character : subscriber.descriptions()) {
      const auto pose = time ? subscriber.pose_at(character->name, *time) : std::nullopt;
      if (!pose) continue;
      const Point root = pose->world_position(0);
      std::cout << character->name << " is at " << root.x << ' ' << root.y << ' ' << root.z << '\n';
    }
    std::this_thread::sleep_for(20ms);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
