import { useRef } from "preact/hooks";
import type { Range } from "../state/items.js";
import { Button, TransportButtons } from "./controls.js";
import { useApp } from "./hooks.js";
import { clamp, scrub } from "./pointer.js";
import { timecode } from "./text.js";

export function PreviewControls() {
  const app = useApp();
  const { preview, show } = app;
  const character = show.character.value?.name;
  const unusable = character === undefined || !preview.clip.value;
  const cutNow = () => {
    const cut = preview.cut();
    if (cut) show.command((call) => call("transport.cut", { character, ...cut }));
  };
  const toggleRestPose = () => {
    const rest = !preview.restPose.value;
    preview.scrub(preview.time.value);
    preview.restPose.value = rest;
  };
  return (
    <div class="preview-controls">
      <Scrubber />
      <div class="row">
        <TransportButtons subject="the clip" playing={preview.playing.value} transport={preview} />
        <Position />
        <span class="spacer" />
        <Button label="Rest pose" pressed={preview.restPose.value} onClick={toggleRestPose} />
      </div>
      <div class="row">
        <div class="group">
          <Button label="Mark in" hint="Start the range here (I)" onClick={() => preview.mark("in")} />
          <Button label="Mark out" hint="End the range here (O)" onClick={() => preview.mark("out")} />
        </div>
        <MarkedRange />
        <span class="spacer" />
        <Button
          label="Cut now"
          hint="Play the range at once on the selected character, who then resumes the playlist"
          disabled={unusable}
          onClick={cutNow}
        />
        <Button
          primary
          icon="plus"
          label={character === undefined ? "Add" : `Add to ${character}`}
          hint="Add the range to the end of the selected character's playlist (A)"
          disabled={unusable}
          onClick={() => app.addCut()}
        />
      </div>
    </div>
  );
}

function Position() {
  const { time, frameIndex, clip } = useApp().preview;
  const divisor = clip.value?.rateDivisor ?? 1;
  return (
    <span class="readout">
      <b>{timecode(time.value)}</b> frame {frameIndex.value * divisor}
      {divisor > 1 && `, showing 1 in ${divisor}`}
    </span>
  );
}

function MarkedRange() {
  const range = useApp().preview.range.value;
  return <span class="readout marked-range">{`${range.in.toFixed(2)} – ${range.out.toFixed(2)} s`}</span>;
}

function Scrubber() {
  const { preview } = useApp();
  const bar = useRef<HTMLDivElement>(null);
  const duration = preview.clip.value?.info.duration ?? 0;
  const [time, range] = [preview.time.value, preview.range.value];
  const percent = (seconds: number) => `${duration > 0 ? clamp((100 * seconds) / duration, 0, 100) : 0}%`;
  const follow = (press: PointerEvent, report: (seconds: number) => void) => {
    press.stopPropagation();
    if (bar.current) scrub(press, bar.current, (fraction) => report(fraction * duration));
  };
  const trim = (end: keyof Range, seconds: number) => {
    const frame = 1 / (preview.clip.value?.info.rate ?? 1);
    preview.scrub(end === "in" ? Math.min(seconds, range.out - frame) : Math.max(seconds, range.in + frame));
    preview.mark(end);
  };
  const jump = (event: KeyboardEvent) => {
    const to = seekForKey(event, time, duration);
    if (to !== undefined) preview.scrub(to);
  };
  return (
    <div
      ref={bar}
      class="scrubber"
      role="slider"
      aria-label="Time in the clip"
      aria-valuemin={0}
      aria-valuemax={duration}
      aria-valuenow={Number(time.toFixed(3))}
      tabIndex={0}
      onPointerDown={(press) => follow(press, (seconds) => preview.scrub(seconds))}
      onKeyDown={jump}
    >
      <div class="marked" style={{ left: percent(range.in), width: percent(range.out - range.in) }}>
        {(["in", "out"] as const).map((end) => (
          <div class={`handle ${end}`} onPointerDown={(press) => follow(press, (seconds) => trim(end, seconds))} />
        ))}
      </div>
      <div class="playhead" style={{ left: percent(time) }} />
    </div>
  );
}

/** Where a key takes a slider of time, if anywhere. It consumes the key. Left and right are the page's, which step. */
export function seekForKey(event: KeyboardEvent, time: number, duration: number): number | undefined {
  const times: Partial<Record<string, number>> = {
    Home: 0,
    End: duration,
    ArrowUp: time + 0.1,
    ArrowDown: time - 0.1,
    PageUp: time + 1,
    PageDown: time - 1,
  };
  const to = times[event.key];
  if (to === undefined || event.shiftKey) return undefined;
  event.preventDefault();
  return clamp(to, 0, duration);
}
