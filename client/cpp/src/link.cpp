#include "link.hpp"

#include "socket.hpp"

namespace mocapd::client {
namespace {

class SocketLink final : public Link {
 public:
  explicit SocketLink(SubscriberOptions options) : options_(std::move(options)), socket_(options_.transport) {}

  std::string name() const override {
    return to_string(options_.address) + (options_.transport == Transport::Tcp ? " (TCP)" : " (UDP)");
  }

  void open(Time deadline) override {
    if (options_.transport == Transport::Listen) {
      socket_.listen(options_.address, options_.network_interface, deadline);
    } else {
      socket_.connect(options_.address, deadline);
    }
  }

  void close(ByteView last_words) override { socket_.close(last_words); }
  void send(ByteView message, Time deadline) override { socket_.send(message, deadline); }
  ByteView receive(Time deadline) override { return socket_.receive(deadline); }
  void sleep_until(Time deadline) override { socket_.sleep_until(deadline); }
  void wake() override { socket_.wake(); }
  void interrupt() override { socket_.interrupt(); }
  bool interrupted() const override { return socket_.interrupted(); }

 private:
  SubscriberOptions options_;
  Socket socket_;
};

}  // namespace

std::unique_ptr<Link> make_link(const SubscriberOptions& options) {
  if (options.transport == Transport::Nats) return make_nats_link(options);
  return std::make_unique<SocketLink>(options);
}

}  // namespace mocapd::client
