// The maths of math.hpp on vector registers, with one value in each lane. No lane's result depends on another's.

// Highway has this file read again for each instruction set.
#if defined(MOCAPD_MOTION_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef MOCAPD_MOTION_LANES
#undef MOCAPD_MOTION_LANES
#else
#define MOCAPD_MOTION_LANES
#endif

#include <array>
#include <cstddef>

// clang-format off
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

#include "motion/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace mocapd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kernels::kMostLanes>;
using Floats = hn::Vec<Tag>;
using Flags = hn::Mask<Tag>;
constexpr Tag kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);

static_assert(sizeof(Quat) == 4 * sizeof(float) && offsetof(Quat, x) == 0, "quaternions are stored x y z w");

// These are always made with all of their members, since GCC cannot inline their implicit constructors for NEON.

struct Vec3s {
  Floats x, y, z;
};

/// A quaternion, or any other four floats.
struct Quats {
  Floats x, y, z, w;
};

struct Transforms {
  Vec3s position;
  Quats rotation;
};

HWY_INLINE Floats all(float value) { return hn::Set(kTag, value); }
HWY_INLINE Vec3s all(const Vec3& v) { return {all(v.x), all(v.y), all(v.z)}; }
HWY_INLINE Quats all(const Quat& q) { return {all(q.x), all(q.y), all(q.z), all(q.w)}; }
HWY_INLINE Floats load(const float* row) { return hn::LoadU(kTag, row); }

// Four floats from a place of each lane's own, and back. `place(lane)` points to the first of them.

#if HWY_TARGET == HWY_SCALAR

template <class Place>
HWY_INLINE Quats gather(const Place& place) {
  const float* four = place(0);
  return {all(four[0]), all(four[1]), all(four[2]), all(four[3])};
}

template <class Place>
HWY_INLINE void scatter(const Quats& q, const Place& place) {
  hn::StoreInterleaved4(q.x, q.y, q.z, q.w, kTag, place(0));
}

#else

/// Turns over each square of four by four floats.
HWY_INLINE Quats transposed(const Quats& q) {
  const Floats a = hn::InterleaveLower(kTag, q.x, q.z);
  const Floats b = hn::InterleaveLower(kTag, q.y, q.w);
  const Floats c = hn::InterleaveUpper(kTag, q.x, q.z);
  const Floats d = hn::InterleaveUpper(kTag, q.y, q.w);
  return {hn::InterleaveLower(kTag, a, b), hn::InterleaveUpper(kTag, a, b), hn::InterleaveLower(kTag, c, d),
          hn::InterleaveUpper(kTag, c, d)};
}

/// Those of `lane`, and of every fourth lane after it.
template <class Part, class Place>
HWY_INLINE hn::Vec<Part> load_fours(const Place& place, std::size_t lane) {
  constexpr std::size_t kCount = hn::MaxLanes(Part());
  if constexpr (kCount == 4) {
    return hn::LoadU(Part(), place(lane));
  } else {
    using Half = hn::Half<Part>;
    return hn::Combine(Part(), load_fours<Half>(place, lane + kCount / 2), load_fours<Half>(place, lane));
  }
}

template <class Part, class Place>
HWY_INLINE void store_fours(hn::Vec<Part> fours, const Place& place, std::size_t lane) {
  constexpr std::size_t kCount = hn::MaxLanes(Part());
  if constexpr (kCount == 4) {
    hn::StoreU(fours, Part(), place(lane));
  } else {
    using Half = hn::Half<Part>;
    store_fours<Half>(hn::LowerHalf(Half(), fours), place, lane);
    store_fours<Half>(hn::UpperHalf(Half(), fours), place, lane + kCount / 2);
  }
}

template <class Place>
HWY_INLINE Quats gather(const Place& place) {
  return transposed(
      {load_fours<Tag>(place, 0), load_fours<Tag>(place, 1), load_fours<Tag>(place, 2), load_fours<Tag>(place, 3)});
}

template <class Place>
HWY_INLINE void scatter(const Quats& q, const Place& place) {
  const Quats fours = transposed(q);
  store_fours<Tag>(fours.x, place, 0);
  store_fours<Tag>(fours.y, place, 1);
  store_fours<Tag>(fours.z, place, 2);
  store_fours<Tag>(fours.w, place, 3);
}

#endif

HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) { return hn::Min(hn::Max(value, low), high); }
HWY_INLINE Floats mix(Floats a, Floats b, Floats share) { return a + (b - a) * share; }
HWY_INLINE bool any(Flags flags) { return !hn::AllFalse(kTag, flags); }

HWY_INLINE Floats smoothstep(float low, float high, Floats value) {
  const Floats t = clamp((value - all(low)) * all(1 / (high - low)), all(0), all(1));
  return t * t * (all(3) - all(2) * t);
}

