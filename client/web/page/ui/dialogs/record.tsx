import { useState } from "preact/hooks";
import { useApp } from "../hooks.js";
import { Dialog } from "./dialog.js";
import { TextField } from "./text-field.js";

export function Record({ character }: { character: string }) {
  const { session } = useApp();
  const [name, setName] = useState("");
  const run = async () => {
    await session.call("record.start", { character, name: name.trim() || undefined });
    await session.poll();
  };
  return (
    <Dialog title={`Record ${character}`} action={{ label: "Start recording", run }}>
      <p>The server records all that the figure does, until you stop it. End the name in .bvh, .bva or .glb.</p>
      <TextField label="File name" placeholder="the character and the time, as BVH" value={name} onInput={setName} />
    </Dialog>
  );
}
