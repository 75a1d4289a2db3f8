#include "stage/body_cache.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>

namespace mocapd {
namespace {

// All else in a body's skeleton is its rig's.

std::size_t hash_of(const Body& body) {
  std::size_t hash = boost::hash_value(body.rig.get());
  for (const Joint& joint : body.skeleton.joints) {
    boost::hash_combine(hash, joint.name);
    boost::hash_combine(hash, joint.channels.size());
  }
  return hash;
}

bool are_alike(const Body& a, const Body& b) {
  const auto is_same = [](const Joint& one, const Joint& other) {
    return one.name == other.name && one.channels == other.channels;
  };
  return a.rig == b.rig && a.rig_name == b.rig_name && a.gained_curves == b.gained_curves &&
         std::ranges::equal(a.skeleton.joints, b.skeleton.joints, is_same);
}

}  // namespace

void BodyCache::share(Character& character) {
  if (!character.body) return;
  const std::size_t hash = hash_of(*character.body);
  const auto known = bodies_.find(hash, [&](const Body& other) { return are_alike(*character.body, other); });
  if (!known) return bodies_.add(hash, character.body);
  character.body = known;
  if (!character.program || character.program->body == character.body) return;
  const auto program = std::make_shared<Program>(*character.program);
  program->body = character.body;
  character.program = program;
}

}  // namespace mocapd
