import { useRef } from "preact/hooks";
import { labelAt } from "../../state/timecode.js";
import { useApp, useEveryFrame } from "../hooks.js";
import { timecode } from "../text.js";

/** The show's time and its timecode, or with no show, the selected character's playhead. */
export function Clock() {
  const { show, cues } = useApp();
  const clock = cues.clock.value;
  const playhead = (nowMs: number) => show.frameOf(show.character.value?.name ?? "", nowMs)?.playhead ?? 0;
  const format = clock?.timecode;
  return (
    <span class="readout clock">
      <b role="timer" aria-label={clock ? "Show time" : "Playhead"}>
        <Digits at={(nowMs) => timecode(clock ? cues.timeAt(nowMs) : playhead(nowMs))} />
      </b>{" "}
      {format && (
        <span role="timer" aria-label="Timecode">
          <Digits at={(nowMs) => labelAt(cues.timeAt(nowMs), format, clock.time)} />
        </span>
      )}
      {!clock && `/ ${timecode(show.playlist.value?.duration ?? 0)}`}
    </span>
  );
}

function Digits({ at }: { at: (nowMs: number) => string }) {
  const digits = useRef<HTMLElement>(null);
  useEveryFrame((nowMs) => {
    const text = at(nowMs);
    if (digits.current && digits.current.textContent !== text) digits.current.textContent = text;
  });
  return <span ref={digits} />;
}
