#pragma once

#include <optional>

#include "program/program.hpp"

namespace mocapd {

/// What a pose depends on, beside its program.
struct Surroundings {
  FineTick time;
  const Programs* others = nullptr;   ///< Without them, an aim at a character does nothing.
  std::optional<TapePosition> tapes;  ///< Without them, performers and targets are silent.
  WalkSource* walks = nullptr;        ///< In place of the tapes of walks.
};

/// Room for the other figures that go into a pose. It grows to fit any rig. One thread uses it at a time.
struct EvaluationScratch {
  /// After this it allocates nothing for rigs of up to that size.
  void reserve(std::size_t joints, std::size_t curves);

  Figure source{Pose()};  ///< Of a layer.
  Figure other{Pose()};   ///< That is aimed at.
};

/// The figure at one time, on the rig as its file has it. The tick, the recorder, `render` and previews all call this,
/// so they cannot disagree. `figure` must have been made for the rig's skeleton. It is real-time safe once the
/// program's blends have been solved, if `scratch` and the figure's gained curves have room.
void evaluate(const Program& program, const Surroundings& surroundings, Figure& figure, EvaluationScratch& scratch);

/// The same with scratch of its own.
inline void evaluate(const Program& program, const Surroundings& surroundings, Figure& figure) {
  EvaluationScratch scratch;
  evaluate(program, surroundings, figure, scratch);
}

/// Where an aim at a character points on the stage, which is by that one's pose before its own aims, so that two can
/// look at each other. Nothing if the character or its joint is not there.
std::optional<glm::dvec3> point_on_character(const AimPoint& at, const Surroundings& surroundings,
                                             EvaluationScratch& scratch);

}  // namespace mocapd
