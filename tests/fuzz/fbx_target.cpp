#include "importer/fbx_outline.hpp"
#include "support/error.hpp"
#include "targets.hpp"

namespace mocapd {

void fuzz_fbx(const Source& source) {
  std::string file(source.text);
  Warnings warnings;
  try {
    take_outline(file, warnings);
  } catch (const Refusal& refusal) {
    throw InputError(Fault::BadFile, refusal.what());
  }
}

}  // namespace mocapd
