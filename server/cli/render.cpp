#include "cli/output.hpp"
#include "stage/rendering.hpp"
#include "stage/stage.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

void run_render(const RenderOptions& options) {
  check_output_path(options.output.path);
  const Stage stage = load_stage(options.config);
  const Cast& cast = stage.opening_cast();
  if (cast.empty()) throw InputError(Fault::InvalidValue, options.config.string() + " has no characters");
  const Character& character = *cast[options.character ? find_character(cast, *options.character) : 0];
  if (!character.playback) throw InputError(Fault::InvalidValue, in_quotes(character.name) + " has no playlist");
  write_output(perform_playlist(character, stage.rate(), options.seconds), options.output);
}

}  // namespace mocapd
