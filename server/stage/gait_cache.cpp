#include "stage/gait_cache.hpp"

#include <fmt/format.h>

#include "motion/channels.hpp"
#include "support/cancellation.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr Seconds kLongestIdleItem = 600_s;

const GaitSettings& settings_of_gait(const Library& library, const std::string& name) {
  const std::map<std::string, GaitSettings>& gaits = library.config().gaits;
  if (const auto found = gaits.find(name); found != gaits.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(gaits.size());
  for (const auto& [known, settings] : gaits) names.push_back(known);
  throw InputError(Fault::NotConfigured,
                   fmt::format("no gait is named {}; {}", in_quotes(name),
                               gaits.empty() ? R"(the stage has no "gaits")" : suggestion(name, names)));
}

/// Whoever asks for a gait is not where it is written, so an error names the place in the stage file.
template <class Make>
auto about_gait(const std::string& name, Make make) {
  try {
    return under_path(join_path("gaits", name), make);
  } catch (const InputError& error) {
    throw InputError(error.fault(), error.what());
  }
}

void check_has_legs(const Rig& rig) {
  if (rig.humanoid && rig.humanoid->leg_length() > 0) return;
  throw InputError(Fault::RigMismatch, fmt::format("only a humanoid can walk by it, and {} lacks {}", rig.file_name,
                                                   rig.humanoid ? "legs" : list_of(rig.missing_bones)));
}

Cut as_one_cut(const Timeline& timeline) {
  const Rig& rig = timeline.rig();
  const Take& first = *timeline.takes().front();
  Skeleton skeleton = first.clip->skeleton;
  for (Joint& joint : skeleton.joints) gain_channels(joint, kRotationChannels);  // A seam may turn any of them.
  for (const JointIndex carrier : rig.carriers) gain_channels(skeleton[carrier], kPositionChannels);

  const double rate = std::clamp(first.clip->rate, 30.0, 60.0);
  const auto frames = static_cast<std::size_t>(timeline.duration().count() * rate + 1e-6) + 1;
  const auto clip = std::make_shared<Clip>(Clip{skeleton, rate, Tracks(skeleton, frames)});
  Figure figure(rest_pose(rig.skeleton));
  for (std::size_t frame = 0; frame < frames; ++frame) {
    timeline.sample(timeline.moment_after(clip->time_of(frame)), {}, figure);
    clip->tracks.write(frame, figure.pose);
  }
  return {std::make_shared<const Take>(Take{first.file_name, clip, 0_s, first.toe_heights}), 0_s, clip->duration()};
}

/// What `make` gives, unless the map has one that is still in use.
template <class Map, class Make>
auto shared_from(Map& map, std::mutex& mutex, const typename Map::key_type& key, Make make) {
  std::unique_lock lock(mutex);
  if (auto known = map[key].lock()) return known;
  lock.unlock();
  auto made = make();
  lock.lock();
  std::erase_if(map, [](const auto& entry) { return entry.second.expired(); });
  if (auto known = map[key].lock()) return known;  // Another thread was quicker.
  map[key] = made;
  return made;
}

}  // namespace

std::shared_ptr<const Gait> GaitCache::named(const std::string& name, const Target& target) {
  const Library& library = target.library;
  const GaitSettings& settings = settings_of_gait(library, name);
  return about_gait(name, [&] {
    check_has_legs(*target.rig);
    std::array<std::vector<Cut>, 2> cuts;
    const auto add = [&](const GaitSettings::Part& part) {
      for (const std::string& clip : clips_matching(library, part.clip)) {
        throw_if_cancelled(target.stop);
        if (cuts[0].size() == kMostGaitClips) {
          throw InputError(Fault::Limit, fmt::format("the gait has more than the limit of {} clips", kMostGaitClips));
        }
        const std::shared_ptr<const Capture> capture = library.find(clip, target.stop).capture;
        for (std::size_t mirrored = 0; mirrored < (settings.mirror ? 2U : 1U); ++mirrored) {
          const auto take = takes_.get(capture, target.rig, mirrored == 1, target.fingers, library.budget());
          cuts[mirrored].push_back(make_cut(take, part.in, part.out));
        }
      }
    };
    for (std::size_t index = 0; index < settings.clips.size(); ++index) {
      under_index("clips", index, [&] { add(settings.clips[index]); });
    }
    return gait_of(target, cuts[0], cuts[1]);
  });
}

std::shared_ptr<const Gait> GaitCache::of_cycle(const Item& item, const Target& target) {
  under_path("to", [&] { check_has_legs(*target.rig); });
  const auto cut_of = [&](bool mirrored) {
    return make_cut(takes_.get(item.capture, target.rig, mirrored, target.fingers, target.library.budget()), item.in,
                    item.out);
  };
  const std::array cuts = {cut_of(item.mirror), cut_of(!item.mirror)};
  return under_path("clip", [&] { return gait_of(target, std::span(cuts).first(1), std::span(cuts).last(1)); });
}

std::shared_ptr<const Gait> GaitCache::gait_of(const Target& target, std::span<const Cut> cuts,
                                               std::span<const Cut> mirrored) {
  Key key{target.rig.get(), {}};
  for (const std::span<const Cut> some : {cuts, mirrored}) {
    for (const Cut& cut : some) key.second.emplace_back(cut.take.get(), cut.in, cut.out);
  }
  return shared_from(gaits_, mutex_, key, [&] { return std::make_shared<const Gait>(target.rig, cuts, mirrored); });
}

std::shared_ptr<const GaitClip> GaitCache::idle(const std::shared_ptr<const Timeline>& timeline) {
  if (timeline->duration() > kLongestIdleItem) {
    throw InputError(Fault::Limit, fmt::format("is longer than the limit of {} s", kLongestIdleItem.count()));
  }
  return shared_from(idles_, mutex_, timeline.get(), [&] {
    const auto both = std::make_shared<const std::pair<std::shared_ptr<const Timeline>, GaitClip>>(
        timeline, GaitClip(timeline->rig(), as_one_cut(*timeline)));
    return std::shared_ptr<const GaitClip>(both, &both->second);
  });
}

std::string first_clip_of_gait(const Library& library, const std::string& gait) {
  const GaitSettings& settings = settings_of_gait(library, gait);
  return about_gait(gait, [&] {
    return under_index("clips", 0,
                       [&] { return library.find(clips_matching(library, settings.clips[0].clip)[0]).name; });
  });
}

}  // namespace mocapd
