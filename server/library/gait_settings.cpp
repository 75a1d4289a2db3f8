#include "library/gait_settings.hpp"

#include <fnmatch.h>

#include "library/library.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

bool matches(const std::string& pattern, const std::string& name) {
  std::string only_stars;
  for (const char letter : pattern) only_stars += letter == '*' ? std::string("*") : std::string{'\\', letter};
  return fnmatch(only_stars.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

std::vector<std::string> clips_matching(const Library& library, const std::string& pattern) {
  if (pattern.find('*') == std::string::npos) return {pattern};
  const std::size_t hash = pattern.rfind('#');
  const std::string of_file = pattern.substr(0, hash);
  std::vector<std::string> names;
  for (std::size_t file = 0; file < library.entries().size(); ++file) {
    const std::string& name = library.index().name_of(file);
    if (!matches(of_file, name) && !matches(of_file, library.index().recipes()[file].file)) continue;
    if (hash == std::string::npos) {
      names.push_back(name);
      continue;
    }
    LibraryFile& read = *library.entries()[file].used;
    read.examine(LibraryFile::Depth::Kept, {});
    for (const std::shared_ptr<const FileSummary> summary = read.summary(); const TakeSummary& take : summary->takes) {
      if (matches(pattern.substr(hash + 1), take.take)) names.push_back(name + "#" + take.take);
    }
  }
  if (names.empty()) throw InputError(Fault::UnknownClip, "no clip matches " + in_quotes(pattern));
  return names;
}

}  // namespace mocapd
