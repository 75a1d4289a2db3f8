// The entry point for the target that MOCAPD_FUZZ_TARGET names.

#include <cstdint>
#include <filesystem>

#include <fmt/format.h>

#include "formats/limits.hpp"
#include "support/error.hpp"
#include "targets.hpp"

namespace {

void fuzz(std::string_view bytes) {
  std::string storage;
  mocapd::MOCAPD_FUZZ_TARGET({"input", MOCAPD_FUZZ_IS_TEXT ? mocapd::text_of_file(bytes, storage) : bytes});
}

}  // namespace

#ifdef MOCAPD_FUZZ_REPLAY

/// Replays a folder of seeds. A seed that is refused reaches little, so that is a failure too.
int main(int count, char** arguments) try {
  mocapd::insist(count == 2 && !std::filesystem::is_empty(arguments[1]), "a folder of seeds is given");
  for (const auto& seed : std::filesystem::directory_iterator(arguments[1])) {
    fmt::print("{}\n", seed.path().string());
    fuzz(mocapd::FileBytes(seed.path(), mocapd::limits::kSmallFileBytes).view());
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

#else

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const mocapd::InputError& refusal) {
    mocapd::insist(!refusal.reason().empty(), "a refusal gives its reason");
  }
  return 0;
}

#endif
