#include "inputs/targets.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "motion/math.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr Seconds kSwing = 0.4_s;     ///< From one place to the next, when a target has jumped.
constexpr double kLeastJump = 0.3;    ///< Metres. A step is a jump if it is also far longer than the one before.
constexpr double kAcceleration = 60;  ///< Metres a second squared, which is 1.7 cm a tick at 60 Hz.

}  // namespace

/// Writes one target's tape. A point that moves smoothly is followed exactly, and one that is set less often than the
/// tick, or unevenly, is followed without a jolt.
class Targets::Follower : public Signal {
 public:
  Follower(std::shared_ptr<TargetTape> tape, TickRate rate, const glm::dvec3& point)
      : latest(point), tape_(std::move(tape)), period_(rate.seconds_in(1)), exchange_(point) {}

  /// One thread calls it at a time.
  void set(const glm::dvec3& point) {
    latest = point;
    while (!exchange_.try_publish(point, exchange_.open_tick())) {
    }
  }

  void write(const TapePosition& position, Clock::Time /*time*/) override {
    const glm::dvec3& wanted = exchange_.claim(position.tick);
    const double step = glm::distance(wanted, wanted_);
    const bool jumps = sample_.count == 0 || step > std::max(kLeastJump, 3 * last_step_);
    if (jumps && sample_.count < sample_.places.size()) {
      ages_[sample_.count] = 0_s;
      sample_.places[sample_.count++].point = wanted;
      velocity_ = glm::dvec3(0);
    }
    last_step_ = jumps ? 0 : std::max(step, 0.9 * last_step_);
    wanted_ = wanted;
    chase(sample_.places[sample_.count - 1].point);
    age_places();
    tape_->write(position) = sample_;
  }

  glm::dvec3 latest;  ///< It is for the thread that calls `set`.

 private:
  void chase(glm::dvec3& point) {
    const glm::dvec3 gap = wanted_ - point;
    const double distance = glm::length(gap);
    const double seconds = period_.count();
    // A point that is far behind has to hurry, or it would take longer than a jump.
    hurry_ = distance == 0 ? 0 : std::max(hurry_, 4 * distance / (kSwing.count() * kSwing.count()));
    const double change = std::max(kAcceleration, hurry_) * seconds;
    // This is the greatest speed from which it can still stop there, braking once a tick.
    const double speed =
        std::min(distance / seconds, std::sqrt(change * (change / 4 + 2 * distance / seconds)) - change / 2);
    const glm::dvec3 push = (distance > 0 ? gap * (speed / distance) : gap) - velocity_;
    velocity_ += push * (change / std::max(glm::length(push), change));
    point = glm::distance(velocity_ * seconds, gap) < 1e-9 ? wanted_ : point + velocity_ * seconds;
  }

  void age_places() {
    for (std::size_t index = 0; index < sample_.count; ++index) {
      ages_[index] += period_;
      sample_.places[index].share = eased(ages_[index] / kSwing);
    }
    if (sample_.count < 2 || ages_[1] < kSwing) return;
    std::shift_left(sample_.places.begin(), sample_.places.end(), 1);
    std::shift_left(ages_.begin(), ages_.end(), 1);
    --sample_.count;
  }

  std::shared_ptr<TargetTape> tape_;
  Seconds period_;
  TickExchange<glm::dvec3> exchange_;

  // The tick thread owns the rest.
  TargetSample sample_;
  std::array<Seconds, std::tuple_size_v<decltype(TargetSample::places)>> ages_{};
  glm::dvec3 wanted_{0};
  glm::dvec3 velocity_{0};
  double last_step_ = 0;  ///< Metres. It dies away slowly, since a sender may skip ticks.
  double hurry_ = 0;      ///< An acceleration.
};

Targets::Targets(TickRate rate, TargetTapes& target_tapes, Tapes& tapes)
    : rate_(rate), target_tapes_(target_tapes), tapes_(tapes) {}

Targets::~Targets() = default;

void Targets::set(const std::string& name, const glm::dvec3& point) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = followers_.find(name); known != followers_.end()) return known->second->set(point);
  if (followers_.size() == kMost) {
    throw InputError(Fault::Limit, fmt::format("there are {} targets, which is the limit", kMost), "target");
  }
  tapes_.add(followers_[name] = std::make_shared<Follower>(target_tapes_.tape_for(name), rate_, point));
}

std::vector<glm::dvec2> Targets::on_the_ground() const {
  const std::scoped_lock lock(mutex_);
  std::vector<glm::dvec2> points;
  points.reserve(followers_.size());
  for (const auto& [name, follower] : followers_) points.emplace_back(follower->latest.x, follower->latest.z);
  return points;
}

}  // namespace mocapd
