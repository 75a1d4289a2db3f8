#include <future>
#include <thread>

#include "mocapd/client/control_client.hpp"
#include "mocapd/client/subscriber.hpp"
#include "mock_servers.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::test {
namespace {

using namespace std::chrono_literals;
using client::ControlClient;
using client::ControlError;
using client::Fault;
using client::Subscriber;

client::SubscriberStatus await_fault(const Subscriber& subscriber) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (subscriber.status().fault == Fault::None && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
  return subscriber.status();
}

std::future<std::string> start_call(ControlClient& control, const char* params = "{}") {
  return std::async(std::launch::async, [&control, params] { return control.call("a.b", params); });
}

ControlError error_of(std::future<std::string> call) {
  try {
    return {0, "no error", call.get()};
  } catch (const ControlError& error) {
    return error;
  }
}

}  // namespace

TEST_CASE("A TCP subscriber rides through a restart") {
  TcpMock server;
  Subscriber subscriber({.address = {GENERATE("127.0.0.1", "localhost"), server.address().port}, .timeout = patience});
  CHECK_FALSE(subscriber.poll());
  CHECK_FALSE(subscriber.wait_until_subscribed(0ms));

  for (const std::uint64_t run_id : {200, 100}) {
    server.accept();
    CHECK(request_in(server.read_message()).body_type() == wire::Body::Subscribe);
    server.send({welcome(run_id), description({.run_id = run_id}), frame({.tick = run_id, .run_id = run_id})});
    CHECK(subscriber.wait_for_frame(patience).value().tick == run_id);
    CHECK(subscriber.descriptions().at(0)->run_id == run_id);
    server.hang_up();
  }
  CHECK(await_fault(subscriber).fault == Fault::Disconnected);
  CHECK(subscriber.status().restarts == 1);
  CHECK(subscriber.descriptions().empty());
}

TEST_CASE("A UDP subscriber recovers a description, follows a restart and unsubscribes") {
  UdpMock server;
  {
    Subscriber subscriber({.address = server.address(), .transport = client::Transport::Udp, .timeout = patience});
    server.await_cookie(42);
    server.send({welcome(), {}, {1, 2, 3}, frame({.tick = 500})});
    server.await(wire::Body::Describe);
    server.send(in_thirds(description(), 1));
    server.send({frame({.tick = 501})});
    CHECK(subscriber.wait_for_frame(patience).value().tick == 501);

    server.send({welcome(2)});
    server.await(wire::Body::Unsubscribe);
    server.await_cookie(43);
    server.send({welcome(2), description({.run_id = 2}), frame({.tick = 1, .run_id = 2})});
    CHECK(subscriber.wait_for_frame(patience).value().tick == 1);
    CHECK(subscriber.status().restarts == 1);
  }
  CHECK(request_in(server.await(wire::Body::Unsubscribe)).body_as_Unsubscribe()->cookie() == 43);
}

TEST_CASE("A subscriber says why the server's answer will not do") {
  const auto [answer, fault, words] =
      GENERATE(table<Bytes, Fault, std::string>({{{'{', '"', 'j', 's', 'o', 'n'}, Fault::WrongPort, "control port"},
                                                 {refusal("no character 'eve'"), Fault::Refused, "no character 'eve'"},
                                                 {{4, 0, 0, 0, 9, 9, 9, 9}, Fault::Malformed, "malformed"}}));
  TcpMock server;
  const Subscriber subscriber({.address = server.address(), .timeout = patience});
  server.accept();
  server.send({answer});
  const auto status = await_fault(subscriber);
  CHECK(status.fault == fault);
  CHECK_THAT(status.error, mentions(words) && mentions(to_string(server.address())));
}

TEST_CASE("A subscriber reports a silent server") {
  const UdpMock server;
  const Subscriber subscriber({.address = server.address(), .transport = client::Transport::Udp, .timeout = 20ms});
  CHECK(await_fault(subscriber).fault == Fault::Silent);
}

TEST_CASE("Both clients report a port where nothing listens") {
  TcpMock server;
  server.stop_listening();
  CHECK_THAT(await_fault(Subscriber({.address = server.address()})).error, mentions("nothing is listening"));
  ControlClient control({.address = server.address()});
  CHECK(error_of(start_call(control)).kind() == "unreachable");
}

TEST_CASE("Options that could never work are refused at once") {
  const TcpMock server;
  const auto address = server.address();
  CHECK_THROWS_WITH(Subscriber({.address = address, .queue_capacity = 0}), mentions("queue"));
  CHECK_THROWS_WITH(Subscriber({.address = address, .characters = {std::string(20000, 'a')}}), mentions("16 KiB"));
  CHECK_THROWS_WITH(Subscriber({.address = address, .metres_per_unit = 0}), mentions("unit"));
  CHECK_THROWS_WITH(Subscriber({.address = address, .rate_divisor = 0}), mentions("divisor"));
  CHECK_THROWS_WITH(Subscriber({.address = address, .history = 2min}), mentions("history"));
  CHECK_THROWS_WITH(ControlClient({.address = address, .timeout = 0ms}), mentions("timeout"));
  CHECK_THROWS_WITH(ControlClient({.address = address}).set_timeout(25h), mentions("timeout"));
  CHECK_THROWS_WITH(ControlClient({.address = address}).call("a.b", "[1]"), mentions("not a JSON object"));
  CHECK_THROWS_WITH(ControlClient({.address = address}).call("a.b", std::string(100000, '[')), mentions("deep"));
}

