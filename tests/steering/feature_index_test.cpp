#include "steering/gait/feature_index.hpp"

#include <random>

#include "tests/support/catch.hpp"

namespace mocapd::testing {
namespace {

TEST_CASE("the index finds what looking at every entry does") {
  const std::size_t count = GENERATE(1, 16, 17, 1000);
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  // Only a few features vary widely, as in motion, or no box could ever be passed over.
  const auto draw = [&] {
    Features features;
    for (std::size_t n = 0; n < features.size(); ++n) features[n] = normal(random) * (n % 10 == 0 ? 3 : 0.1F);
    return features;
  };
  std::vector<FeatureIndex::Entry> entries;
  entries.reserve(count);
  for (std::uint32_t frame = 0; frame < count; ++frame) entries.push_back({draw(), frame});
  const FeatureIndex index(entries);

  for (int round = 0; round < 40; ++round) {
    const Features query = draw();
    std::vector<double> costs(count);
    for (const auto& [features, frame] : entries) {
      for (std::size_t n = 0; n < query.size(); ++n) costs[frame] += std::pow(features[n] - query[n], 2);
    }
    const auto best = std::ranges::min_element(costs);
    CHECK(index.nearest(query).frame == best - costs.begin());
    CHECK(index.nearest(query, static_cast<float>(*best * 1.001)).frame == best - costs.begin());
    CHECK_FALSE(index.nearest(query, static_cast<float>(*best * 0.999)).frame);
  }
}

}  // namespace
}  // namespace mocapd::testing
