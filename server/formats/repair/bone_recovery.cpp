#include "formats/repair/bone_recovery.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include <glm/matrix.hpp>

#include "motion/channels.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kFramesTried = 32;
constexpr std::size_t kInfluencesPaired = 8;

/// Some vertices, each with a weight.
struct Cloud {
  glm::dvec3 sum{0};
  double weight = 0;
  Vec3 low{std::numeric_limits<float>::max()};
  Vec3 high{std::numeric_limits<float>::lowest()};

  void add(const Vec3& point, float share) {
    sum += glm::dvec3(point) * double{share};
    weight += share;
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  Vec3 centre(const Vec3& if_empty) const { return weight > 0 ? Vec3(sum / weight) : if_empty; }
};

class Rigger {
 public:
  Rigger(const std::vector<LooseBone>& bones, const Model& model) : bones_(bones), own_(bones.size()) {
    for (const Mesh& mesh : model.meshes) {
      for (const Vertex& vertex : mesh.vertices) note(vertex);
    }
  }

  Vec3 centre_of(std::size_t bone) const { return own_[bone].centre(all_.centre(Vec3(0))); }

  /// Grows a tree from the bone in the middle, always by the best joint.
  std::vector<JointIndex> choose_parents() const {
    std::vector<std::size_t> waiting(bones_.size());
    for (std::size_t bone = 0; bone < waiting.size(); ++bone) waiting[bone] = bone;
    std::vector<JointIndex> parents(bones_.size(), kNoJoint);
    std::vector<double> costs;
    costs.reserve(bones_.size());
    for (const std::size_t bone : waiting) costs.push_back(1e30 * (1 + cost_as_root(bone)));

    while (!waiting.empty()) {
      const auto next = std::ranges::min_element(waiting, {}, [&](std::size_t bone) { return costs[bone]; });
      const std::size_t joined = *next;
      waiting.erase(next);
      for (const std::size_t child : waiting) {
        if (const double cost = cost_of_joint(joined, child); cost < costs[child]) {
          costs[child] = cost;
          parents[child] = joined;
        }
      }
    }
    return parents;
  }

  Vec3 pivot_of(std::size_t bone, JointIndex parent) const {
    if (parent == kNoJoint) return centre_of(bone);
    const Vec3 pivot = still_point(parent, bone).first;
    return own_[bone].weight > 0 ? glm::clamp(pivot, own_[bone].low, own_[bone].high) : pivot;
  }

 private:
  void note(const Vertex& vertex) {
    all_.add(vertex.position, 1);
    for (const Influence& influence : vertex.influences) own_[influence.joint].add(vertex.position, influence.weight);
    const std::size_t count = std::min(vertex.influences.size(), kInfluencesPaired);
    for (std::size_t a = 0; a < count; ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const Influence& one = vertex.influences[a];
        const Influence& other = vertex.influences[b];
        shared_[std::minmax(one.joint, other.joint)].add(vertex.position, one.weight * other.weight);
      }
    }
  }

  float size() const { return all_.weight > 0 ? std::max(glm::distance(all_.low, all_.high), 1e-9F) : 1; }

  double cost_as_root(std::size_t bone) const {
    return own_[bone].weight < 1 ? 2 : glm::distance(centre_of(bone), all_.centre(Vec3(0))) / size();
  }

  const Cloud* shared_by(std::size_t a, std::size_t b) const {
    const auto found = shared_.find(std::minmax(a, b));
    return found == shared_.end() ? nullptr : &found->second;
  }

  double cost_of_joint(std::size_t parent, std::size_t child) const {
    constexpr double kCostOfWander = 30;
    const double apart = glm::distance(centre_of(parent), centre_of(child)) / size();
    const double unshared = shared_by(parent, child) != nullptr ? 0 : 1;
    if (unshared > 0 && bones_.size() > 256) return 1e3 + apart;  // Trying every pair of so many would take too long.
    return apart + unshared + kCostOfWander * still_point(parent, child).second / size();
  }

  /// The point that both bones carry most alike, and how far apart they take it. Where the motion leaves that open, as
  /// it does along a hinge, the point stays near the vertices between them.
  std::pair<Vec3, double> still_point(std::size_t parent, std::size_t child) const {
    constexpr double kPullOfVertices = 2e-3;
    const Cloud* shared = shared_by(parent, child);
    const Vec3 guess = shared != nullptr ? shared->centre(centre_of(child)) : centre_of(child);
    const std::size_t frames = bones_[child].moves.size();
    const std::size_t trials = std::min(frames, kFramesTried);
    const auto pair_at = [&](std::size_t n) {
      return std::pair(bones_[parent].moves[n * frames / trials], bones_[child].moves[n * frames / trials]);
    };
    glm::dmat3 normal(kPullOfVertices * static_cast<double>(trials));
    glm::dvec3 right(0);
    for (std::size_t n = 0; n < trials; ++n) {
      const auto [a, b] = pair_at(n);
      const glm::dmat3 difference(glm::mat3_cast(a.rotation) - glm::mat3_cast(b.rotation));
      normal += glm::transpose(difference) * difference;
      right += glm::transpose(difference) * glm::dvec3(b * guess - a * guess);
    }
    const Vec3 point = guess + Vec3(glm::inverse(normal) * right);
    float wander = 0;
    for (std::size_t n = 0; n < trials; ++n) {
      wander = std::max(wander, glm::distance(pair_at(n).first * point, pair_at(n).second * point));
    }
    return {point, wander};
  }

  const std::vector<LooseBone>& bones_;
  Cloud all_;
  std::vector<Cloud> own_;
  std::map<std::pair<std::size_t, std::size_t>, Cloud> shared_;
};

}  // namespace

Clip recover_bones(const std::vector<LooseBone>& bones, Model model, double rate) {
  const Rigger rigger(bones, model);
  const std::vector<JointIndex> parents = rigger.choose_parents();
  const std::vector<std::size_t> order = depth_first(parents);

  Clip clip{.rate = rate};
  std::vector<JointIndex> joint_of(bones.size());
  model.bind = Pose(bones.size());
  for (const std::size_t bone : order) {
    const JointIndex joint = joint_of[bone] = clip.skeleton.size();
    const JointIndex parent = parents[bone] == kNoJoint ? kNoJoint : joint_of[parents[bone]];
    const Vec3 pivot = model.bind.positions[joint] = rigger.pivot_of(bone, parents[bone]);
    Joint& added = clip.skeleton.joints.emplace_back(
        Joint{bones[bone].name, parent, parent == kNoJoint ? pivot : pivot - model.bind.positions[parent]});
    if (std::ranges::find(parents, bone) == parents.end()) added.end_site = 2.0F * (rigger.centre_of(bone) - pivot);
    gain_channels(added, kPositionChannels);
    gain_channels(added, kRotationChannels);
  }
  for (Mesh& mesh : model.meshes) {
    for (Vertex& vertex : mesh.vertices) {
      for (Influence& influence : vertex.influences) {
        influence.joint = static_cast<std::uint32_t>(joint_of[influence.joint]);
      }
    }
  }

  clip.tracks = tracks_from_world(clip.skeleton, bones[0].moves.size(), [&](std::size_t frame, Pose& world) {
    for (JointIndex joint = 0; joint < order.size(); ++joint) {
      world.set(joint, bones[order[joint]].moves[frame] * model.bind[joint]);
    }
  });
  clip.skeleton.skin.model = std::make_shared<Model>(std::move(model));
  return clip;
}

}  // namespace mocapd
