import {
  asMark,
  ITEM_FIELDS,
  PLAYLIST_OPTIONS,
  type EditOp,
  type Item,
  type ItemChange,
  type Playlist,
  type PlaylistItem,
  type PlaylistOptions,
} from "mocapd";

/** Seconds of a clip's file. */
export interface Range {
  in: number;
  out: number;
}

/** A mark that walks with the character's gait has none. */
export function clipOf(item: Item): string | undefined {
  return (asMark(item) ?? item).clip;
}

export function playedRange(item: Item & Pick<PlaylistItem, "snapped">): Range {
  return item.snapped ?? { in: item.in ?? 0, out: item.out ?? 0 };
}

/** An item that waits for `next` counts once. */
export function playsOf(item: Item): number {
  return typeof item.repeat === "number" ? item.repeat : 1;
}

/** The moment of its clip that an item shows at a playhead. */
export function clipTime(item: Item & Pick<PlaylistItem, "start" | "snapped">, playhead: number): number {
  const range = playedRange(item);
  const length = range.out - range.in;
  const played = Math.max(0, playhead - item.start) * (item.speed ?? 1);
  return played >= length * playsOf(item) ? range.out : range.in + (played % length);
}

/** The item that an `update` with this change would leave. */
export function changed(item: Item, change: ItemChange): Item {
  const fields = Object.entries(change).map(([field, value]) => [field, value ?? undefined] as const);
  return { ...item, ...Object.fromEntries(fields) };
}

function fieldsOf(item: Item): ItemChange {
  return Object.fromEntries(ITEM_FIELDS.map((field) => [field, item[field] ?? null]));
}

/**
 * The edit that gives a playlist the items of `wanted`. Those that are still there keep their ids, so the one that is
 * playing plays on, where `playlist.set` would start again.
 */
export function restoringOps(current: Pick<Playlist, "items">, wanted: Pick<Playlist, "items">): EditOp[] {
  const present = new Map(current.items.map((item) => [item.id, item]));
  const kept = wanted.items.filter(({ id }) => present.has(id));
  const keptIds = new Set(kept.map(({ id }) => id));
  const ops: EditOp[] = [];

  for (const { id } of current.items) if (!keptIds.has(id)) ops.push({ op: "remove", id });

  // Those that are in order already stay where they are, and the rest go to the end one after another.
  let inOrder = 0;
  for (const { id } of current.items) if (id === kept[inOrder]?.id) ++inOrder;
  for (const { id } of kept.slice(inOrder)) ops.push({ op: "move", id });

  let nextKept = 0;
  for (const item of wanted.items) {
    const old = present.get(item.id);
    if (!old) {
      ops.push({ op: "insert", item, before: kept.at(nextKept)?.id });
      continue;
    }
    ++nextKept;
    const fields = fieldsOf(item);
    if (JSON.stringify(fields) !== JSON.stringify(fieldsOf(old))) ops.push({ op: "update", id: item.id, item: fields });
  }
  return ops;
}

/** The options of an edit that restores those of `wanted`. An edit keeps a `within` that is left out, and 0 ends it. */
export function restoringOptions(wanted: PlaylistOptions): PlaylistOptions {
  return { ...Object.fromEntries(PLAYLIST_OPTIONS.map((name) => [name, wanted[name]])), within: wanted.within ?? 0 };
}

/** The playlist, with each item that `newIds` has under its new id. */
export function renumbered(playlist: Playlist, newIds: ReadonlyMap<number, number>): Playlist {
  if (!playlist.items.some(({ id }) => newIds.has(id))) return playlist;
  return { ...playlist, items: playlist.items.map((item) => ({ ...item, id: newIds.get(item.id) ?? item.id })) };
}
