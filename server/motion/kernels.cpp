#include "motion/kernels.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "motion/euler.hpp"
#include "motion/lane_targets.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motion/kernels.cpp"
#include <hwy/foreach_target.h>

#include "motion/lanes.inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mocapd::kernels::HWY_NAMESPACE {

using namespace mocapd::HWY_NAMESPACE;

HWY_INLINE Quats load_rows(const float* first, std::size_t count) {
  return {load(first), load(first + count), load(first + 2 * count), load(first + 3 * count)};
}

HWY_INLINE void store_row(Floats values, float* row, std::size_t left) {
  if (left >= kLanes) return hn::StoreU(values, kTag, row);
  std::array<float, kLanes> tail;
  hn::StoreU(values, kTag, tail.data());
  std::copy_n(tail.data(), left, row);
}

/// The lanes that are past the end repeat the last one.
HWY_INLINE Quats load_quats(std::span<const Quat> from) {
  if (from.size() >= kLanes) return gather([&](std::size_t lane) { return &from[lane].x; });
  return gather([&](std::size_t lane) { return &from[std::min(lane, from.size() - 1)].x; });
}

/// Of the first `count` lanes, or of all if there are no more.
template <class Place>
HWY_INLINE void store_first(const Quats& q, std::size_t count, const Place& place) {
  if (count >= kLanes) return scatter(q, place);
  std::array<float, 4> spare;
  scatter(q, [&](std::size_t lane) { return lane < count ? place(lane) : spare.data(); });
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

void slerp(const float* from, const float* to, float t, std::span<const std::size_t> places, std::span<Quat> out) {
  const std::size_t count = places.size();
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
    store_first(quats_of(a.w * of_a + b.w * of_b, vector_part(a) * of_a + vector_part(b) * of_b), count - at,
                [&](std::size_t lane) { return &out[places[at + lane]].x; });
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
      q = q * about_axis(degrees + n * count + at, axes + 3 * n * count + at, count);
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
    store_first(turn * load_quats(rotations.subspan(at)), count - at,
                [&](std::size_t lane) { return &rotations[at + lane].x; });
  }
}

/// From [-360, 360] to (-180, 180].
HWY_INLINE Floats wrapped(Floats degrees) {
  return degrees - hn::IfThenElseZero(hn::Gt(degrees, all(180)), all(360)) +
         hn::IfThenElseZero(hn::Le(degrees, all(-180)), all(360));
}

/// At gimbal lock one half angle is free, and is taken as 0. The other is then known up to a half turn.
HWY_INLINE Floats half_angle(Floats degrees, Flags is_free, Flags other_is_free) {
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

/// `left_out` is the largest component, and `is_flagged` gives the word its top bit.
HWY_INLINE hn::Vec<hn::Rebind<std::uint16_t, Tag>> packed_word(Floats part, Floats left_out, Flags is_flagged) {
  const Floats scale = hn::CopySign(all(kPackedZero * std::numbers::sqrt2_v<float>), left_out);
  const Floats level = hn::Round(clamp(part * scale + all(kPackedZero), all(0), all(2 * kPackedZero)));
  return hn::DemoteTo(hn::Rebind<std::uint16_t, Tag>(),
                      hn::NearestInt(level + hn::IfThenElseZero(is_flagged, all(32768))));
}

void pack_rotations(std::span<const Quat> rotations, std::uint16_t* words) {
  for (std::size_t at = 0; at < rotations.size(); at += kLanes) {
    const Quats q = load_quats(rotations.subspan(at));
    // Of two that are as large as each other, the first is left out.
    const Flags y_beats_x = hn::Gt(hn::Abs(q.y), hn::Abs(q.x));
    const Flags w_beats_z = hn::Gt(hn::Abs(q.w), hn::Abs(q.z));
    const Floats early = hn::IfThenElse(y_beats_x, q.y, q.x);
    const Floats late = hn::IfThenElse(w_beats_z, q.w, q.z);
    const Flags is_late = hn::Gt(hn::Abs(late), hn::Abs(early));
    const Flags is_w = hn::And(is_late, w_beats_z);
    const Floats largest = hn::IfThenElse(is_late, late, early);

    std::array<std::uint16_t, 3 * kLanes> packed;
    hn::StoreInterleaved3(packed_word(hn::IfThenElse(hn::Or(is_late, y_beats_x), q.x, q.y), largest,
                                      hn::Or(is_w, hn::AndNot(is_late, y_beats_x))),
                          packed_word(hn::IfThenElse(is_late, q.y, q.z), largest, is_late),
                          packed_word(hn::IfThenElse(is_w, q.z, q.w), largest, hn::FirstN(kTag, 0)),
                          hn::Rebind<std::uint16_t, Tag>(), packed.data());
    std::copy_n(packed.data(), 3 * std::min(kLanes, rotations.size() - at), words + 3 * at);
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
HWY_EXPORT(pack_rotations);

void slerp(const float* from, const float* to, float t, std::span<const std::size_t> places, std::span<Quat> out) {
  HWY_DYNAMIC_DISPATCH(slerp)(from, to, t, places, out);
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

void pack_rotations(std::span<const Quat> rotations, std::uint16_t* words) {
  HWY_DYNAMIC_DISPATCH(pack_rotations)(rotations, words);
}

void select_instruction_set() { pack_rotations({}, nullptr); }

}  // namespace mocapd::kernels
#endif
