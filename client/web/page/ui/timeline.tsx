import type { CharacterState } from "mocapd";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { characterColor } from "../palette.js";
import { Button, classes } from "./controls.js";
import { useApp, useEveryFrame, useWidth } from "./hooks.js";
import { Lane, type Scale } from "./lane.js";
import { scrub } from "./pointer.js";
import { seekForKey } from "./preview-controls.js";
import { rounded } from "./text.js";

const HEAD_PX = 164;
/** Room for the first seam's badge. */
const MARGIN_PX = 16;
/** The narrowest that the cuts of a playlist get on average, which bounds how many are in view. */
const CUT_PX = 36;
/** Browsers cannot lay out an element that is much wider. */
const WIDEST_PX = 8e6;
const TICK_PX = 64;
const TICK_SECONDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];

/** A ruler, and a lane for each character. At zoom 1 the longest playlist fits. */
export function Timeline({ zoom }: { zoom: number }) {
  const { show, dialog, session } = useApp();
  const scroller = useRef<HTMLDivElement>(null);
  const viewPx = Math.max(useWidth(scroller) - HEAD_PX - MARGIN_PX, 1);
  const [scrolledPx, setScrolledPx] = useState(0);

  const playlists = [...show.playlists.value.values()].filter(({ duration }) => duration > 0);
  const span = 1.06 * Math.max(2, ...playlists.map(({ duration }) => duration));
  const legible = Math.max(0, ...playlists.map(({ items, duration }) => (CUT_PX * (items.length - 1)) / duration));
  const pixels = Math.min(zoom * Math.max(viewPx / span, legible), WIDEST_PX / span);
  const scale = { pixels, from: (scrolledPx - viewPx) / pixels, to: (scrolledPx + 2 * viewPx) / pixels };

  useLayoutEffect(() => {
    // A zoom keeps the selected cut in the middle, or else the playhead.
    const [item, frame] = [show.item.value, show.frameOf(show.character.value?.name ?? "")];
    const time = item ? item.start + item.duration / 2 : (frame?.playhead ?? 0);
    scroller.current?.scrollTo({ left: time * pixels - viewPx / 2 });
  }, [zoom]);

  return (
    <div
      ref={scroller}
      class="timeline"
      style={{ "--head": `${HEAD_PX}px`, "--margin": `${MARGIN_PX}px`, "--length": `${Math.floor(span * pixels)}px` }}
      onScroll={({ currentTarget }) => setScrolledPx(viewPx * Math.floor(currentTarget.scrollLeft / viewPx + 0.5))}
    >
      <div class="track ruler-track">
        <div class="head">
          <h2>Characters</h2>
          <Button iconOnly icon="plus" label="Add a character" onClick={() => (dialog.value = "add character")} />
          <Button
            iconOnly
            icon="minus"
            label="Remove the selected character"
            disabled={!show.character.value}
            onClick={() => (dialog.value = "remove character")}
          />
        </div>
        <Ruler scale={scale} span={span} />
      </div>
      {show.characters.value.map((character) => (
        <Track key={character.id} character={character} scale={scale} />
      ))}
      {session.connected.value && show.characters.value.length === 0 && (
        <p class="empty">The stage is empty. Add a character with the + above.</p>
      )}
    </div>
  );
}

/** Seeks the selected character. */
function Ruler({ scale, span }: { scale: Scale; span: number }) {
  const { show } = useApp();
  const ruler = useRef<HTMLDivElement>(null);
  const [character, playlist] = [show.character.value, show.playlist.value];
  const duration = playlist?.duration ?? 0;
  const playhead = () => show.frameOf(character?.name ?? "")?.playhead ?? 0;
  // The very end of a loop is its start, where a drag should not land.
  const seek = (time: number) => character && show.seek(character.name, Math.min(time, Math.max(duration - 1e-3, 0)));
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
      aria-label="Playhead of the selected character"
      aria-valuemin={0}
      aria-valuemax={duration}
      tabIndex={0}
      style={{ "--color": characterColor(character?.id ?? 1) }}
      onPointerDown={(press) => scrub(press, press.currentTarget, (fraction) => seek(fraction * span))}
      onKeyDown={(event) => {
        const time = seekForKey(event, playhead(), duration);
        if (time !== undefined) seek(time);
      }}
    >
      {ticks.map((time) => (
        <span style={{ left: `${time * scale.pixels}px` }}>{tickLabel(time)}</span>
      ))}
      {character && <Playhead character={character.name} scale={scale} />}
    </div>
  );
}

function tickLabel(time: number): string {
  if (time < 60) return `${rounded(time, 2)} s`;
  return `${Math.floor(time / 60)}:${time % 60 < 10 ? "0" : ""}${rounded(time % 60, 2)}`;
}

function Track({ character, scale }: { character: CharacterState; scale: Scale }) {
  const { show } = useApp();
  const { name, id, state, waiting } = character;
  const playlist = show.playlists.value.get(name);
  const selected = show.character.value?.id === id;
  const playing = state === "playing";
  return (
    <div class={classes({ track: true, selected })} style={{ "--color": characterColor(id) }}>
      <div class="head">
        <button type="button" class="who" aria-label={name} aria-pressed={selected} onClick={() => show.select(name)}>
          <b title={name}>{name}</b>
          <span>{waiting ? "waiting" : state}</span>
        </button>
        {waiting && (
          <Button label="Next" onClick={() => show.command((call) => call("transport.next", { character: name }))} />
        )}
        <Button
          iconOnly
          icon={playing ? "pause" : "play"}
          label={`${playing ? "Pause" : "Play"} ${name}`}
          onClick={() => show.togglePlay(name)}
        />
      </div>
      <div class="lane">
        {playlist && <Lane playlist={playlist} scale={scale} />}
        {playlist?.items.length === 0 ? (
          <p class="empty">Preview a clip from the library, and add a range of it.</p>
        ) : (
          <Playhead character={name} scale={scale} />
        )}
      </div>
    </div>
  );
}

function Playhead({ character, scale }: { character: string; scale: Scale }) {
  const { show } = useApp();
  const line = useRef<HTMLDivElement>(null);
  useEveryFrame((nowMs) => {
    const playhead = show.frameOf(character, nowMs)?.playhead ?? 0;
    line.current?.style.setProperty("translate", `${(playhead * scale.pixels).toFixed(1)}px`);
  });
  return <div ref={line} class="playhead" />;
}
