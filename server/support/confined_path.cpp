#include "support/confined_path.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

namespace fs = std::filesystem;

bool is_inside(const fs::path& path, const fs::path& folder) {
  std::error_code path_failure;
  std::error_code folder_failure;
  const fs::path real = fs::canonical(path, path_failure);
  const fs::path root = fs::canonical(folder / ".", folder_failure);
  return !path_failure && !folder_failure && std::ranges::mismatch(root, real).in1 == root.end();
}

fs::path file_named(const fs::path& folder, const std::string& name) {
  constexpr std::size_t kLongestFileName = 205;  // 200 and an extension.
  if (name.empty() || name.size() > kLongestFileName || name.starts_with('.') || printable(name) != name ||
      name.find_first_of("/\\") != std::string::npos) {
    throw InputError(Fault::InvalidValue,
                     "expected a name of 1 to 200 bytes with no slash, control character or "
                     "leading dot, but found " +
                         in_quotes(name));
  }
  for (const fs::path& path : {folder, folder / name}) {
    if (std::error_code ignored; fs::is_symlink(path, ignored)) {
      throw InputError(Fault::InvalidValue, path.string() + " is a link, which the server does not follow");
    }
  }
  return folder / name;
}

void make_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw StorageError(fmt::format("the folder {} cannot be made: {}", folder.string(), failure.message()));
}

}  // namespace mocapd
