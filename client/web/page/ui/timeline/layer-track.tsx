import type { LayerOptions, LayerState, Mask } from "mocapd";
import { useMemo, useState } from "preact/hooks";
import { coalesce } from "../../state/tasks.js";
import { Button, Choice } from "../controls.js";
import { useApp } from "../hooks.js";
import { counted } from "../text.js";

type Region = Exclude<Mask, string[]>;

export const MASKS: [Region, string][] = [
  ["body", "Whole body"],
  ["upper_body", "Upper body"],
  ["arms", "Arms"],
  ["left_arm", "Left arm"],
  ["right_arm", "Right arm"],
  ["hands", "Hands"],
  ["head", "Head"],
  ["face", "Face"],
];

interface LayerProps {
  character: string;
  layer: LayerState;
}

export function LayerTrack({ character, layer }: LayerProps) {
  const { session, show } = useApp();
  const { name, ...options } = layer;
  const set = (change: LayerOptions) => show.change((call) => call("layer.set", { character, layer: name, ...change }));
  const remove = () =>
    show.command(async (call) => {
      const result = await call("layer.remove", { character, layer: name });
      session.notices.offerUndo(`The layer "${name}" was removed.`, () => set(options));
      return result;
    });
  const joints = Array.isArray(layer.mask) ? layer.mask.join(", ") : undefined;
  return (
    <>
      <div class="head">
        <span class="name" title={name}>
          {name}
        </span>
        <Button iconOnly icon="trash" label={`Remove the layer ${name}`} onClick={remove} />
      </div>
      <div class="lane" role="group" aria-label={`Layer ${name} of ${character}`} style={{ "--weight": layer.weight }}>
        <div class="row">
          <Choice
            label="Mask"
            value={joints === undefined ? (layer.mask as Region) : ""}
            options={joints === undefined ? MASKS : [["", joints], ...MASKS]}
            onChange={(mask) => mask && void session.attempt(set({ mask }))}
          />
          <Weight character={character} layer={layer} />
          <span class="source">{sourceOf(layer)}</span>
        </div>
      </div>
    </>
  );
}

/** A fader, which is live while it moves. It shows where the hand is until the server has caught up. */
function Weight({ character, layer }: LayerProps) {
  const { session, show } = useApp();
  const [held, setHeld] = useState<number>();
  const fade = useMemo(() => {
    let latest = 0;
    const send = coalesce(async () => {
      const weight = latest;
      await session.attempt(show.change((call) => call("layer.set", { character, layer: layer.name, weight })));
      if (weight === latest) setHeld(undefined);
    });
    return (weight: number) => {
      setHeld((latest = weight));
      void send();
    };
  }, [character, layer.name]);
  const weight = held ?? layer.weight;
  return (
    <label class="box">
      Weight
      <input
        type="range"
        aria-label="Weight"
        min={0}
        max={1}
        step={0.01}
        value={weight}
        onInput={({ currentTarget }) => fade(currentTarget.valueAsNumber)}
      />
      <span class="readout">{Math.round(100 * weight)}%</span>
    </label>
  );
}

function sourceOf({ input, clip, items = [], loop, mode }: LayerState): string {
  const clips = clip ?? (items.length === 1 ? items[0].clip : counted(items.length, "cut"));
  const source = input === undefined ? [clips, loop ? "loops" : "once"] : [`live from ${input}`];
  return [...source, ...(mode === "additive" ? ["added on"] : [])].join(" · ");
}
