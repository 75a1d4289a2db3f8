#include <utility>

#include "cli/output.hpp"
#include "formats/gtf/gtf.hpp"
#include "formats/limits.hpp"
#include "formats/repair/survey.hpp"
#include "stage/rendering.hpp"
#include "stage/resequence.hpp"
#include "support/atomic_file.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

Performance stretch_of(const Clip& clip, const std::string& file_name, const ConvertOptions& options) {
  const double rate = options.rate.value_or(clip.rate);
  const auto take = std::make_shared<const Take>(Take{file_name, {std::shared_ptr<void>(), &clip}});
  try {
    // A playlist has no use for a cut of no length, but here it picks out one pose.
    if (options.out && options.in.value_or(0_s) == *options.out) {
      const Seconds time = *options.out == 0_s ? 0_s : make_cut(take, 0_s, options.out).out;
      return perform(clip, time, time, rate);
    }
    const Cut cut = make_cut(take, options.in, options.out);
    return perform(clip, cut.in, cut.out, rate);
  } catch (const InputError& error) {
    throw InputError(error.fault(), "--" + error.path() + " " + error.reason());
  }
}

/// Seams are made on the stage, in metres with Y up, and the result goes back to the file's own units and axes.
Performance resequenced(Clip clip, const std::string& file_name, Survey survey, const ConvertOptions& options) {
  const TickRate rate(options.rate.value_or(clip.rate));
  survey.moves_to_floor = false;
  const auto capture = std::make_shared<const Capture>(to_capture(file_name, std::move(clip), survey));

  Playlist playlist{resequence(TextFile(*options.sequence, limits::kSmallFileBytes).source(), capture, file_name)};
  for (Item& item : playlist.items) item.blend.seconds = options.blend;
  const std::vector takes(playlist.items.size(),
                          std::make_shared<const Take>(make_take(capture, *capture->rig, false)));
  const auto timeline = std::make_shared<const Timeline>(capture->rig, playlist, takes);
  ChannelGains gains(capture->skeleton());
  timeline->add_channels(gains, {});

  Performance performance =
      perform(Program(Playback::unattended(timeline, {}, rate)), gains.skeleton(), rate, timeline->duration());
  return turned_up(in_units(std::move(performance), survey.metres_per_unit), survey.up, survey.rest_pose_follows_up);
}

/// Unlike the stage, this adds position channels to the offsets only when it is told to.
Survey survey_literally(ClipFile& file, const ConvertOptions& options) {
  ClipSettings settings = options.settings;
  if (!settings.add_positions && file.format == "bvh" && positions_look_added(file.clip)) {
    log::warning(
        "{}: its position channels stay near 0, so they may be meant to add to the offsets; "
        "they are kept as written, and --position-channels add would add them",
        options.clip.string());
  }
  settings.add_positions = settings.add_positions.value_or(false);
  return survey_clip(file, settings);
}

/// A unit that is only guessed from the figure's height is not written as a fact, unless lengths are to be converted.
std::optional<double> unit_to_state(const Survey& survey, const ConvertOptions& options) {
  using enum Survey::UnitSource;
  if (survey.unit_source == Given || survey.unit_source == File) return survey.metres_per_unit;
  const bool seems_fit_for_gltf =
      survey.metres_per_unit == 1 && to_lower(options.output.path.extension().string()) == ".glb";
  if (!options.output.metres_per_unit) return seems_fit_for_gltf ? std::optional(1.0) : std::nullopt;
  log::info("taking one unit of {} as {:.6g} m, from the figure's height; --clip-units says otherwise",
            options.clip.string(), survey.metres_per_unit);
  return survey.metres_per_unit;
}

/// Whether it asks for a GTF file with nothing changed.
bool is_plain_copy(const ConvertOptions& options) {
  const OutputOptions& output = options.output;
  return to_lower(output.path.extension().string()) == ".gtf" && !options.rate && !options.in && !options.out &&
         !options.sequence && !options.settings.rate && !options.settings.travel && !output.metres_per_unit &&
         !output.up && !output.rest_pose;
}

void copy_gtf(const Gtf& gtf, const std::filesystem::path& path) {
  AtomicFile file(path);
  write_gtf(gtf, [&](std::string_view bytes) { file.write(bytes); });
  file.commit();
  log::info("wrote {}: {}", path.string(), counted(gtf.meshes.size(), "mesh", "es"));
}

}  // namespace

void run_convert(const ConvertOptions& options) {
  output_format(options.output.path);
  ClipFile file = read_clip_file(options.clip, {.animation = options.settings.animation});
  for (const std::string& warning : file.warnings) log::warning("{}", warning);
  if (file.gtf && is_plain_copy(options)) return copy_gtf(*file.gtf, options.output.path);
  const Survey survey = survey_literally(file, options);

  const std::string name = options.clip.filename().string();
  Performance performance = options.sequence ? resequenced(std::move(file.clip), name, survey, options)
                                             : stretch_of(file.clip, name, options);
  performance.up = survey.up;
  performance.humanoid_map = survey.map;
  performance.metres_per_unit = unit_to_state(survey, options);
  write_output(std::move(performance), options.output, survey.rest_pose_follows_up);
}

}  // namespace mocapd
