#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "motion/kernels.hpp"

namespace mocapd {

/// Whether two values differ by no more than the rounding of floats.
inline bool is_same_value(float a, float b) { return a == b; }
inline bool is_same_value(const Vec3& a, const Vec3& b) { return glm::dot(a - b, a - b) <= 1e-13F * glm::dot(a, a); }
inline bool is_same_value(const Quat& a, const Quat& b) {
  const Quat gap = glm::dot(a, b) < 0 ? a + b : a - b;
  return glm::dot(gap, gap) <= 2e-13F;
}

/// A value for each of some columns, frame after frame. A column that never changes is stored once.
///
/// In each frame the moving columns make one row for each float of a Value, such as every x and then every y. Vector
/// instructions read those rows directly.
template <class Value>
class TrackTable {
 public:
  using Columns = std::vector<std::size_t>;  ///< In rising order.

  TrackTable() = default;

  /// Only the columns in `free` may ever differ from `still`. None of them has room for each frame yet.
  TrackTable(std::vector<Value> still, Columns free, std::size_t frames)
      : frames_(frames), still_(std::move(still)), free_(std::move(free)) {
    lay_out({});
  }

  std::span<const std::size_t> free() const { return free_; }
  std::span<const std::size_t> moving() const { return moving_; }
  std::span<const std::size_t> resting() const { return resting_; }

  /// What each column holds unless it is moving.
  std::span<const Value> still() const { return still_; }
  std::span<Value> still() { return still_; }

  float* rows(std::size_t frame) { return &rows_[frame * kFloats * moving_.size()]; }
  const float* rows(std::size_t frame) const { return &rows_[frame * kFloats * moving_.size()]; }
  std::span<const float> rows_from(std::size_t first, std::size_t last) const { return {rows(first), rows(last + 1)}; }

  /// `track` is an index into `moving`.
  Value get(std::size_t frame, std::size_t track) const {
    std::array<float, kFloats> parts{};
    for (std::size_t part = 0; part < kFloats; ++part) parts[part] = rows(frame)[part * moving_.size() + track];
    return std::bit_cast<Value>(parts);
  }

  void set(std::size_t frame, std::size_t track, const Value& value) {
    const auto parts = std::bit_cast<std::array<float, kFloats>>(value);
    for (std::size_t part = 0; part < kFloats; ++part) rows(frame)[part * moving_.size() + track] = parts[part];
  }

  /// The index of a column in `moving`, or the size of that if it is not there.
  std::size_t track_of(std::size_t column) const {
    const auto found = std::ranges::lower_bound(moving_, column);
    return found != moving_.end() && *found == column ? static_cast<std::size_t>(found - moving_.begin())
                                                      : moving_.size();
  }

  /// Frames are first written in order. A column gets room for each frame once it is seen to change.
  template <class ValueOf>
  void write(std::size_t frame, ValueOf value_of) {
    assert(frame <= written_ && frame < frames_);
    Columns started;
    for (const std::size_t column : resting_) {
      const Value value = value_of(column);
      if (written_ == 0) still_[column] = value;
      if (!is_same_value(still_[column], value)) started.push_back(column);
    }
    if (!started.empty()) lay_out(copied_ < kMostCopied ? with_moving(started) : free_);
    for (std::size_t track = 0; track < moving_.size(); ++track) set(frame, track, value_of(moving_[track]));
    written_ = std::max(written_, frame + 1);
  }

  /// Gives these columns room in every frame, for a caller that fills in all of the `rows` in place of `write`.
  void open_rows(Columns columns) {
    assert(written_ == 0);
    lay_out(std::move(columns));
    written_ = frames_;
  }

  /// Frees the room of the moving columns that never change after all.
  void drop_unchanging() {
    Columns changing = changing_columns();
    if (changing.size() == moving_.size()) return;
    for (std::size_t track = 0; track < moving_.size(); ++track) still_[moving_[track]] = get(0, track);
    lay_out(std::move(changing));
  }

  std::size_t bytes() const { return bytes_with(moving_.size()); }
  /// What `bytes` would be after `drop_unchanging`.
  std::size_t least_bytes() const { return bytes_with(changing_columns().size()); }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a Value may be one float.
  static constexpr std::size_t kFloats = sizeof(Value) / sizeof(float);

  /// Making room copies the frames so far. After this many values, every free column gets room at once.
  static constexpr std::size_t kMostCopied = 100'000'000;

  std::size_t bytes_with(std::size_t tracks) const { return (frames_ * tracks + still_.size()) * sizeof(Value); }

  Columns with_moving(const Columns& more) const {
    Columns all(moving_.size() + more.size());
    std::ranges::merge(moving_, more, all.begin());
    return all;
  }

  Columns changing_columns() const {
    std::vector<std::pair<std::size_t, Value>> unchanged;
    unchanged.reserve(moving_.size());
    for (std::size_t track = 0; track < moving_.size(); ++track) unchanged.emplace_back(track, get(0, track));
    for (std::size_t frame = 1; frame < frames_ && !unchanged.empty(); ++frame) {
      std::erase_if(unchanged,
                    [&](const auto& first) { return !is_same_value(first.second, get(frame, first.first)); });
    }
    Columns changing = moving_;
    for (const auto& [track, value] : unchanged) std::erase(changing, moving_[track]);
    return changing;
  }

  void lay_out(Columns moving) {
    TrackTable old;
    const std::size_t floats = frames_ * kFloats * moving.size();
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    old.rows_ = std::exchange(rows_, std::make_unique_for_overwrite<float[]>(floats + kernels::kRowPadding));
    old.moving_ = std::exchange(moving_, std::move(moving));
    std::fill_n(&rows_[floats], kernels::kRowPadding, 0.0F);

    resting_.clear();
    std::ranges::set_difference(free_, moving_, std::back_inserter(resting_));
    Columns old_tracks;
    for (const std::size_t column : moving_) old_tracks.push_back(old.track_of(column));
    for (std::size_t frame = 0; frame < written_; ++frame) {
      for (std::size_t track = 0; track < moving_.size(); ++track) {
        const bool had_room = old_tracks[track] < old.moving_.size();
        set(frame, track, had_room ? old.get(frame, old_tracks[track]) : still_[moving_[track]]);
      }
    }
    copied_ += written_ * moving_.size();
  }

  std::size_t frames_ = 0;
  std::vector<Value> still_;
  Columns moving_;
  std::unique_ptr<float[]> rows_;  // NOLINT(modernize-avoid-c-arrays): not zeroed, unlike a vector.
  Columns resting_;                ///< Those that are free and not moving.

  // Only writing needs these.
  Columns free_;
  std::size_t written_ = 0;
  std::size_t copied_ = 0;
};

}  // namespace mocapd
