import { signal } from "@preact/signals";
import { MocapdError, type Blend, type ItemChange, type PlaylistItem } from "mocapd";
import type { Editor } from "./editor.js";
import { reasonOf } from "./session.js";

export type Field = "label" | "in" | "out" | "speed" | "blend" | "repeat" | "hold" | "turn";

export interface Draft {
  texts: Partial<Record<Field, string>>;
  refusal?: { reason: string; field: string | undefined };
}

const MAX_DRAFTS = 100;

/** What was typed into an item's fields, kept until the server accepts it, whatever else changes meanwhile. */
export class Drafts {
  /** By the item's id. */
  readonly #drafts = signal<ReadonlyMap<number, Draft>>(new Map());
  /** Enter and the loss of focus that follows would otherwise each make an edit. */
  readonly #sending = new WeakSet<Draft["texts"]>();

  constructor(private readonly editor: Editor) {}

  of(item: PlaylistItem): Draft {
    return this.#drafts.value.get(item.id) ?? { texts: {} };
  }

  type(item: PlaylistItem, field: Field, text: string): void {
    const draft = this.of(item);
    this.#set(item, { ...draft, texts: { ...draft.texts, [field]: text } });
  }

  discard(item: PlaylistItem): void {
    this.#set(item, { texts: {} });
  }

  /** Sends all of the item's fields together, since a new `in` may be valid only with a new `out`. */
  async apply(character: string, item: PlaylistItem): Promise<void> {
    const { texts } = this.of(item);
    if (Object.keys(texts).length === 0 || this.#sending.has(texts)) return;
    this.#sending.add(texts);
    try {
      await this.editor.edit(character, [{ op: "update", id: item.id, item: parse(item, texts) }]);
      const typedSince = Object.entries(this.of(item).texts).filter(([field, text]) => text !== texts[field as Field]);
      this.#set(item, { texts: Object.fromEntries(typedSince) });
    } catch (error) {
      const field = error instanceof MocapdError ? error.data.path?.match(/\.(\w+)(\.seconds)?$/)?.[1] : undefined;
      const reason = reasonOf(error).replace(/^ops\[0\]\.item\./, ""); // The user knows the field, and not the op.
      this.#set(item, { texts: this.of(item).texts, refusal: { reason, field } });
    } finally {
      this.#sending.delete(texts);
    }
  }

  #set(item: PlaylistItem, draft: Draft): void {
    const others = [...this.#drafts.value].filter(([id]) => id !== item.id).slice(1 - MAX_DRAFTS);
    this.#drafts.value = new Map(Object.keys(draft.texts).length > 0 ? [...others, [item.id, draft]] : others);
  }
}

/** A field's value as its box shows it. */
export function textOf(item: PlaylistItem, field: Field): string {
  const value = field === "blend" ? blendSeconds(item) : item[field];
  if (field === "repeat" && value === "until_next") return "";
  return typeof value === "number" ? String(Number(value.toFixed(4))) : (value ?? "");
}

function blendSeconds({ blend }: PlaylistItem): number | undefined {
  if (typeof blend !== "object") return blend;
  return blend.kind === "cut" ? 0 : blend.seconds;
}

/** An empty box gives the field its default. */
function parse(item: PlaylistItem, { label, ...numbers }: Draft["texts"]): ItemChange {
  const change: ItemChange = label === undefined ? {} : { label: label || null };
  for (const [field, text] of Object.entries(numbers) as [Exclude<Field, "label">, string][]) {
    const value = text.trim() === "" ? null : Number(text.replace(",", "."));
    if (value !== null && !Number.isFinite(value)) {
      throw new MocapdError("invalid_value", `${field}: "${text}" is not a number`, { path: `item.${field}` });
    }
    if (field === "blend") change.blend = withSeconds(item.blend, value);
    else change[field] = value;
  }
  return change;
}

/** The rest of the blend is kept, except that a hard cut gives way to the default kind. */
function withSeconds(blend: Blend | undefined, seconds: number | null): Blend | null {
  if (typeof blend !== "object") return seconds;
  return { ...blend, kind: blend.kind === "cut" ? undefined : blend.kind, seconds: seconds ?? undefined };
}
