#include "web/downloads.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "control/method.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/writers.hpp"
#include "json/field.hpp"
#include "stage/rendering.hpp"
#include "stage/stage_rendering.hpp"
#include "support/cancellation.hpp"
#include "support/text.hpp"
#include "wire/frame_view.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kLargestDownload = std::size_t{256} << 20U;

void check_size(double bytes) {
  if (bytes <= kLargestDownload) return;
  throw HttpRefusal(http::status::payload_too_large, "limit",
                    fmt::format("it would be over the limit of {} bytes", kLargestDownload));
}

Sink sink_into(std::string& body) {
  return [&body](std::string_view bytes) {
    check_size(static_cast<double>(body.size() + bytes.size()));
    body += bytes;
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
  const LibraryClip entry = show.editor.library()->find(query["clip"].text(), show.stopping());
  const Clip& clip = entry.capture->clip;
  ViewOptions options{.format = Format::Local, .rate_divisor = read_divisor(query["rate_divisor"])};
  query["format"].read_choice(options.format, kFormatNames);

  const auto body = std::make_shared<const Body>(Body{entry.name, entry.capture->rig, clip.skeleton});
  StreamContext context = show.broadcaster.context();
  context.rate = TickRate(clip.rate);
  FrameView view({.view = 1, .name = entry.name, .body = body}, options, context);
  check_size(static_cast<double>(view.most_frame_bytes() * clip.frames()) / options.rate_divisor);

  const Program program = program_for_preview(entry.capture);
  PoseWorkspace workspace(program.rig);
  std::string messages;
  append(messages, view.description());
  for (Tick frame = 0; std::cmp_less(frame, clip.frames()); frame += options.rate_divisor) {
    throw_if_cancelled(show.stopping());
    workspace.pose(program, frame);
    view.prepare(&workspace, frame, false);
    append(messages, view.frame());
  }
  return make_response("application/octet-stream", std::move(messages));
}

/// With its dot. It is the first of the formats for downloads, unless `name` gives another.
std::string download_extension(const Field& name) {
  const std::vector<std::string> extensions = extensions_of(&FileFormat::is_for_downloads);
  std::vector<std::string_view> names;
  names.reserve(extensions.size());
  for (const std::string_view extension : extensions) names.push_back(extension.substr(1));
  return extensions.at(name ? name.choice(names) : 0);
}

HttpResponse rendered_playlist(Show& show, const Field& query) {
  query.allow({"character", "format"});
  const std::string extension = download_extension(query["format"]);
  const FileFormat& format = output_format("download" + extension);
  const Cast cast = show.editor.cast();
  const Character& character = one_rigged_character(cast, query);
  const Performance performance =
      cancellable(perform_playlist(character, cast, show.broadcaster.context().rate, std::nullopt, show.stopping()),
                  show.stopping());
  const double estimate = estimate_bytes(format, performance);
  check_size(estimate);

  std::string file;
  file.reserve(static_cast<std::size_t>(estimate * 1.1));
  Writing writing{sink_into(file)};
  format.write(performance, writing);
  HttpResponse response = make_response("application/octet-stream", std::move(file));
  response.set(http::field::content_disposition,
               fmt::format("attachment; filename*=UTF-8''{}{}", percent_encoded(character.name, "-_."), extension));
  return response;
}

HttpResponse model_file(Show& show, const Field& query) {
  query.allow({"character", "clip"});
  if (query["clip"] && query["character"]) query["clip"].fail(R"(does not go with "character")");
  const Cast cast = show.editor.cast();
  const Body* body = query["clip"] ? nullptr : one_rigged_character(cast, query).body.get();
  const std::shared_ptr<const Rig> rig =
      body ? body->rig : show.editor.library()->find(query["clip"].text(), show.stopping()).capture->rig;

  std::string file;
  std::vector<std::string> warnings;
  write_glb(perform_rig(rig, body ? body->skeleton : rig->skeleton), GlbContent::ModelOnly, sink_into(file), warnings);
  return make_response("model/gltf-binary", std::move(file));
}

}  // namespace

HttpResponse download(Show& show, const HttpRequest& request) {
  const Json query = request.query;
  if (request.path == "/api/clip") return clip_preview(show, Field(query));
  if (request.path == "/api/render") return rendered_playlist(show, Field(query));
  if (request.path == "/api/model") return model_file(show, Field(query));
  throw HttpRefusal(http::status::not_found, "not_found", "there is nothing at " + in_quotes(request.path));
}

}  // namespace mocapd
