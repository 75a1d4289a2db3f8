#pragma once

// Changes to the space that a clip is in.

#include <optional>
#include <string_view>

#include "motion/clip.hpp"

namespace mocapd {

/// A direction along an axis, such as the one that is up in a file.
struct SignedAxis {
  int axis = 1;  ///< 0 is X.
  bool negative = false;

  /// From `x`, `y`, `z`, `-x`, `-y` or `-z`, in either case.
  static std::optional<SignedAxis> named(std::string_view name);
  std::string name() const;
  Vec3 vector() const;

  bool operator==(const SignedAxis&) const = default;
};

inline constexpr SignedAxis kYUp = {1, false};
inline constexpr SignedAxis kZUp = {2, false};

/// These multiply every length. Scale values are left as they are.
void scale_lengths(Skeleton& skeleton, float factor);
void scale_lengths(Clip& clip, float factor);

/// Moves the figure along `shift`, which is in the world.
void shift_figure(Clip& clip, const Vec3& shift);

/// Turns the world so that one axis becomes another.
class AxisChange {
 public:
  /// With `with_joints`, every joint's own axes turn as well, so that the rest pose stays upright and each channel
  /// keeps its meaning under a new name. Without it only the roots turn, which suits a rest pose that is upright along
  /// `to`.
  AxisChange(SignedAxis from, SignedAxis to, bool with_joints);

  glm::dvec3 operator()(const glm::dvec3& point) const { return glm::dmat3(turn_) * point; }
  void apply(Skeleton& skeleton) const;
  void apply(const Skeleton& skeleton, Pose& pose) const;
  void apply_to_scales(std::span<Vec3> scales) const;
  void apply(Clip& clip) const;

 private:
  bool is_none_;
  bool with_joints_;
  glm::mat3 turn_;  ///< Exact zeros and ones.
};

/// Reads position channels as additions to the offsets, as MakeHuman writes them.
void add_offsets_to_positions(Clip& clip);

/// Gives each joint whose offset is zero, and whose bone is in its position channels, that bone as its offset.
void take_offsets_from_positions(Clip& clip);

}  // namespace mocapd
