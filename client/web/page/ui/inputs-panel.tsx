import type { InputState } from "mocapd";
import { performs } from "../state/inputs.js";
import { Button, classes, Refusal } from "./controls.js";
import { useApp } from "./hooks.js";

export function InputsPanel() {
  const { inputs } = useApp();
  return (
    <section class="inputs" aria-label="Inputs">
      <h2>Inputs</h2>
      {inputs.list.value.map((input) => (
        <Input key={input.name} input={input} />
      ))}
    </section>
  );
}

function Input({ input }: { input: InputState }) {
  const { show, inputs } = useApp();
  const { name, state, rate, port, problem } = input;
  const performed = show.characters.value.filter((character) => performs(input, character));
  const selected = show.character.value;
  return (
    <div class="toolbar" role="group" aria-label={name}>
      <b class={classes({ state: true, [state]: true })}>{name}</b>
      <span class="readout">{state === "live" ? `live, ${Math.round(rate)} Hz` : `${state}, on port ${port}`}</span>
      <span class="spacer" />
      {performed.map((character) => (
        <Button
          primary={state === "live"}
          label={`Hand back ${character.name}`}
          onClick={() => inputs.handBack(character, input)}
        />
      ))}
      {selected?.rig && !performed.includes(selected) && (
        <Button label={`Take over ${selected.name}`} onClick={() => inputs.takeOver(selected, input)} />
      )}
      <Refusal reason={state === "live" ? undefined : (problem ?? undefined)} />
    </div>
  );
}
