#include "cli/output.hpp"
#include "stage/rendering.hpp"
#include "stage/stage.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

void run_render(const RenderOptions& options) {
  output_format(options.output.path);
  const Stage stage = load_stage(options.config);
  const Cast& cast = stage.opening_cast();
  if (cast.empty()) throw InputError(Fault::InvalidValue, options.config.string() + " has no characters");
  const Character& character = options.character ? cast.require(options.character) : cast[cast.ids().front()];
  if (!character.program) throw InputError(Fault::InvalidValue, in_quotes(character.name) + " has no playlist");
  write_output(perform_playlist(character, stage.rate(), options.seconds), options.output);
}

}  // namespace mocapd
