// The server runs this as a child process, since assimp may crash or run away on a damaged file.

#include <array>
#include <charconv>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

#include "importer/complaints.hpp"
#include "importer/fbx_to_glb.hpp"
#include "importer/process_limits.hpp"
#include "support/import_protocol.hpp"

namespace mocapd {
namespace {

/// It is 0 for anything but a whole number.
unsigned count_in(std::string_view text) {
  unsigned count = 0;
  return std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size() ? count : 0;
}

std::string read_input() {
  std::string bytes;
  if (struct stat facts{}; fstat(STDIN_FILENO, &facts) == 0 && S_ISREG(facts.st_mode)) {
    bytes.reserve(static_cast<std::size_t>(facts.st_size));
    lseek(STDIN_FILENO, 0, SEEK_SET);
  }
  std::array<char, 65536> block{};
  while (const ssize_t size = read(STDIN_FILENO, block.data(), block.size())) {
    if (size < 0) throw std::system_error(errno, std::generic_category(), "it cannot be read");
    bytes.append(block.data(), static_cast<std::size_t>(size));
  }
  return bytes;
}

int run_importer(std::span<char*> arguments) {
  if (arguments.size() != 4 || count_in(arguments[2]) == 0 || count_in(arguments[3]) == 0) {
    std::cerr << "usage: mocapd-import EXTENSION SECONDS MEGABYTES < FILE > FILE.glb\n";
    return kImportMisused;
  }
  limit_this_process(count_in(arguments[2]), count_in(arguments[3]));
  try {
    if (std::string_view(arguments[1]) != "fbx") throw Refusal("its format is not read, so export it as FBX or glTF");
    fbx_to_glb(read_input(), std::cout);
    if (!std::cout.flush()) throw std::runtime_error("its import cannot be written out");
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return kImportRefused;
  }
}

}  // namespace
}  // namespace mocapd

int main(int argc, char** argv) {
  // assimp leaks, so this skips the leak check that a sanitizer makes at a normal exit.
  std::_Exit(mocapd::run_importer({argv, static_cast<std::size_t>(argc)}));
}
