import type { Tool } from "../../state/floor.js";
import { Button } from "../controls.js";
import { useApp } from "../hooks.js";
import type { IconName } from "../icons.js";
import { Steering } from "./steering.js";

const TOOLS: Record<Tool, { label: string; icon: IconName; how: (character: string) => string }> = {
  walk: { label: "Walk to", icon: "pin", how: (name) => `Click the floor to send ${name} there now.` },
  mark: { label: "Add mark", icon: "flag", how: (name) => `Click the floor to add a walk to the playlist of ${name}.` },
  steer: { label: "Steer", icon: "move", how: (name) => `Steer ${name} with WASD, the arrows or a gamepad.` },
  wander: { label: "Wander", icon: "area", how: (name) => `Drag out the area in which ${name} is to wander.` },
};

/** The buttons over the stage, which say what the floor does for the selected character. */
export function FloorTools() {
  const { show, floor } = useApp();
  const [character, chosen] = [show.character.value, floor.tool.value];
  if (!character) return null;
  const { name, state, steering } = character;
  return (
    <div class="floor-tools" role="group" aria-label="Floor">
      {chosen && (
        <p role="status">
          {TOOLS[chosen].how(name)}{" "}
          {state === "paused" && chosen !== "mark" && "It is paused, and moves once it plays."}
        </p>
      )}
      <div class="group">
        {floor.tools.value.map((tool) => (
          <Button
            icon={TOOLS[tool].icon}
            label={TOOLS[tool].label}
            hint={TOOLS[tool].how(name)}
            pressed={tool === chosen}
            onClick={() => floor.choose(tool === chosen ? undefined : tool)}
          />
        ))}
      </div>
      {steering && (
        <Button
          label={
            steering === "wander" ? "Stop wandering" : character.wander ? "Back to wandering" : "Back to the playlist"
          }
          onClick={() => floor.release(name)}
        />
      )}
      {chosen === "steer" && <Steering key={character.id} character={name} />}
    </div>
  );
}
