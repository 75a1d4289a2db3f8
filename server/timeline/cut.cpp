#include "timeline/cut.hpp"

#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr Seconds kShortestCut = 1e-4_s;

/// People work the length out from the rounded frame time in the file, which may be a little more than the true one.
constexpr double kFrameTimeRounding = 1e-4;

}  // namespace

Cut make_cut(std::shared_ptr<const Take> take, std::optional<Seconds> in, std::optional<Seconds> out) {
  const Clip& clip = *take->clip;
  const Seconds end = clip.duration();
  const auto refuse = [&](const char* field, Seconds time, std::string_view problem) {
    return InputError(
        Fault::OutOfRange,
        fmt::format("{} {} {}, which runs from 0 to {:.6g} s", time.count(), problem, take->file_name, end.count()),
        field);
  };
  // The last frame lasts for one frame time, so a time within that is the end.
  const Seconds latest =
      end + Seconds(std::min((1 + static_cast<double>(clip.frames()) * kFrameTimeRounding), 1.1) / clip.rate);
  for (const auto& [field, time] : {std::pair{"in", in}, std::pair{"out", out}}) {
    if (time && *time < 0_s) throw refuse(field, *time, "is before the start of");
    if (time && *time > latest) throw refuse(field, *time, "is past the end of");
  }

  const Seconds stop = std::min(out.value_or(end), end);
  const Seconds start = std::min(in.value_or(take->start < stop ? take->start : 0_s), end);
  if (stop - start < kShortestCut && clip.frames() > 1 && (in || out)) {
    if (in && (!out || *out > *in + kShortestCut)) throw refuse("in", *in, "leaves nothing to play of");
    throw refuse("out", *out, fmt::format("is not after the start of its cut, {}, in", start.count()));
  }
  return {std::move(take), start, stop};
}

}  // namespace mocapd
