import { useState } from "preact/hooks";
import { freeLayerName } from "../../state/inputs.js";
import { Choice } from "../controls.js";
import { useApp } from "../hooks.js";
import { MASKS } from "../timeline/layer-track.js";
import { ClipBox, useLikelyClip } from "./clip-box.js";
import { Dialog } from "./dialog.js";

export function AddLayer({ character }: { character: string }) {
  const { show, preview } = useApp();
  const [clip, setClip] = useLikelyClip();
  const [mask, setMask] = useState<(typeof MASKS)[0][0]>("upper_body");
  const [plays, setPlays] = useState<"loop" | "once">("loop");
  const [mode, setMode] = useState<"override" | "additive">("override");
  const marked = preview.name.value === clip ? preview.cut() : undefined;
  const run = () =>
    show.change((call) => {
      const layer = freeLayerName(show.named(character), clip.slice(clip.lastIndexOf("/") + 1));
      return call("layer.set", { character, layer, clip, ...marked, mask, mode, loop: plays === "loop" });
    });
  return (
    <Dialog title={`Add a layer to ${character}`} action={{ label: "Add", run }}>
      <p>A layer plays a clip on a part of the body, over the playlist. {marked && "It takes the marked range."}</p>
      <ClipBox label="Clip" clip={clip} onInput={setClip} />
      <Choice label="Mask" value={mask} options={MASKS} onChange={setMask} />
      <Choice
        label="Plays"
        value={plays}
        options={[
          ["loop", "Again and again"],
          ["once", "Once, and then goes"],
        ]}
        onChange={setPlays}
      />
      <Choice
        label="Mode"
        value={mode}
        options={[
          ["override", "In place of the pose"],
          ["additive", "Added to the pose"],
        ]}
        onChange={setMode}
      />
    </Dialog>
  );
}
