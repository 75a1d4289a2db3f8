#include "library/memory_budget.hpp"

#include <array>

#include "support/log.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::testing {
namespace {

struct RoomForThree {
  RoomForThree() { log::set_level(log::Level::Off); }

  MemoryBudget::Kept<int> keep(int value, std::size_t bytes = 100) const {
    return budget->keep(std::make_shared<const int>(value), bytes);
  }

  std::shared_ptr<MemoryBudget> budget = std::make_shared<MemoryBudget>(300);
};

TEST_CASE_METHOD(RoomForThree, "what was used longest ago goes first, and a peek is no use") {
  const std::array kept = {keep(0), keep(1), keep(2)};
  kept[0].use();
  kept[1].peek();
  const auto last = keep(3);
  CHECK(kept[0].peek() != nullptr);
  CHECK(kept[1].use() == nullptr);
  CHECK(*kept[2].peek() == 2);
  CHECK(budget->bytes() == 300);
}

TEST_CASE_METHOD(RoomForThree, "what is in use stays and counts, and goes as soon as it is not") {
  const auto playing = keep(0, 200);
  std::shared_ptr<const int> user = playing.use();
  const auto idle = keep(1);
  const auto last = keep(2);
  CHECK(playing.peek() == user);
  CHECK(idle.peek() == nullptr);
  user.reset();
  CHECK(budget->bytes() == 100);
  CHECK(budget->tidy() == 300);
  CHECK(budget->tidy() == 0);
}

TEST_CASE_METHOD(RoomForThree, "the latest thing is kept whatever its size, until its claim ends") {
  auto huge = keep(0, 1000);
  const std::weak_ptr<const int> thing = huge.peek();
  CHECK_FALSE(thing.expired());
  huge = {};
  CHECK(thing.expired());
}

TEST_CASE_METHOD(RoomForThree, "a lower limit takes effect at once") {
  const std::array kept = {keep(0), keep(1), keep(2)};
  budget->set_limit(150);
  CHECK(budget->bytes() == 100);
  CHECK(kept[2].peek() != nullptr);
}

}  // namespace
}  // namespace mocapd::testing
