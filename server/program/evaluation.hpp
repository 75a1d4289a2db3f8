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

/// The same in three steps, between which a crowd's other figures can be seen to. See Sampling.
class Evaluation {
 public:
  /// Finds out what has to be done, and notes in `reads` what it read for that. The arguments must outlast the rest.
  void locate(const Program& program, const Surroundings& surroundings, Figure& figure, Footprint& reads);
  /// Starts to fetch what the other two steps will read.
  void prefetch() const;

  void begin();
  /// If so, it is quicker to finish it together with others.
  bool has_blends() const { return is_located_ && sampling_.has_blends(); }

  /// They are of one rig, and there are kernels::kMostLanes at the most.
  static void finish(std::span<Evaluation* const> evaluations, EvaluationScratch& scratch);

 private:
  const Program* program_ = nullptr;
  const Surroundings* surroundings_ = nullptr;
  Figure* figure_ = nullptr;
  bool is_located_ = false;  ///< See Playback::locate.
  Sampling sampling_;
};

/// Where the pelvis is on the stage, to within what a blend moves it by. It is real-time safe as `evaluate` is.
GroundPoint rough_position(const Program& program, const Surroundings& surroundings, EvaluationScratch& scratch);

/// Where an aim at a character points on the stage, which is by that one's pose before its own aims, so that two can
/// look at each other. Nothing if the character or its joint is not there.
std::optional<glm::dvec3> point_on_character(const AimPoint& at, const Surroundings& surroundings,
                                             EvaluationScratch& scratch);

}  // namespace mocapd
