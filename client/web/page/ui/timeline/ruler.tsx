import type { TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import { characterColor } from "../../palette.js";
import { CueFlags } from "../cues/cue-flags.js";
import { useApp, useEveryFrame } from "../hooks.js";
import type { Scale } from "./lane.js";
import { Playhead } from "./playhead.js";
import { scrub } from "../pointer.js";
import { seekForKey } from "../preview-controls.js";
import { rounded } from "../text.js";

const TICK_PX = 64;
const TICK_SECONDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];

/** Seeks everyone. In a show it is in show time and has the cues, and otherwise it follows the selected character. */
export function Ruler({ scale, span }: { scale: Scale; span: number }) {
  const { show, cues, transport } = useApp();
  const ruler = useRef<HTMLDivElement>(null);
  const character = show.character.value;
  const inShow = cues.clock.value !== undefined;
  const duration = inShow ? span : (show.playlist.value?.duration ?? 0);
  const playhead = (nowMs?: number) =>
    inShow ? cues.timeAt(nowMs) : (show.frameOf(character?.name ?? "", nowMs)?.playhead ?? 0);
  const pressed = (press: TargetedPointerEvent<HTMLElement>) => {
    const only = press.shiftKey ? character?.name : undefined;
    scrub(press, press.currentTarget, (fraction) => transport.seek(fraction * span, only));
  };
  useEveryFrame(() => {
    const now = playhead().toFixed(1);
    if (ruler.current && ruler.current.ariaValueNow !== now) ruler.current.ariaValueNow = now;
  });

  const wanted = TICK_PX / scale.pixels;
  const step = TICK_SECONDS.find((seconds) => seconds >= wanted) ?? 3600 * Math.ceil(wanted / 3600);
  const first = Math.max(0, Math.floor(scale.from / step));
  const count = Math.floor(Math.min(scale.to, span) / step) - first + 1;
  const ticks = Array.from({ length: Math.max(count, 0) }, (_, index) => (first + index) * step);
  return (
    <div
      ref={ruler}
      class="ruler"
      role="slider"
      aria-label={inShow ? "Playhead of the show" : "Playhead of the selected character"}
      aria-valuemin={0}
      aria-valuemax={duration}
      tabIndex={0}
      style={{ "--color": inShow ? "var(--text)" : characterColor(character?.id ?? 1) }}
      onPointerDown={pressed}
      onKeyDown={(event) => {
        const time = seekForKey(event, playhead(), duration);
        if (time !== undefined) transport.seek(time);
      }}
    >
      {ticks.map((time) => (
        <span style={{ left: `${time * scale.pixels}px` }}>{tickLabel(time)}</span>
      ))}
      <CueFlags scale={scale} />
      {(inShow || character) && <Playhead timeAt={playhead} scale={scale} />}
    </div>
  );
}

function tickLabel(time: number): string {
  if (time < 60) return `${rounded(time, 2)} s`;
  return `${Math.floor(time / 60)}:${time % 60 < 10 ? "0" : ""}${rounded(time % 60, 2)}`;
}
