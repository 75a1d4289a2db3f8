#include "web/downloads.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "formats/gltf/gltf.hpp"
#include "formats/writers.hpp"
#include "json/field.hpp"
#include "stage/rendering.hpp"
#include "support/text.hpp"
#include "wire/frame_view.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kLargestDownload = std::size_t{256} << 20U;

void check_size(double bytes) {
  if (bytes <= kLargestDownload) return;
  throw HttpRefusal(413, "limit", fmt::format("it would be over the limit of {} bytes", kLargestDownload));
}

Sink sink_into(HttpResponse& response) {
  return [&response](std::string_view bytes) {
    check_size(static_cast<double>(response.body.size() + bytes.size()));
    response.body += bytes;
  };
}

void append(std::string& body, Bytes bytes) { body.append(reinterpret_cast<const char*>(bytes.data()), bytes.size()); }

std::uint16_t read_divisor(const Field& field) {
  if (!field) return 1;
  const std::string text = field.text();
  std::uint16_t divisor = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), divisor).ptr != text.data() + text.size() ||
      divisor == 0) {
    const bool is_whole = !text.empty() && std::ranges::all_of(text, is_digit);
    field.fail_expecting("a whole number from 1 to 65535", is_whole ? Fault::OutOfRange : Fault::InvalidValue);
  }
  return divisor;
}

HttpResponse clip_preview(Show& show, const Field& query) {
  query.allow({"clip", "format", "rate_divisor"});
  const std::shared_ptr<const Library> library = show.editor.library();
  const LibraryClip& entry = library->find(query["clip"].text());
  const Clip& clip = entry.capture->clip;
  ViewOptions options{.format = Format::Local, .rate_divisor = read_divisor(query["rate_divisor"])};
  query["format"].read_choice(options.format, kFormatNames);

  const auto body = std::make_shared<const Body>(Body{entry.name, entry.capture, clip.skeleton});
  StreamContext context = show.broadcaster.context();
  context.rate = TickRate(clip.rate);
  FrameView view({.view = 1, .name = entry.name, .body = body}, options, context);
  check_size(static_cast<double>(view.most_frame_bytes() * clip.frames()) / options.rate_divisor);

  const Take take = make_take(entry.capture, *entry.capture, false);
  HttpResponse response{.type = "application/octet-stream"};
  append(response.body, view.description());
  PoseWorkspace workspace(entry.capture);
  for (std::size_t frame = 0; frame < clip.frames(); frame += options.rate_divisor) {
    const double time = static_cast<double>(frame) / clip.rate;
    Figure& figure = workspace.pose_by_hand(time);
    clip.tracks.sample(static_cast<double>(frame), figure.pose);
    clip.sample_scales(time, figure.scales);
    figure.contacts = take.contacts_at(time);
    view.prepare(&workspace, static_cast<Tick>(frame), false);
    append(response.body, view.frame());
  }
  return response;
}

const Character& character_in(const Cast& cast, const Field& name) {
  const std::optional<std::string> text = name ? std::optional(name.text()) : std::nullopt;
  const Character& character = *cast[under_path(name.path(), [&] { return find_character_or_only(cast, text); })];
  if (!character.playback) name.fail("has no playlist yet");
  return character;
}

HttpResponse rendered_playlist(Show& show, const Field& query) {
  constexpr std::array<std::string_view, 3> kFormats = {"bvh", "bva", "glb"};
  query.allow({"character", "format"});
  const std::string_view format = kFormats.at(query["format"] ? query["format"].choice(kFormats) : 0);
  const std::shared_ptr<const Cast> cast = show.editor.cast();
  const Character& character = character_in(*cast, query["character"]);
  const Performance performance = perform_playlist(character, show.broadcaster.context().rate, std::nullopt);
  check_size(static_cast<double>(performance.frames) * static_cast<double>(performance.skeleton.size()) *
             (format == "glb" ? 28 : 6));

  HttpResponse response{.type = "application/octet-stream"};
  response.headers["Content-Disposition"] =
      fmt::format("attachment; filename*=UTF-8''{}.{}", percent_encoded(character.name, "-_."), format);
  const Sink sink = sink_into(response);
  if (std::vector<std::string> warnings; format == "glb") {
    write_glb(performance, GlbContent::Everything, sink, warnings);
  } else {
    (format == "bvh" ? write_bvh : write_bva)(performance, sink);
  }
  return response;
}

HttpResponse model_file(Show& show, const Field& query) {
  query.allow({"character", "clip"});
  if (query["clip"] && query["character"]) query["clip"].fail(R"(does not go with "character")");
  const std::shared_ptr<const Cast> cast = show.editor.cast();
  const Body* body = query["clip"] ? nullptr : character_in(*cast, query["character"]).body.get();
  const std::shared_ptr<const Capture> rig =
      body ? body->rig : show.editor.library()->find(query["clip"].text()).capture;
  Performance performance = perform(rig->clip, rig->start(), rig->clip.duration(), rig->clip.rate);
  performance.metres_per_unit = 1;
  if (body) performance.skeleton = body->skeleton;
  if (rig->humanoid) performance.humanoid_map = rig->humanoid->map;

  HttpResponse response{.type = "model/gltf-binary"};
  std::vector<std::string> warnings;
  write_glb(performance, GlbContent::ModelOnly, sink_into(response), warnings);
  return response;
}

}  // namespace

HttpResponse download(Show& show, const HttpRequest& request) {
  const Json query = request.query;
  if (request.path == "/api/clip") return clip_preview(show, Field(query));
  if (request.path == "/api/render") return rendered_playlist(show, Field(query));
  if (request.path == "/api/model") return model_file(show, Field(query));
  throw HttpRefusal(404, "not_found", "there is nothing at " + in_quotes(request.path));
}

}  // namespace mocapd
