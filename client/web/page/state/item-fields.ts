// A cut's fields as the texts of boxes.
import type { Blend, ItemChange, PlaylistItem } from "mocapd";
import { numberIn } from "./drafts.js";

export type Field = "label" | "in" | "out" | "speed" | "blend" | "repeat" | "hold" | "turn" | "pace" | "face";
export type Texts = Partial<Record<Field, string>>;

export function draftKeyOf({ id }: Pick<PlaylistItem, "id">, field: Field): string {
  return `cut ${id} ${field}`;
}

export function textOf(item: PlaylistItem, field: Field): string {
  const value = field === "blend" ? blendSeconds(item) : item[field];
  if (field === "repeat" && value === "until_next") return "";
  return typeof value === "number" ? String(Number(value.toFixed(4))) : (value ?? "");
}

/** An empty box gives its field the default. */
export function changeOf(item: PlaylistItem, { label, face, ...numbers }: Texts): ItemChange {
  const change: ItemChange = label === undefined ? {} : { label: label || null };
  if (face !== undefined) Object.assign(change, { face: yawOrName(face), faced: null });
  for (const [field, text] of Object.entries(numbers) as [keyof typeof numbers, string][]) {
    if (field === "blend") change.blend = withSeconds(item.blend, numberIn(text));
    else change[field] = numberIn(text);
  }
  return change;
}

function yawOrName(text: string): number | string | null {
  return /^[-+\d.,\s]*$/.test(text) ? numberIn(text) : text.trim();
}

function blendSeconds({ blend }: PlaylistItem): number | undefined {
  if (typeof blend !== "object") return blend;
  return blend.kind === "cut" ? 0 : blend.seconds;
}

/** The rest of the blend is kept, except that a hard cut gives way to the default kind. */
function withSeconds(blend: Blend | undefined, seconds: number | null): Blend | null {
  if (typeof blend !== "object") return seconds;
  return { ...blend, kind: blend.kind === "cut" ? undefined : blend.kind, seconds: seconds ?? undefined };
}
