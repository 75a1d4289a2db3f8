#include "motion/kernels.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

#include "motion/euler.hpp"

// Highway includes this file again for each instruction set. No loop here is wider than AVX2's eight floats.
#define HWY_DISABLED_TARGETS (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motion/kernels.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace mocapd::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kRowPadding>;
using Floats = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);

static_assert(sizeof(Quat) == 4 * sizeof(float) && offsetof(Quat, x) == 0, "quaternions are stored x y z w");

/// One quaternion in each lane.
struct Quats {
  Floats x, y, z, w;
};

HWY_INLINE Floats all(float value) { return hn::Set(kTag, value); }
HWY_INLINE Floats load(const float* row) { return hn::LoadU(kTag, row); }

HWY_INLINE Quats load_rows(const float* first, std::size_t count) {
  return {load(first), load(first + count), load(first + 2 * count), load(first + 3 * count)};
}

HWY_INLINE void store_row(Floats values, float* row, std::size_t left) {
  if (left >= kLanes) return hn::StoreU(values, kTag, row);
  std::array<float, kLanes> tail;
  hn::StoreU(values, kTag, tail.data());
  std::copy_n(tail.data(), left, row);
}

HWY_INLINE Quats load_quats(std::span<const Quat> from) {
  Quats q = {all(0), all(0), all(0), all(0)};  // GCC cannot inline its implicit constructor for NEON.
  std::array<float, 4 * kLanes> tail;
  const auto* floats = reinterpret_cast<const float*>(from.data());
  if (from.size() < kLanes) {
    tail.fill(0);
    std::memcpy(tail.data(), floats, from.size_bytes());
    floats = tail.data();
  }
  hn::LoadInterleaved4(kTag, floats, q.x, q.y, q.z, q.w);
  return q;
}

HWY_INLINE void store_quats(const Quats& q, std::span<Quat> to) {
  auto* floats = reinterpret_cast<float*>(to.data());
  if (to.size() >= kLanes) return hn::StoreInterleaved4(q.x, q.y, q.z, q.w, kTag, floats);
  std::array<float, 4 * kLanes> tail;
  hn::StoreInterleaved4(q.x, q.y, q.z, q.w, kTag, tail.data());
  std::memcpy(floats, tail.data(), to.size_bytes());
}

