#include <algorithm>
#include <filesystem>
#include <system_error>

#include <fmt/format.h>

#include "base64.hpp"
#include "commands.hpp"
#include "connection.hpp"
#include "io.hpp"
#include "servers.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

constexpr std::size_t piece_size = std::size_t{1} << 20;  // Bytes, before they are encoded.
constexpr std::chrono::minutes checking_timeout{10};      // The server reads the whole file before its last answer.

void refuse_unclear_names(const std::vector<std::string>& paths, bool has_name) {
  if (has_name && paths.size() > 1) throw UsageError("--name is for one file");
  if (!has_name && std::ranges::count(paths, "-") > 0) throw UsageError("standard input needs --name");
}

/// Adds the file's own name unless there is one, and its size unless it is a pipe.
void describe_file(const std::string& path, Json& params) {
  if (path == "-") return;
  const std::filesystem::path file = path_of(path);
  const std::u8string name = file.filename().u8string();
  if (!params.contains("name")) params["name"] = std::string(name.begin(), name.end());
  std::error_code has_no_size;
  const std::uintmax_t size = std::filesystem::file_size(file, has_no_size);
  if (!has_no_size) params["size"] = size;
}

bool has_failed(const Server& server) { return server.error.has_value(); }

/// Reads the file once, however many servers there are. One that fails gets no further piece.
void send_file(const std::string& path, Request request, std::vector<Server>& servers,
               std::chrono::milliseconds piece_timeout, std::chrono::milliseconds last_timeout) {
  InputFile file(path);
  describe_file(path, request.params);
  while (!std::ranges::all_of(servers, has_failed)) {
    request.params["data"] = to_base64(file.read(piece_size));
    if (file.is_at_end()) {
      request.params.erase("more");
      return call_all(servers, request, last_timeout);
    }
    request.params["more"] = true;
    call_all(servers, request, piece_timeout);
    request.params.erase("size");
  }
}

void name_file_in_errors(const std::string& path, bool replaces, std::vector<Server>& servers) {
  // A clip that was not uploaded is never replaced, so only another name avoids a conflict with one.
  const char* const way_out = replaces ? " (use --name)" : " (use --name, or --replace for an earlier upload)";
  for (Server& server : servers) {
    if (!server.error) continue;
    const char* const hint = server.error->kind() == "conflict" ? way_out : "";
    server.error =
        reworded(*server.error, fmt::format("cannot add {}: {}{}", name_of_file(path), server.error->what(), hint));
  }
}

/// Whether the server took this file, or refused it for a reason that need not hold for another.
bool may_take_another(const Server& server) {
  if (!server.error) return true;
  const std::string& kind = server.error->kind();
  return kind == "conflict" || kind == "limit" || kind == "bad_file" || kind == "invalid_value";
}

}  // namespace

ExitStatus upload(const Invocation& invocation) {
  Request request = request_for(invocation, {});
  const std::vector<std::string> paths = request.params["files"];
  request.params.erase("files");
  refuse_unclear_names(paths, request.params.contains("name"));
  if (invocation.token_file == "-" && paths.front() == "-") {
    throw UsageError("standard input cannot hold both the token and the file");
  }
  const client::ControlOptions options = control_options(invocation);

  ExitStatus status = ExitStatus::Success;
  std::size_t files_left = paths.size();
  for (const std::string& path : paths) {
    --files_left;
    // Each file has its own connections, since closing them is what drops an upload that cannot be read to its end.
    std::vector<Server> servers = servers_of(invocation, options);
    try {
      send_file(path, request, servers, options.timeout, invocation.timeout.value_or(checking_timeout));
    } catch (const std::system_error& error) {
      warn(error.what());
      status = ExitStatus::Failure;
      continue;
    }
    name_file_in_errors(path, request.params.contains("replace"), servers);
    const ExitStatus outcome = print_outcomes(invocation, request, servers);
    if (outcome != ExitStatus::Success && status != ExitStatus::Failure) status = outcome;
    if (files_left > 0 && std::ranges::none_of(servers, may_take_another)) {
      warn("did not send " + counted(std::to_string(files_left), "more file"));
      break;
    }
  }
  return status;
}

}  // namespace mocapd::ctl
