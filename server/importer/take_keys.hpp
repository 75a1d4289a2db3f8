#pragma once

#include <vector>

#include "importer/node_tree.hpp"

namespace mocapd {

template <class Value>
struct Keys {
  std::vector<double> times;  ///< Seconds, rising.
  std::vector<Value> values;
};

struct NodeKeys : Keys<Trs> {
  std::size_t node;
};

struct MorphKeys {
  std::size_t node;
  std::vector<Keys<double>> targets;  ///< For each morph target of the node. One that is not animated has no keys.
};

/// The keys of one take that move the chosen nodes. Transforms are without their pivots.
struct TakeKeys {
  const FbxTake* take;
  std::vector<NodeKeys> nodes;
  std::vector<MorphKeys> morphs;

  /// Those of each node and morph target that has any.
  std::vector<const std::vector<double>*> all_times() const;
};

/// Takes that have no such keys are left out.
std::vector<TakeKeys> keys_of_takes(const aiScene& scene, const FbxOutline& outline, const NodeTree& nodes);

/// These join keys with straight lines. A key within `slack` seconds counts as at `time`.
Trs transform_at(const Keys<Trs>& keys, double time, double slack, const AxisOrder& order);
double weight_at(const Keys<double>& keys, double time, double slack);

}  // namespace mocapd