TEST_CASE("A control client says hello once, then makes calls and reports refusals") {
  TcpMock server;
  ControlClient control({.address = server.address(), .token = "secret", .timeout = patience});
  auto call = start_call(control, "{\n\"time\": 2.5\n}");
  server.accept();
  CHECK(server.read_line() == R"({"jsonrpc":"2.0","id":1,"method":"server.hello","params":{"token":"secret"}})");
  server.send_line(R"({"jsonrpc":"2.0","id":1,"result":{}})");
  CHECK(server.read_line() == R"({"jsonrpc":"2.0","id":2,"method":"a.b","params":{"time":2.5}})");
  server.send_line(R"({"jsonrpc":"2.0","method":"an.event","params":{}})");
  server.send_line(R"({"jsonrpc":"2.0","id":2,"result":{"tick": 18446744073709551615, "a": 1}})");
  CHECK(call.get() == R"({"tick":18446744073709551615,"a":1})");

  auto refused_call = start_call(control);
  server.read_line();
  server.send_line(R"({"id":3,"error":{"code":-32602,"message":"late","data":{"kind":"out_of_range","path":"time"}}})");
  const ControlError error = error_of(std::move(refused_call));
  CHECK((error.code() == -32602 && error.kind() == "out_of_range" && error.path() == "time"));
  CHECK(error.what() == std::string("late"));
  CHECK(error.data() == R"({"kind":"out_of_range","path":"time"})");
}

TEST_CASE("A control client reports a bad reply, and connects again for the next call") {
  const auto [reply, kind] = GENERATE(table<std::string, std::string>({{"", "disconnected"},
                                                                       {"{nonsense", "bad_reply"},
                                                                       {"@___MCPD", "bad_reply"},
                                                                       {R"({"id":9,"result":1})", "bad_reply"},
                                                                       {R"({"id":1,"error":5})", "bad_reply"}}));
  TcpMock server;
  ControlClient control({.address = server.address(), .timeout = patience});
  auto call = start_call(control);
  server.accept();
  server.read_line();
  if (!reply.empty()) server.send_line(reply);
  server.hang_up();
  const ControlError error = error_of(std::move(call));
  CHECK(error.kind() == kind);

  auto next_call = start_call(control);
  server.accept();
  server.read_line();
  server.send_line(R"({"id":2,"result":true})");
  CHECK(next_call.get() == "true");
}

TEST_CASE("Events arrive in order around calls, and a gap in them is never silent") {
  const auto event = [](const std::string& params) { return R"({"method":"event","params":)" + params + "}"; };
  TcpMock server;
  ControlClient control({.address = server.address(), .timeout = patience});
  auto snapshot = std::async(std::launch::async, [&] { return control.follow_events(); });
  server.accept();
  CHECK_THAT(server.read_line(), mentions("events.subscribe"));
  server.send_line(R"({"id":1,"result":{"seq":4}})");
  CHECK(snapshot.get() == R"({"seq":4})");
  CHECK_FALSE(control.wait_for_event(0ms));

  auto call = start_call(control);
  server.read_line();
  server.send_line(event(R"({"seq":5})"));
  const auto next_event = [&] {
    return std::async(std::launch::deferred, [&] { return control.wait_for_event(patience).value(); });
  };
  SECTION("the connection closes") {
    server.send_line(R"({"id":2,"result":1})");
    server.send_line(event(R"({"seq":6})"));
    server.hang_up();
    CHECK(call.get() == "1");
    CHECK(next_event().get() == R"({"seq":5})");
    CHECK(next_event().get() == R"({"seq":6})");
    CHECK(error_of(next_event()).kind() == "disconnected");
  }
  SECTION("too many go unread") {
    server.send_line(event('"' + std::string(std::size_t{8} << 20, 'a') + '"'));
    server.send_line(event(R"({"seq":7})"));
    server.send_line(R"({"id":2,"result":1})");
    CHECK(call.get() == "1");
    CHECK(next_event().get() == R"({"seq":5})");
    CHECK(next_event().get().starts_with("\"aaa"));
  }
  CHECK(error_of(next_event()).kind() == "events_lost");
}

TEST_CASE("A control call that gets no answer times out") {
  const TcpMock server;
  ControlClient control({.address = server.address(), .timeout = 50ms});
  // A busy machine may spend the whole time on connecting.
  CHECK_THAT(error_of(start_call(control)).what(), mentions("no answer in 50 ms") || mentions("timed out"));
}

TEST_CASE("A control client keeps its connection when its timeout changes") {
  TcpMock server;
  ControlClient control({.address = server.address(), .timeout = patience});
  auto call = start_call(control);
  server.accept();
  server.read_line();
  server.send_line(R"({"id":1,"result":1})");
  CHECK(call.get() == "1");

  control.set_timeout(50ms);
  CHECK(error_of(start_call(control)).kind() == "timeout");
  CHECK_THAT(server.read_line(), mentions(R"("id":2)"));
}

}  // namespace mocapd::test
