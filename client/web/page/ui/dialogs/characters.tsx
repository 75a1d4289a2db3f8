import type { CharacterState } from "mocapd";
import { useState } from "preact/hooks";
import { freePlace } from "../../state/places.js";
import { useApp } from "../hooks.js";
import { ClipBox, useLikelyClip } from "./clip-box.js";
import { Dialog } from "./dialog.js";
import { TextField } from "./text-field.js";

export function AddCharacter() {
  const { show, library } = useApp();
  const [name, setName] = useState("");
  const [rig, setRig] = useLikelyClip();
  const add = async () => {
    const character = name.trim();
    const heights = await library.heightsOf([rig, ...show.everyone.flatMap((other) => other.rig ?? [])]);
    await show.refresh(); // For where everyone is by now.
    const place = freePlace(rig, show.everyone, heights);
    await show.change(async (call) => {
      const result = await call("character.create", { character, rig, place });
      show.select(character); // Before the refresh, which in a crowd would leave out one that is far away.
      return result;
    });
  };
  return (
    <Dialog title="Add a character" action={{ label: "Add", run: add }}>
      <TextField required label="Name" value={name} onInput={setName} />
      <ClipBox label="Avatar, or clip whose skeleton it has" clip={rig} onInput={setRig} />
    </Dialog>
  );
}

export function RemoveCharacter({ character: { name, id } }: { character: CharacterState }) {
  const { show } = useApp();
  const isThere = show.named(name)?.id === id; // Another may have taken its name meanwhile.
  const run = () => show.change((call) => call("character.remove", { character: name }));
  return (
    <Dialog title={`Remove ${name}?`} action={{ label: "Remove", disabled: !isThere, run }}>
      <p>{isThere ? "It leaves the stage with its playlist. This cannot be undone." : "It has left the stage."}</p>
    </Dialog>
  );
}
