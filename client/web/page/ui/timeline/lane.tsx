import { asMark, type EditOp, type Mark, type Playlist, type PlaylistItem } from "mocapd";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { seamGrade } from "../../palette.js";
import { clipOf, playedRange, playsOf, type Range } from "../../state/items.js";
import { classes, rowForKey } from "../controls.js";
import { useApp } from "../hooks.js";
import { clamp, drag } from "../pointer.js";
import { counted, rounded } from "../text.js";

export interface Scale {
  /** For a second. */
  pixels: number;
  /** The seconds that are in view, or near it. */
  from: number;
  to: number;
}

/** A cut as a drag shows it, until the server has answered. Times are seconds of the playlist. */
interface Ghost {
  id: number;
  start: number;
  duration: number;
  range: Range;
  /** Where it would go, if it is being moved. */
  slot?: number;
}

/** What a drag by so many seconds would show, and the edit that it would make. */
type Gesture = (seconds: number) => { ghost: Ghost; op: EditOp | undefined };

/** Seconds of a clip. A trim stops short of this. */
const SHORTEST_CUT = 0.05;

/** A playlist's cuts and seams. */
export function Lane({ playlist, scale }: { playlist: Playlist; scale: Scale }) {
  const { session, show, editor, library, preview, touched } = useApp();
  const [ghost, setGhost] = useState<Ghost>();
  const lane = useRef<HTMLDivElement>(null);
  const { character, items } = playlist;
  const selected = show.playlist.value === playlist ? show.item.value : undefined;
  const px = (seconds: number) => `${seconds * scale.pixels}px`;
  const inView = items.filter(
    (item) => item === selected || (item.start <= scale.to && item.start + item.duration >= scale.from),
  );

  const selectedId = selected?.id;
  useLayoutEffect(() => {
    // Not under a pointer that is down, for which the lane must hold still.
    if (lane.current?.matches(":active")) return;
    lane.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selectedId]);

  const begin = (press: PointerEvent, item: PlaylistItem, gesture: Gesture) => {
    press.stopPropagation();
    show.select(character, item.id);
    const end = () => setGhost(undefined);
    drag(press, {
      move: (dx) => setGhost(gesture(dx / scale.pixels).ghost),
      drop: (dx) => {
        const { op } = gesture(dx / scale.pixels);
        if (op) void session.attempt(editor.edit(character, [op])).then(end);
        else end();
      },
      cancel: end,
    });
  };
  const inspect = (item: PlaylistItem) => {
    if (clipOf(item) === undefined) return;
    preview.open(item.clip, playedRange(item));
    touched.value = "preview";
  };
  const pressed = (event: KeyboardEvent) => {
    const row = rowForKey(event, selected ? items.indexOf(selected) : -1, items.length);
    if (row !== undefined) show.select(character, items[row].id);
    else if (event.key === "Enter" && selected) inspect(selected);
  };

  return (
    <div
      ref={lane}
      class="cuts"
      role="listbox"
      aria-label={`Cuts of ${character}`}
      aria-activedescendant={selected && `cut-${selected.id}`}
      tabIndex={0}
      onKeyDown={pressed}
      onPointerDown={() => show.select(character)}
    >
      {inView.map((item) => {
        const shown = ghost?.id === item.id ? ghost : { ...item, range: playedRange(item) };
        const mark = asMark(item);
        const name = mark ? nameOfMark(mark) : item.clip;
        const summary = mark ? summaryOfMark(mark) : summaryOf(item, shown.range);
        return (
          <div
            key={item.id}
            id={`cut-${item.id}`}
            class={classes({ cut: true, dragged: shown === ghost })}
            role="option"
            title={`${name}: ${summary}`}
            aria-selected={item === selected}
            style={{ left: px(shown.start), width: px(shown.duration) }}
            onPointerDown={(press) => begin(press, item, moving(items, item))}
            onDblClick={() => inspect(item)}
          >
            <b>{item.label ?? name}</b>
            <small>{item.label ?? (mark ? "mark" : shown.range.in.toFixed(1))}</small>
            <span>{mark && item.label ? `${name} · ${summary}` : summary}</span>
            {!mark &&
              (["in", "out"] as const).map((end) => (
                <div
                  class={`handle ${end}`}
                  onPointerDown={(press) => begin(press, item, trimming(item, end, library.durationOf(item.clip)))}
                />
              ))}
          </div>
        );
      })}
      {!ghost &&
        inView.map(({ start, seam_cost_cm: cost }) => cost !== undefined && <Seam left={px(start)} cost={cost} />)}
      {ghost?.slot !== undefined && <div class="slot" style={{ left: px(ghost.slot) }} />}
    </div>
  );
}

