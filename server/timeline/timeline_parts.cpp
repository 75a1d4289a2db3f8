#include "timeline/timeline_parts.hpp"

#include <cmath>

#include <fmt/format.h>

#include "support/cancellation.hpp"

namespace mocapd {

namespace {

/// In tenths of a micrometre or a microradian.
/// That is coarse enough to hide the rounding that a placement has from all that comes before it.
std::int64_t in_steps(double value) { return std::llround(value * 1e7); }

}  // namespace

template <class Table, class Make>
const auto& PartMaker::get(Table TimelineParts::*table, const typename Table::Key& key, Make make) {
  return (parts_.*table).get(key, earlier_.*table, [&] {
    throw_if_cancelled(stop_);
    ++parts_.made_;
    return make();
  });
}

void PartMaker::reserve(std::size_t items) {
  parts_.cuts_.reserve(items);
  parts_.turns_.reserve(items);
  parts_.costs_.reserve(items);
  parts_.seams_.reserve(items);
}

const PreparedCut* PartMaker::prepared(const Cut& cut) {
  const auto make = [&] {
    const Course course = course_of(rig_, cut);
    return std::make_shared<const PreparedCut>(PreparedCut{cut, course, {rig_, cut, course}});
  };
  return get(&TimelineParts::cuts_, {cut.take.get(), cut.in.count(), cut.out.count(), cut.speed, cut.hold.count()},
             make)
      .get();
}

Join PartMaker::best_join(const Cut& from, Seconds out_slack, const Cut& to, Seconds in_slack) {
  // Where `from` starts is not a part of the key, or snapping one item would be felt all down the playlist.
  return get(&TimelineParts::snaps_,
             {from.take.get(), from.out.count(), from.speed, from.hold.count(), out_slack.count(), in_slack.count(),
              to.take.get(), to.in.count(), to.out.count(), to.speed, to.hold.count()},
             [&] { return best_join_near(rig_, from, out_slack, to, in_slack); });
}

double PartMaker::turn(const PreparedCut& from, const PreparedCut& to) {
  return get(&TimelineParts::turns_, {&from, &to}, [&] {
    const Cut unheld{from.take, from.in, from.out, from.speed};
    return turn_at_seam(rig_, unheld, from.course, to, to.course);
  });
}

double PartMaker::cost(const PreparedCut& from, const PreparedCut& to) {
  return get(&TimelineParts::costs_, {&from, &to}, [&] { return join_cost(rig_, from, to); });
}

const Seam* PartMaker::seam(const PreparedCut& from, const PreparedCut& to, const Placement& into, const Blend& blend) {
  const auto make = [&] {
    const double turn = yaw_between(from.headings.at(from.out), into.rotation() * to.headings.at(to.in));
    return std::make_shared<const Seam>(Junction{&rig_, &from, &to, into}, blend, turn);
  };
  return get(&TimelineParts::seams_,
             {&from, &to, in_steps(into.yaw()), in_steps(into.shift().x), in_steps(into.shift().y), blend.kind,
              blend.seconds.value_or(kForever).count()},
             make)
      .get();
}

std::shared_ptr<const Walk> PartMaker::walk(const Cut* before, const Placement& placement, const WalkPlanner& planner,
                                            const Mark& mark, const std::function<Walk()>& plan) {
  const auto text_of = [](const GroundPoint& point) {
    return fmt::format(" {},{}", in_steps(point.x), in_steps(point.y));
  };
  std::string text = fmt::format("{} {} {}{}{}", in_steps(placement.yaw()), mark.yaw.value_or(NAN),
                                 mark.pace.value_or(0), text_of(placement.shift()), text_of(*mark.to));
  for (const GroundPoint& point : mark.via) text += text_of(point);
  if (mark.faced) text += " facing" + text_of(*mark.faced);
  return get(&TimelineParts::walks_, {before, &planner, text}, [&] { return std::make_shared<const Walk>(plan()); });
}

}  // namespace mocapd
