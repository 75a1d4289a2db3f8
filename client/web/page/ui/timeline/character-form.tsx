import type { AimOptions, CharacterState } from "mocapd";
import { SEAM_GRADES } from "../../palette.js";
import { numberIn } from "../../state/drafts.js";
import { Box, BoxRefusals } from "../box.js";
import { Choice } from "../controls.js";
import { useApp } from "../hooks.js";
import { rounded } from "../text.js";

type AimPoint = AimOptions["at"];

/** What stands under the timeline while no cut is selected. */
export function CharacterForm() {
  const character = useApp().show.character.value;
  return (
    <div class="item-form legend" role="group" aria-label="Selected character">
      {character?.rig && (
        <>
          <LooksAt character={character} />
          <Gait character={character} />
        </>
      )}
      <span>Click a cut to edit it, or drag it or its ends.</span>
      <span class="spacer" />
      <span class="row">
        <span>Seam cost</span>
        {SEAM_GRADES.map(({ name, below, color }) => (
          <span class="grade" style={{ "--grade": color }}>
            {below < Infinity ? `${name}, under ${below} cm` : name}
          </span>
        ))}
      </span>
    </div>
  );
}

function LooksAt({ character: { name: character, id, aims } }: { character: CharacterState }) {
  const { session, show, cameras } = useApp();
  const aim = aims?.find(({ part }) => part === "head");
  const look = (at: AimPoint) => show.change((call) => call("aim.set", { character, part: "head", ...aim, at }));
  const choose = (choice: string) => {
    const { x = 0, y = 0, z = 0 } = cameras.get("stage")?.viewpoint ?? {};
    if (choice === "") show.command((call) => call("aim.remove", { character, part: "head" }));
    else if (choice === "camera") void session.attempt(look(pointIn(textOf({ x, y, z }))));
    else void session.attempt(look({ character: choice.slice("character ".length) }));
  };

  const others = show.characters.value.filter((other) => other.id !== id && other.rig !== null);
  const options: [string, string][] = [
    ["", "Nothing"],
    ...others.map(({ name }): [string, string] => [`character ${name}`, name]),
    ["camera", "Where the camera is"],
  ];
  const at = aim?.at;
  if (at && !("character" in at)) options.push(["other", "target" in at ? `The target ${at.target}` : "A point"]);
  const draftKey = `look ${id}`;
  return (
    <>
      <Choice
        label="Looks at"
        value={!at ? "" : "character" in at ? `character ${at.character}` : "other"}
        options={options}
        onChange={choose}
      />
      {at && "x" in at && (
        <>
          <Box
            kind="text"
            draftKey={draftKey}
            label="x y z"
            value={textOf(at)}
            commit={(text) => look(pointIn(text))}
          />
          <BoxRefusals draftKeys={[draftKey]} />
        </>
      )}
    </>
  );
}

function Gait({ character: { name: character, gait } }: { character: CharacterState }) {
  const { session, show } = useApp();
  const gaits = session.status.value?.gaits ?? [];
  if (gaits.length < 2) return null;
  return (
    <Choice
      label="Gait"
      value={gait ?? ""}
      options={(gait ? gaits : ["", ...gaits]).map((name) => [name, name || "None"])}
      onChange={(chosen) => show.command((call) => call("character.set", { character, gait: chosen }))}
    />
  );
}

function textOf({ x, y, z }: Record<"x" | "y" | "z", number>): string {
  return [x, y, z].map((metres) => rounded(metres, 2)).join(" ");
}

/** A comma is a decimal point, unless a space follows it. */
function pointIn(text: string): AimPoint {
  const [x = null, y = null, z = null, ...more] = text
    .trim()
    .split(/[,;]?\s+/)
    .map(numberIn);
  if (x === null || y === null || z === null || more.length > 0)
    throw new Error("Give three numbers, with spaces between.");
  return { x, y, z };
}
