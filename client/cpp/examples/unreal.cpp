// Prints one pose in Unreal's axes and centimetres, a joint a line: unreal HOST:PORT CHARACTER

#include <iostream>
#include <thread>

#include <mocapd/client/subscriber.hpp>

namespace {

using namespace mocapd::client;

/// Stands for the engine's tick. Returns whether there was a pose to show.
bool tick(const Subscriber& subscriber, const std::string& character) {
  const auto time = subscriber.playout_time();
  const auto pose = time ? subscriber.pose_at(character, *time) : std::nullopt;
  if (!pose) return false;

  for (std::size_t joint = 0; joint < pose->description->joints.size(); ++joint) {
    const Point p = pose->world_position(joint);  // FVector(p.x, p.y, p.z)
    const Quat q = pose->world_rotation(joint);   // FQuat(q.x, q.y, q.z, q.w)
    std::cout << pose->description->joints[joint].name;
    for (const double value : {p.x, p.y, p.z}) std::cout << ' ' << value;
    for (const float value : {q.x, q.y, q.z, q.w}) std::cout << ' ' << value;
    std::cout << '\n';
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: unreal HOST:PORT CHARACTER");
  const std::string address = argv[1];
  const std::string character = argv[2];

  const Subscriber subscriber({.address = parse_address(address, default_stream_port),
                               .format = Format::World,
                               .characters = {character},
                               .axes = Axes::Unreal,
                               .metres_per_unit = 0.01});
  while (!tick(subscriber, character)) {
    // An engine would show this and carry on, since the subscriber keeps trying.
    if (const auto status = subscriber.status(); status.fault != Fault::None) throw std::runtime_error(status.error);
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
