#include "program/evaluation.hpp"

#include <algorithm>
#include <cassert>

#include <boost/container/static_vector.hpp>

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

std::optional<Quat> heading_if_needed(const Program& program) {
  const auto needs_heading = [](const Layer& layer) { return layer.effect && layer.effect->mask.needs_heading(); };
  return std::ranges::any_of(program.layers, needs_heading) ? std::optional(kNoRotation) : std::nullopt;
}

void sample_base(const Program& program, const Surroundings& surroundings, Figure& figure) {
  figure.heading = heading_if_needed(program);
  program.base.sample(surroundings.time, figure, live_walk_of(program, surroundings));
}

void apply_layers(const Program& program, const Surroundings& surroundings, Figure& figure, Figure& source) {
  if (program.layers.empty() || holds_a_pose(program)) return;
  sample_layers(program, surroundings.time, surroundings.tapes, figure, source);
}

/// On the rig's anatomy. The result lasts until `scratch` is used again.
const Figure& figure_before_aims(const Program& program, const Surroundings& surroundings, EvaluationScratch& scratch) {
  const Skeleton& skeleton = anatomy_of(*program.rig).skeleton;
  scratch.other.resize(skeleton.size(), skeleton.curves.size());
  scratch.other.gained_curves.clear();
  sample_base(program, surroundings, scratch.other);
  apply_layers(program, surroundings, scratch.other, scratch.source);
  return scratch.other;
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

void Evaluation::follow(const Program& program) {
  program_ = &program;
  if (std::exchange(serial_, program.serial.number()) == program.serial.number()) return;
  jumps_ = program.base.jumps();
  is_located_ = false;
  is_only_base_ = program.layers.empty() && program.aims.empty() && !anatomy_of(*program.rig).rehanging;
}

void Evaluation::locate(const Surroundings& surroundings) {
  surroundings_ = &surroundings;
  if (is_located_ && passage_.covers(surroundings.time)) return passage_.move_to(surroundings.time);
  passage_.run.sampling.heading = heading_if_needed(*program_);
  is_located_ = program_->base.locate(surroundings.time, passage_);
  if (!is_located_) passage_.status = program_->base.status_at(surroundings.time);
  item_ = passage_.status.item != nullptr ? passage_.status.item->id : 0;
}

void Evaluation::begin(Figure& figure) {
  assert(figure.pose.size() == program_->rig->skeleton.size());
  figure_ = &figure;
  figure.gained_curves.clear();
  is_located_ ? sampling()->begin(figure) : sample_base(*program_, *surroundings_, figure);
}

void Evaluation::finish(std::span<Evaluation* const> evaluations, EvaluationScratch& scratch) {
  boost::container::static_vector<BegunFigure, kernels::kMostLanes> begun;
  for (const Evaluation* one : evaluations) {
    if (one->is_located_) begun.push_back({one->sampling(), one->figure_});
  }
  finish_figures({begun.data(), begun.size()});

  for (const Evaluation* one : evaluations) {
    if (one->is_only_base_) continue;
    const Program& program = *one->program_;
    Figure& figure = *one->figure_;
    apply_layers(program, *one->surroundings_, figure, scratch.source);
    if (!program.aims.empty() && !holds_a_pose(program)) apply_aims(program, *one->surroundings_, figure, scratch);

    // Everything above works on the rig's anatomy.
    const Rig& anatomy = anatomy_of(*program.rig);
    if (anatomy.rehanging) anatomy.rehanging->to_file(figure.pose, figure.scratch);
  }
}

void evaluate(const Program& program, const Surroundings& surroundings, Figure& figure, EvaluationScratch& scratch) {
  Evaluation evaluation;
  evaluation.follow(program);
  evaluation.locate(surroundings);
  evaluation.begin(figure);
  Evaluation::finish(std::array{&evaluation}, scratch);
}

GroundPoint rough_position(const Program& program, const Surroundings& surroundings, EvaluationScratch& scratch) {
  const auto takes_over = [](const Layer& layer) { return layer.takeover.has_value(); };
  Passage passage;
  if (std::ranges::none_of(program.layers, takes_over) && program.base.locate(surroundings.time, passage)) {
    return passage.run.sampling.rough_position();
  }
  return figure_before_aims(program, surroundings, scratch).position(anatomy_of(*program.rig));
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
  const Figure& other = figure_before_aims(*program, surroundings, scratch);
  return glm::dvec3(world_point(rig.skeleton, other.pose, {joint})) + glm::dvec3(other.origin.x, 0, other.origin.y);
}

}  // namespace mocapd
