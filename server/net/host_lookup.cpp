#include "net/host_lookup.hpp"

#include <thread>

#include "net/listener.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {

std::future<std::string> look_up_host(const std::string& host) {
  std::packaged_task<std::string()> lookup([host] {
    asio::io_context io;
    return resolve(io, {host}, "").address().to_string();
  });
  std::future<std::string> found = lookup.get_future();
  NetError is_name;
  asio::ip::make_address(host, is_name);
  if (is_name) {
    std::thread([lookup = std::move(lookup)]() mutable {
      work_in_background("mocapd-lookup", 0);
      lookup();
    }).detach();
  } else {
    lookup();
  }
  return found;
}

}  // namespace mocapd