function Seam({ left, cost }: { left: string; cost: number }) {
  const { name, color } = seamGrade(cost);
  return (
    <div class="seam" style={{ left, "--grade": color }}>
      <span title={`A ${name} seam: the blend moves the joints by ${rounded(cost, 1)} cm`}>{Math.round(cost)}</span>
    </div>
  );
}

function summaryOf(item: PlaylistItem, range: Range): string {
  return [
    `${range.in.toFixed(2)} – ${range.out.toFixed(2)}`,
    item.speed !== 1 && `speed ${item.speed}`,
    item.repeat === "until_next" ? "until next" : playsOf(item) > 1 && `${playsOf(item)} plays`,
    item.mirror && "mirrored",
  ]
    .filter(Boolean)
    .join(" · ");
}

function nameOfMark({ to }: Mark): string {
  return `to ${rounded(to.x, 2)}, ${rounded(to.z, 2)}`;
}

function summaryOfMark({ clip, via = [], face, pace }: Mark): string {
  return [
    clip ?? "gait",
    via.length > 0 && `via ${counted(via.length, "point")}`,
    typeof face === "number" ? `face ${rounded(face, 1)}°` : face && `face ${face}`,
    pace && `${rounded(pace, 2)} m/s`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A cut passes a neighbour when its leading edge passes the neighbour's middle. */
function moving(items: readonly PlaylistItem[], item: PlaylistItem): Gesture {
  const others = items.filter((other) => other !== item);
  return (seconds) => {
    const start = item.start + seconds;
    const edge = seconds < 0 ? start : start + item.duration;
    const place = others.filter((other) => other.start + other.duration / 2 < edge).length;
    const [before, last] = [others.at(place), items[items.length - 1]];
    const ghost = { id: item.id, start, duration: item.duration, range: playedRange(item) };
    if (place === items.indexOf(item)) return { ghost, op: undefined };
    const slot = before?.start ?? last.start + last.duration;
    return { ghost: { ...ghost, slot }, op: { op: "move", id: item.id, before: before?.id } };
  };
}

/** A trim gives the times that were dragged to, so it ends any snap. */
function trimming(item: PlaylistItem, end: keyof Range, clipDuration = Infinity): Gesture {
  const played = playedRange(item);
  const stretch = playsOf(item) / (item.speed ?? 1); // Seconds of the playlist for one of the clip.
  const [low, high] = end === "in" ? [0, played.out - SHORTEST_CUT] : [played.in + SHORTEST_CUT, clipDuration];
  return (seconds) => {
    const time = clamp(Number((played[end] + seconds / stretch).toFixed(2)), Math.min(low, high), Math.max(high, 0));
    const range = { ...played, [end]: time };
    const moved = (time - played[end]) * stretch;
    const [start, duration] =
      end === "in" ? [item.start + moved, item.duration - moved] : [item.start, item.duration + moved];
    // The other end is left to the server where it can be, since it may have changed during the drag.
    const op: EditOp = { op: "update", id: item.id, item: item.snap ? { ...range, snap: null } : { [end]: time } };
    return { ghost: { id: item.id, start, duration, range }, op: moved === 0 ? undefined : op };
  };
}
