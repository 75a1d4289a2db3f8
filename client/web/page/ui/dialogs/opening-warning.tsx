import { Refusal } from "../controls.js";
import { useApp } from "../hooks.js";

/** For a dialog that replaces a playlist, while the one on show is not the one that the show opens with. */
export function OpeningWarning({ character }: { character: string }) {
  const warning = `A cue has changed this playlist. This also replaces the one that ${character} opens with, which Undo cannot bring back. To be able to, stop the show first.`;
  return <Refusal reason={useApp().cues.hasChangedPlaylistOf(character) ? warning : undefined} />;
}
