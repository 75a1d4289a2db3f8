import { useEffect, useState } from "preact/hooks";
import { reasonOf } from "../../state/reasons.js";
import { Choice, Refusal } from "../controls.js";
import { useApp } from "../hooks.js";
import { Dialog } from "./dialog.js";
import { OpeningWarning } from "./opening-warning.js";
import { TextField } from "./text-field.js";

/** The names of the server's saved playlists, or why there can be none. */
export function useSavedPlaylists(): { names?: string[]; reason?: string } {
  const { session } = useApp();
  const [found, setFound] = useState({});
  useEffect(() => {
    session.call("playlist.list").then(
      ({ playlists }) => setFound({ names: playlists }),
      (error) => setFound({ reason: reasonOf(error) }),
    );
  }, [session]);
  return found;
}

export function SavePlaylist({ character }: { character: string }) {
  const { session, show } = useApp();
  const { names, reason } = useSavedPlaylists();
  const [text, setText] = useState("");
  const name = text.trim();
  const replaces = names?.includes(name) || names?.some((saved) => `${saved}.json` === name);
  const run = async () => {
    await show.change((call) => call("playlist.save", { character, name }));
    session.notices.show({ text: `The playlist was saved as "${name}".`, good: true });
  };
  return (
    <Dialog
      title={`Save the playlist of ${character}`}
      action={{ label: replaces ? "Replace" : "Save", disabled: !names, run }}
    >
      <TextField required label="Name" value={text} onInput={setText} />
      <Refusal reason={replaces ? "A saved playlist has that name, and would be replaced." : reason} />
    </Dialog>
  );
}

export function LoadPlaylist({ character }: { character: string }) {
  const { editor } = useApp();
  const { names, reason } = useSavedPlaylists();
  const [chosen, choose] = useState<string>();
  const name = chosen ?? names?.at(0);
  const action = { label: "Load", disabled: name === undefined, run: () => editor.load(character, name ?? "") };
  return (
    <Dialog title={`Load a playlist for ${character}`} action={action}>
      {names && name !== undefined && (
        <Choice label="Saved playlist" value={name} options={names.map((each) => [each, each])} onChange={choose} />
      )}
      <p>{names?.length === 0 ? "None has been saved yet." : "It plays at once, from its start."}</p>
      <OpeningWarning character={character} />
      <Refusal reason={reason} />
    </Dialog>
  );
}
