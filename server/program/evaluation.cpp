#include "program/evaluation.hpp"

#include <algorithm>
#include <cassert>

#include "program/aims/look.hpp"
#include "program/aims/reach.hpp"
#include "program/layers/layer_stack.hpp"

namespace mocapd {
namespace {

bool holds_a_pose(const Program& program) { return program.base.held_pose() != HeldPose::None; }

/// Null unless one has followed that of the program's own steering.
const Walk* live_walk_of(const Program& program, const Surroundings& surroundings) {
  if (!program.base.is_steered_live()) return nullptr;
  const Steering& steering = *program.base.steering();
  const Seconds seconds = program.base.seconds_at(surroundings.time);
  if (surroundings.walks) return surroundings.walks->walk_at(steering, seconds);
  const WalkPair* walks = surroundings.tapes ? program.live_walks->tape.at(*surroundings.tapes) : nullptr;
  return walks != nullptr && walks->steering == steering.id ? walks->at(seconds).get() : nullptr;
}

/// On the rig's anatomy.
void pose_before_aims(const Program& program, const Surroundings& surroundings, Figure& figure, Figure& source) {
  figure.gained_curves.clear();
  const auto needs_heading = [](const Layer& layer) { return layer.effect && layer.effect->mask.needs_heading(); };
  figure.heading = std::ranges::any_of(program.layers, needs_heading) ? std::optional(kNoRotation) : std::nullopt;
  program.base.sample(surroundings.time, figure, live_walk_of(program, surroundings));
  if (program.layers.empty() || holds_a_pose(program)) return;
  sample_layers(program, surroundings.time, surroundings.tapes, figure, source);
}

/// `Solver` is a Look or a Reach. `origin` is that of the figure which it poses.
template <class Solver>
void solve_aim(Solver solver, const Aim& aim, const GroundPoint& origin, const Surroundings& surroundings,
               EvaluationScratch& scratch) {
  const auto bearing_of = [&](const glm::dvec3& point) {
    return solver.bearing_of(point - glm::dvec3(origin.x, 0, origin.y));
  };
  Bearing bearing;
  for (const auto& [at, tape, share] : aim.goals) {
    Bearing next;
    if (!at.character.empty()) {
      if (const auto point = point_on_character(at, surroundings, scratch)) next = bearing_of(*point);
    } else if (!tape) {
      next = bearing_of(at.point);
    } else if (const TargetSample* sample = surroundings.tapes ? tape->at(*surroundings.tapes) : nullptr) {
      for (const auto& place : std::span(sample->places).first(sample->count)) {
        next.mix_in(bearing_of(place.point), place.share);
      }
    }
    bearing.mix_in(next, share.at(surroundings.time));
  }
  bearing.weight *= aim.weight.at(surroundings.time);
  if (bearing.weight > 0) solver.apply(bearing);
}

void apply_aims(const Program& program, const Surroundings& surroundings, Figure& figure, EvaluationScratch& scratch) {
  const Rig& rig = anatomy_of(*program.rig);
  for (const Aim& aim : program.aims) {
    if (aim.weight.at(surroundings.time) == 0) continue;
    if (aim.settings.part == AimPart::Head) {
      solve_aim(Look(rig, *aim.bones, figure.pose), aim, figure.origin, surroundings, scratch);
    } else {
      const std::size_t side = aim.settings.part == AimPart::LeftHand ? 0 : 1;
      solve_aim(Reach(rig, *aim.bones, side, figure.pose), aim, figure.origin, surroundings, scratch);
    }
  }
}

}  // namespace

void EvaluationScratch::reserve(std::size_t joints, std::size_t curves) {
  for (Figure* figure : {&source, &other}) {
    figure->gained_curves.reserve(kMostGainedCurves);
    figure->resize(joints, curves);
  }
}

void evaluate(const Program& program, const Surroundings& surroundings, Figure& figure, EvaluationScratch& scratch) {
  assert(figure.pose.size() == program.rig->skeleton.size());
  pose_before_aims(program, surroundings, figure, scratch.source);
  if (!program.aims.empty() && !holds_a_pose(program)) apply_aims(program, surroundings, figure, scratch);

  // Everything above works on the rig's anatomy.
  const Rig& anatomy = anatomy_of(*program.rig);
  if (anatomy.rehanging) anatomy.rehanging->to_file(figure.pose, figure.scratch);
}

std::optional<glm::dvec3> point_on_character(const AimPoint& at, const Surroundings& surroundings,
                                             EvaluationScratch& scratch) {
  const Program* program = surroundings.others ? surroundings.others->named(at.character) : nullptr;
  if (program == nullptr) return std::nullopt;
  const Rig& rig = anatomy_of(*program->rig);

  JointIndex joint =
      rig.humanoid && rig.humanoid->map(Part::Head) != kNoJoint ? rig.humanoid->map(Part::Head) : rig.pelvis;
  if (!at.joint.empty()) {
    const std::optional<JointIndex> named = program->body->find_joint(at.joint);
    if (!named) return std::nullopt;
    joint = rig.rehanging ? rig.rehanging->body_indices()[*named] : *named;
  }
  Figure& other = scratch.other;
  other.resize(rig.skeleton.size(), rig.skeleton.curves.size());
  pose_before_aims(*program, surroundings, other, scratch.source);
  return glm::dvec3(world_point(rig.skeleton, other.pose, {joint})) + glm::dvec3(other.origin.x, 0, other.origin.y);
}

}  // namespace mocapd
