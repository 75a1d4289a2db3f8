#include "formats/fbx/fbx_reader.hpp"

#include <csignal>
#include <cstring>

#include "formats/gltf/gltf.hpp"
#include "formats/limits.hpp"
#include "support/child_process.hpp"
#include "support/error.hpp"
#include "support/import_protocol.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

#ifdef MOCAPD_WITH_FBX
constexpr bool kHasImporter = true;
#else
constexpr bool kHasImporter = false;
#endif

/// Empty if it worked.
std::string failure_of(const ChildResult& result, std::size_t seconds) {
  constexpr std::size_t kLongestReason = 500;
  constexpr std::string_view kAdvice = "the file may be damaged or half copied, so copy or export it again";
  if (result.signal == SIGALRM) return fmt::format("its import was ended at the limit of {} s; {}", seconds, kAdvice);
  if (result.signal != 0) return fmt::format("its import crashed ({}); {}", ::sigdescr_np(result.signal), kAdvice);
  if (result.exit_code == kImportOutOfMemory) {
    return fmt::format("its import ran out of memory, of which it may have {} MiB; {}", limits::kImportMegabytes,
                       kAdvice);
  }
  if (result.exit_code == 0) return {};
  std::string reason = printable(cut_to(trim(result.errors), kLongestReason));
  if (result.exit_code == kImportRefused && !reason.empty()) return reason;
  return fmt::format("its import failed with the code {}: {}", result.exit_code, reason);
}

}  // namespace

ClipFile read_fbx(const std::filesystem::path& path, std::string_view bytes, const ReadOptions& options) {
  const auto refusal = [&](const std::string& reason) {
    return InputError(Fault::BadFile, path.string() + ": " + reason);
  };
  if (!kHasImporter) {
    throw refusal("this mocapd was built without FBX; install libassimp-dev and build it again, or export it as .glb");
  }
  const std::filesystem::path importer = program_beside_this("mocapd-import");
  if (std::error_code ignored; !std::filesystem::exists(importer, ignored)) {
    throw refusal("reading FBX takes " + importer.string() + ", which is missing; install it beside mocapd");
  }
  if (bytes.size() > limits::kModelFileBytes) {
    throw refusal(fmt::format("it has {} bytes, and the limit is {}", bytes.size(), limits::kModelFileBytes));
  }

  const std::size_t seconds = limits::kImportSeconds + bytes.size() / limits::kImportBytesASecond;
  const ChildResult result =
      run_child(importer, {"fbx", std::to_string(seconds), std::to_string(limits::kImportMegabytes)}, bytes,
                limits::kModelFileBytes, options.stop);
  if (const std::string failure = failure_of(result, seconds); !failure.empty()) throw refusal(failure);
  return with_format(read_gltf(path, result.output), "fbx");
}

}  // namespace mocapd
