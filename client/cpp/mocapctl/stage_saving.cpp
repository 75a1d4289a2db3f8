#include <filesystem>
#include <fstream>
#include <sstream>

#include "commands.hpp"
#include "connection.hpp"
#include "io.hpp"
#include "request.hpp"
#include "table.hpp"
#include "text.hpp"
#include "tidy_json.hpp"

namespace mocapd::ctl {
namespace {

namespace fs = std::filesystem;

/// The file's folder as the server would name it. Nothing if the server may have other folders than this program.
std::optional<std::string> folder_on_server(const std::string& file, const client::Address& server) {
  const bool is_local = server.host == "localhost" || server.host == "::1" || server.host.starts_with("127.");
  const std::u8string folder = fs::absolute(path_of(file)).parent_path().generic_u8string();
  if (!is_local || !folder.starts_with('/')) return std::nullopt;
  return std::string(folder.begin(), folder.end());
}

/// It is written aside and renamed. True if it replaced other text, which is then kept with `.bak` after its name.
bool write_keeping_old(const std::string& file, const std::string& text) {
  std::ostringstream old;
  if (std::ifstream stream(path_of(file), std::ios::binary); stream) old << stream.rdbuf();
  const bool replaces = !old.str().empty() && old.str() != text;

  const fs::path aside = path_of(file + ".part");
  std::ofstream stream(aside, std::ios::binary);
  stream << text;
  stream.close();
  std::error_code failure(stream ? 0 : errno, std::generic_category());
  if (!failure && replaces) {
    fs::copy_file(path_of(file), path_of(file + ".bak"), fs::copy_options::overwrite_existing, failure);
  }
  if (!failure) fs::rename(aside, path_of(file), failure);
  if (!failure) return replaces;
  std::error_code ignored;
  fs::remove(aside, ignored);
  throw std::system_error(failure, "cannot write " + file);
}

}  // namespace

void save_stage(const Invocation& invocation) {
  if (invocation.control.size() > 1) throw UsageError("stage save takes one --control");
  Request request = request_for(invocation, {});
  const std::string file = request.params.at("file");
  const bool keeps_paths = file == "-" || request.params.contains("keep_paths");
  const std::optional<std::string> folder = keeps_paths ? std::nullopt : folder_on_server(file, invocation.control[0]);
  const Json params = folder ? Json{{"folder", *folder}} : Json::object();

  client::ControlClient server(control_options(invocation));
  const Json result = client::parse_json(server.call(request.method, client::to_text(params)));
  if (!field(result, "stage").is_object()) throw std::runtime_error("the server's reply has no stage");
  const std::string text = tidy_text(result["stage"]);
  if (!field(result, "left_out").empty()) warn("left out, as secret or the server's own: " + cell(result, "left_out"));
  const Json& broken = field(result, "broken_cues");
  const auto fail_if_broken = [&] {
    if (broken.empty()) return;
    throw std::runtime_error("it cannot be served until these cues are mended; 'show get' says why: " + cell(broken));
  };
  if (file == "-") {
    print(text);
    return fail_if_broken();
  }

  if (write_keeping_old(file, text)) warn("the old " + file + " is kept as " + file + ".bak");
  if (!folder && !keeps_paths) warn("the server is on another machine, so paths are relative to its own stage file");
  const Json summary{{"file", file}, {"left_out", field(result, "left_out")}};
  print(printable(invocation.json ? client::to_text(summary) : "saved " + file) + '\n');
  fail_if_broken();
}

}  // namespace mocapd::ctl