/// atan2 in degrees, from its series about the nearest axis or diagonal, on which it is exact.
HWY_INLINE Floats degrees_of(Floats y, Floats x) {
  const Floats low = hn::Min(hn::Abs(x), hn::Abs(y));
  const Floats high = hn::Max(hn::Max(hn::Abs(x), hn::Abs(y)), all(1e-30F));
  const Floats from_diagonal = hn::IfThenElseZero(hn::Gt(low, all(0.41421356F) * high), all(1));
  const Floats t = (low - from_diagonal * high) / (high + from_diagonal * low);
  Floats series = all(0);
#pragma GCC unroll 8
  for (int odd = 15; odd > 0; odd -= 2) {
    series = hn::NegMulAdd(series, t * t, all(static_cast<float>(to_degrees(1) / odd)));
  }
  Floats angle = t * series + from_diagonal * all(45);
  angle = hn::IfThenElse(hn::Gt(hn::Abs(y), hn::Abs(x)), all(90) - angle, angle);
  return hn::CopySign(hn::IfThenElse(hn::Lt(x, all(0)), all(180) - angle, angle), y);
}

HWY_INLINE Vec3s operator+(const Vec3s& a, const Vec3s& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vec3s operator-(const Vec3s& a, const Vec3s& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vec3s operator*(const Vec3s& v, Floats scale) { return {v.x * scale, v.y * scale, v.z * scale}; }
HWY_INLINE Floats dot(const Vec3s& a, const Vec3s& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Floats length(const Vec3s& v) { return hn::Sqrt(dot(v, v)); }
HWY_INLINE Vec3s mix(const Vec3s& a, const Vec3s& b, Floats share) { return a + (b - a) * share; }
HWY_INLINE Vec3s across(const Vec3s& v, const Vec3s& axis) { return v - axis * dot(v, axis); }

HWY_INLINE Vec3s cross(const Vec3s& a, const Vec3s& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Zero where it is too short to have one.
HWY_INLINE Vec3s direction_of(const Vec3s& v) {
  const Floats size = length(v);
  return v * hn::IfThenElseZero(hn::Gt(size, all(1e-12F)), all(1) / size);
}

HWY_INLINE Vec3s choose(Flags flags, const Vec3s& yes, const Vec3s& no) {
  return {hn::IfThenElse(flags, yes.x, no.x), hn::IfThenElse(flags, yes.y, no.y), hn::IfThenElse(flags, yes.z, no.z)};
}

HWY_INLINE Vec3s vector_part(const Quats& q) { return {q.x, q.y, q.z}; }
HWY_INLINE Quats quats_of(Floats w, const Vec3s& v) { return {v.x, v.y, v.z, w}; }
HWY_INLINE Quats conjugate(const Quats& q) { return {hn::Neg(q.x), hn::Neg(q.y), hn::Neg(q.z), q.w}; }
HWY_INLINE Floats dot(const Quats& a, const Quats& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

HWY_INLINE Quats choose(Flags flags, const Quats& yes, const Quats& no) {
  return quats_of(hn::IfThenElse(flags, yes.w, no.w), choose(flags, vector_part(yes), vector_part(no)));
}

HWY_INLINE Quats normalized(const Quats& q) {
  const Floats scale = all(1) / hn::Sqrt(dot(q, q));
  return quats_of(q.w * scale, vector_part(q) * scale);
}

HWY_INLINE Quats operator*(const Quats& a, const Quats& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
          a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

HWY_INLINE Vec3s operator*(const Quats& q, const Vec3s& v) {
  const Vec3s twice = cross(vector_part(q), v + v);
  return v + twice * q.w + cross(vector_part(q), twice);
}

HWY_INLINE Vec3s operator*(const Transforms& a, const Vec3s& point) { return a.position + a.rotation * point; }
HWY_INLINE Transforms operator*(const Transforms& a, const Transforms& b) {
  return {a * b.position, a.rotation * b.rotation};
}

/// `axis` has unit length, unless the angle is 0.
HWY_INLINE Quats angle_axis(Floats angle, const Vec3s& axis) {
  const Floats half = angle * all(0.5F);
  return quats_of(hn::Cos(kTag, half), axis * hn::Sin(kTag, half));
}

HWY_INLINE Quats from_rotation_vector(const Vec3s& v) { return angle_axis(length(v), direction_of(v)); }

HWY_INLINE Quats roll(const Vec3s& axis, const Vec3s& from, const Vec3s& to) {
  const Floats sine = dot(axis, cross(from, to));
  const Floats cosine = dot(across(from, axis), to);
  const Floats size = hn::Sqrt(sine * sine + cosine * cosine);
  const Quats turn =
      choose(hn::Gt(cosine, all(0)), quats_of(size + cosine, axis * sine), quats_of(sine, axis * (size - cosine)));
  return choose(hn::Lt(size, all(1e-18F)), all(kNoRotation), normalized(turn));
}

HWY_INLINE Quats swing(const Vec3s& from, const Vec3s& to) {
  const Floats lengths = hn::Sqrt(dot(from, from) * dot(to, to));
  const Floats w = lengths + dot(from, to);
  const Vec3s aside = choose(hn::Gt(hn::Abs(from.x), hn::Abs(from.z)), Vec3s{hn::Neg(from.y), from.x, all(0)},
                             Vec3s{all(0), hn::Neg(from.z), from.y});
  const Quats turn = choose(hn::Gt(w, all(1e-6F) * lengths), quats_of(w, cross(from, to)), quats_of(all(0), aside));
  return choose(hn::Lt(lengths, all(1e-18F)), all(kNoRotation), normalized(turn));
}

}  // namespace mocapd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
