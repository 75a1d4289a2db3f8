import type { CueState } from "mocapd";
import { useState } from "preact/hooks";
import { classes } from "../controls.js";
import { useApp } from "../hooks.js";
import { drag } from "../pointer.js";
import { timecode } from "../text.js";
import type { Scale } from "../timeline/lane.js";

/** The cues on the ruler. A click goes to one, and a drag gives a timed one a new time. */
export function CueFlags({ scale }: { scale: Scale }) {
  const { session, cues } = useApp();
  const [dragged, setDragged] = useState<{ name: string; time: number }>();
  const timeOf = (cue: CueState) => (dragged?.name === cue.name ? dragged.time : (cue.time ?? cue.expected));
  const pressed = (press: PointerEvent, { name, at, expected }: CueState) => {
    press.stopPropagation();
    const timeAfter = (dx: number) => Math.max(0, Number((expected + dx / scale.pixels).toFixed(2)));
    const end = () => setDragged(undefined);
    drag(press, {
      move: (dx) => at !== undefined && setDragged({ name, time: timeAfter(dx) }),
      drop: (dx) => at !== undefined && void session.attempt(cues.retime(name, timeAfter(dx))).then(end),
      cancel: end,
      click: () => void session.attempt(cues.goTo(name)),
    });
  };
  return (
    <>
      {cues.list.value
        .filter((cue) => cue.name === dragged?.name || (timeOf(cue) >= scale.from && timeOf(cue) <= scale.to))
        .map((cue) => (
          <div
            key={cue.name}
            class={classes({ flag: true, waits: cue.at === undefined, broken: cue.error })}
            title={`${cue.name}, ${cue.time === null ? "expected at" : "at"} ${timecode(timeOf(cue))}`}
            style={{ left: `${timeOf(cue) * scale.pixels}px` }}
            onPointerDown={(press) => pressed(press, cue)}
          >
            {cue.name}
          </div>
        ))}
    </>
  );
}
