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

/// The same in steps, between which a crowd's other figures can be seen to. One that is kept from tick to tick
/// remembers its Passage, and so seldom reads its program. All of it is real-time safe as `evaluate` is.
class Evaluation {
 public:
  /// The program must outlast the other steps. It is not to be changed in place afterwards.
  void follow(const Program& program);

  /// Finds out what has to be done. `surroundings` must outlast the other steps.
  void locate(const Surroundings& surroundings);
  /// Null unless that has found one. See Playback::locate.
  const Sampling* sampling() const { return is_located_ ? &passage_.run.sampling : nullptr; }

  // These three are of the program's base, once it has been located.
  const PlaybackStatus& status() const { return passage_.status; }
  /// 0 if none is playing.
  ItemId item() const { return item_; }
  std::uint32_t jumps() const { return jumps_; }

  /// `figure` must outlast `finish`.
  void begin(Figure& figure);
  /// If so, it is quicker to finish it together with others.
  bool has_blends() const { return is_located_ && sampling()->has_blends(); }

  /// They are of one rig, and there are kernels::kMostLanes at the most.
  static void finish(std::span<Evaluation* const> evaluations, EvaluationScratch& scratch);

 private:
  const Program* program_ = nullptr;
  std::uint64_t serial_ = 0;  ///< The program's.
  const Surroundings* surroundings_ = nullptr;
  Figure* figure_ = nullptr;
  ItemId item_ = 0;
  std::uint32_t jumps_ = 0;
  bool is_located_ = false;
  bool is_only_base_ = false;  ///< Its base gives the figure as it is shown.
  Passage passage_;
};

/// Where the pelvis is on the stage, to within what a blend moves it by. It is real-time safe as `evaluate` is.
GroundPoint rough_position(const Program& program, const Surroundings& surroundings, EvaluationScratch& scratch);

/// Where an aim at a character points on the stage, which is by that one's pose before its own aims, so that two can
/// look at each other. Nothing if the character or its joint is not there.
std::optional<glm::dvec3> point_on_character(const AimPoint& at, const Surroundings& surroundings,
                                             EvaluationScratch& scratch);

}  // namespace mocapd
