// Subscribes as the scripted sessions ask: state_probe ADDRESS tcp|udp TIMEOUT_SECONDS.
// For each line of input it prints one of: subscribed, notices, notice, fault and new ticks, with tabs between.

#include <iostream>
#include <string>

#include "mocapd/client/subscriber.hpp"

int main(int argc, char** argv) try {
  using namespace mocapd::client;
  if (argc != 4) return 2;
  Subscriber subscriber({.address = parse_address(argv[1], default_stream_port),
                         .transport = std::string(argv[2]) == "udp" ? Transport::Udp : Transport::Tcp,
                         .format = Format::Local,
                         .timeout = std::chrono::seconds(std::stoi(argv[3])),
                         .axes = Axes::Blender});
  for (std::string line; std::getline(std::cin, line);) {
    const SubscriberStatus status = subscriber.status();
    std::cout << status.subscribed << '\t' << status.notices << '\t' << status.notice << '\t' << status.error << '\t';
    while (const auto frame = subscriber.poll()) std::cout << frame->tick << ' ';
    std::cout << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
