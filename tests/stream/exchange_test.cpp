#include <map>
#include <numeric>
#include <thread>

#include "engine/tick_exchange.hpp"
#include "engine/tick_stats.hpp"
#include "tests/support/catch.hpp"
#include "wire/datagrams.hpp"

namespace mocapd {
namespace {

TEST_CASE("a value cannot be published for a tick that has been claimed") {
  TickExchange<int> exchange(1);
  CHECK(exchange.claim(0) == 1);
  CHECK_FALSE(exchange.try_publish(2, 0));
  CHECK(exchange.claim(1) == 1);
  CHECK(exchange.try_publish(3, 2));
  CHECK(exchange.try_publish(4, 2));
  CHECK(exchange.claim(2) == 4);
  CHECK(exchange.claim(9) == 4);
  CHECK(exchange.open_tick() == 10);
}

TEST_CASE("an old value is destroyed by the writer, once the tick thread has moved on") {
  auto first = std::make_shared<int>(1);
  TickExchange<std::shared_ptr<int>> exchange(first);
  REQUIRE(exchange.try_publish(std::make_shared<int>(2), 0));
  CHECK_FALSE(exchange.collect());
  exchange.claim(0);
  CHECK(first.use_count() == 2);
  CHECK(exchange.collect());
  CHECK(first.use_count() == 1);
}

TEST_CASE("under a race, each value is seen from exactly the tick that it was published for") {
  constexpr Tick kTicks = 200'000;
  TickExchange<std::shared_ptr<const int>> exchange(std::make_shared<int>(0));
  std::vector<int> seen(kTicks);
  std::map<Tick, int> published{{0, 0}};
  {
    const std::jthread reader([&] {
      for (Tick tick = 0; tick < kTicks; ++tick) seen[static_cast<std::size_t>(tick)] = *exchange.claim(tick);
    });
    for (int value = 1; exchange.open_tick() < kTicks; ++value) {
      const Tick tick = exchange.open_tick();
      if (exchange.try_publish(std::make_shared<int>(value), tick)) published[tick] = value;
      exchange.collect();
    }
  }
  std::size_t wrong = 0;
  for (Tick tick = 0; tick < kTicks; ++tick) {
    wrong += seen[static_cast<std::size_t>(tick)] != std::prev(published.upper_bound(tick))->second ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("fragments fit their limit and join into the message") {
  const auto limit = GENERATE(as<std::size_t>(), 512, 1201);
  std::vector<std::uint8_t> message(GENERATE(as<std::size_t>(), 1202, 2208, 50'001));
  std::iota(message.begin(), message.end(), 0);
  Datagrams datagrams(message, {TickRate(60), ~std::uint64_t{0}, limit});
  datagrams.refresh(~std::uint64_t{0});

  std::vector<std::uint8_t> joined;
  std::size_t index = 0;
  for (const Bytes piece : datagrams.pieces()) {
    REQUIRE(piece.size() <= limit);
    CHECK(piece.size() == datagrams.pieces().front().size());
    const std::vector<std::uint8_t> aligned = copy_of(piece);
    const wire::Fragment& fragment = *verified_message(aligned)->body_as_Fragment();
    CHECK(fragment.index() == index++);
    CHECK(fragment.count() == datagrams.pieces().size());
    joined.insert(joined.end(), fragment.bytes()->begin(), fragment.bytes()->end());
  }
  CHECK(joined == message);
}

TEST_CASE("no truncation of a message passes verification") {
  const std::vector<std::uint8_t> whole = encode_error(wire::ErrorCode::Malformed, "some text", 1);
  REQUIRE(verified_message(whole));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CHECK_FALSE(verified_message(copy_of(Bytes(whole).first(size))));
  }
}

TEST_CASE("percentiles are right to within a bucket") {
  DurationHistogram histogram;
  for (int n = 1; n <= 1000; ++n) histogram.record(std::chrono::microseconds(n));
  for (const double share : {0.01, 0.5, 0.99}) {
    CHECK(histogram.percentile(share).count() >= std::lround(share * 1e6));
    CHECK(histogram.percentile(share).count() <= std::lround(share * 1.07e6));
  }
  CHECK(histogram.longest() == std::chrono::milliseconds(1));
}

}  // namespace
}  // namespace mocapd