HWY_INLINE Floats dot(const Quats& a, const Quats& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

HWY_INLINE Quats multiply(const Quats& a, const Quats& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
          a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// sin(t a) / sin(a), as a power series in cos(a) - 1 (Eberly, "A Fast and Accurate Algorithm for Computing SLERP").
/// Its terms shrink by half or more, since the short arc keeps cos(a) above 0.
template <std::size_t Terms>
HWY_INLINE Floats slerp_weight(float t, Floats below_one) {
  Floats sum = all(1);
#pragma GCC unroll 16
  for (std::size_t term = Terms; term > 0; --term) {
    const auto n = static_cast<float>(term);
    sum = hn::MulAdd(sum * below_one, all((t * t - n * n) * (1 / (n * (2 * n + 1)))), all(1));
  }
  return sum * all(t);
}

void slerp(const float* from, const float* to, float t, std::span<Quat> out) {
  const std::size_t count = out.size();
  for (std::size_t at = 0; at < count; at += kLanes) {
    const Quats a = load_rows(from + at, count);
    const Quats b = load_rows(to + at, count);
    const Floats cosine = dot(a, b);
    const Floats below_one = hn::Abs(cosine) - all(1);
    // Neighbouring frames are nearly always within 20 degrees, where two terms give all the precision of a float.
    const auto far = hn::And(hn::Lt(below_one, all(-0.015F)), hn::FirstN(kTag, count - at));
    const bool near = hn::AllFalse(kTag, far);
    const Floats of_a = near ? slerp_weight<2>(1 - t, below_one) : slerp_weight<16>(1 - t, below_one);
    const Floats of_b = hn::CopySign(near ? slerp_weight<2>(t, below_one) : slerp_weight<16>(t, below_one), cosine);
    store_quats({a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b, a.w * of_a + b.w * of_b},
                out.subspan(at));
  }
}

HWY_INLINE Quats about_axis(const float* degrees, const float* axis, std::size_t count) {
  const Floats angle = load(degrees);
  const Floats half = (angle - all(720) * hn::Round(angle * all(1.0F / 720))) * all(static_cast<float>(kPi / 360));
  const Floats sine = hn::Sin(kTag, half);
  return {load(axis) * sine, load(axis + count) * sine, load(axis + 2 * count) * sine, hn::Cos(kTag, half)};
}

void compose_rotations(const float* degrees, const float* axes, std::size_t count, float* out) {
  for (std::size_t at = 0; at < count; at += kLanes) {
    Quats q = about_axis(degrees + at, axes + at, count);
    for (std::size_t n = 1; n < 3; ++n) {
      q = multiply(q, about_axis(degrees + n * count + at, axes + 3 * n * count + at, count));
    }
    store_row(q.x, out + at, count - at);
    store_row(q.y, out + count + at, count - at);
    store_row(q.z, out + 2 * count + at, count - at);
    store_row(q.w, out + 3 * count + at, count - at);
  }
}

void add_rotations(const float* a, float weight_a, const float* b, float weight_b, std::span<Quat> rotations) {
  const std::size_t count = rotations.size();
  for (std::size_t at = 0; at < count; at += kLanes) {
    const Floats x = load(a + at) * all(weight_a) + load(b + at) * all(weight_b);
    const Floats y = load(a + count + at) * all(weight_a) + load(b + count + at) * all(weight_b);
    const Floats z = load(a + 2 * count + at) * all(weight_a) + load(b + 2 * count + at) * all(weight_b);
    // tan(angle / 4) / angle, from its series, gives a unit quaternion with no root and no sine.
    const Floats square = x * x + y * y + z * z;
    const Floats s = square * all(1.0F / 16);
    const Floats ratio =
        all(0.25F) * (all(1) + s * (all(1.0F / 3) + s * (all(2.0F / 15) + s * (all(17.0F / 315) + s * all(0.028F)))));
    const Floats twice = all(2) / (all(1) + ratio * ratio * square);
    const Floats scale = ratio * twice;
    const Quats turn = {x * scale, y * scale, z * scale, twice - all(1)};
    store_quats(multiply(turn, load_quats(rotations.subspan(at))), rotations.subspan(at));
  }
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

/// From [-360, 360] to (-180, 180].
HWY_INLINE Floats wrapped(Floats degrees) {
  return degrees - hn::IfThenElseZero(hn::Gt(degrees, all(180)), all(360)) +
         hn::IfThenElseZero(hn::Le(degrees, all(-180)), all(360));
}

/// At gimbal lock one half angle is free, and is taken as 0. The other is then known up to a half turn.
HWY_INLINE Floats half_angle(Floats degrees, hn::Mask<Tag> is_free, hn::Mask<Tag> other_is_free) {
  const Floats half_turns = hn::IfThenElseZero(other_is_free, hn::Round(degrees * all(1.0F / 180)));
  return hn::IfThenZeroElse(is_free, degrees - all(180) * half_turns);
}

/// As `to_euler`, from the half sum and half difference of the outer angles.
void zxy_degrees(std::span<const Quat> rotations, float* out, std::size_t stride) {
  for (std::size_t at = 0; at < rotations.size(); at += kLanes) {
    const Quats q = load_quats(rotations.subspan(at));
    const Floats plus = hn::Sqrt((q.w + q.x) * (q.w + q.x) + (q.z + q.y) * (q.z + q.y));
    const Floats minus = hn::Sqrt((q.w - q.x) * (q.w - q.x) + (q.z - q.y) * (q.z - q.y));
    const auto sum_is_free = hn::Lt(plus, all(kGimbalLock));
    const auto difference_is_free = hn::Lt(minus, all(kGimbalLock));
    const Floats sum = half_angle(degrees_of(q.z + q.y, q.w + q.x), sum_is_free, difference_is_free);
    const Floats difference = half_angle(degrees_of(q.z - q.y, q.w - q.x), difference_is_free, sum_is_free);

    std::array<float, 3 * kLanes> angles;
    hn::StoreInterleaved3(all(2) * degrees_of(plus, minus) - all(90), wrapped(sum - difference),
                          wrapped(sum + difference), kTag, angles.data());
    for (std::size_t lane = 0; lane < std::min(kLanes, rotations.size() - at); ++lane) {
      std::copy_n(&angles[3 * lane], 3, out + (at + lane) * stride);
    }
  }
}

}  // namespace mocapd::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mocapd::kernels {

HWY_EXPORT(slerp);
HWY_EXPORT(compose_rotations);
HWY_EXPORT(add_rotations);
HWY_EXPORT(zxy_degrees);

void slerp(const float* from, const float* to, float t, std::span<Quat> out) {
  HWY_DYNAMIC_DISPATCH(slerp)(from, to, t, out);
}

void compose_rotations(const float* degrees, const float* axes, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(compose_rotations)(degrees, axes, count, out);
}

void add_rotations(const float* a, float weight_a, const float* b, float weight_b, std::span<Quat> rotations) {
  HWY_DYNAMIC_DISPATCH(add_rotations)(a, weight_a, b, weight_b, rotations);
}

void zxy_degrees(std::span<const Quat> rotations, float* out, std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(zxy_degrees)(rotations, out, stride);
}

void select_instruction_set() { slerp(nullptr, nullptr, 0, {}); }

}  // namespace mocapd::kernels
#endif
