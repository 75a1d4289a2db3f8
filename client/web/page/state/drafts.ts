import { signal } from "@preact/signals";
import { reasonOf } from "./reasons.js";

export interface Draft {
  text: string;
  /** Why it was not taken. Such a text stays in its box, but goes to the server again only when the user says so. */
  refusal?: string;
}

const MAX_DRAFTS = 500;

/** What was typed into boxes, by their keys. Each is kept until the server accepts it or the user takes it back. */
export class Drafts {
  readonly #drafts = signal<ReadonlyMap<string, Draft>>(new Map());
  /** Enter and the loss of focus that follows would otherwise each make an edit. */
  readonly #sending = new WeakSet<Draft>();

  of(key: string): Draft | undefined {
    return this.#drafts.value.get(key);
  }

  type(key: string, text: string): void {
    this.#set(key, { text });
  }

  discard(key: string): void {
    if (this.of(key)) this.#set(key, undefined);
  }

  /** Keeps a text from being sent until the user says so. Gives it, unless it was held already or is on its way. */
  hold(key: string, refusal: string): Draft | undefined {
    const draft = this.#drafts.peek().get(key);
    if (!draft || draft.refusal !== undefined || this.#sending.has(draft)) return undefined;
    this.#set(key, { text: draft.text, refusal });
    return draft;
  }

  holdAll(refusal: string): void {
    for (const key of this.#drafts.peek().keys()) this.hold(key, refusal);
  }

  /** Gives a box's text to `commit`, and rejects as that does. What is typed meanwhile is kept. */
  async send(key: string, commit: (text: string) => Promise<unknown>): Promise<void> {
    const draft = this.of(key);
    if (!draft || this.#sending.has(draft)) return;
    this.#sending.add(draft);
    try {
      await commit(draft.text);
      if (this.of(key) === draft) this.discard(key);
    } catch (error) {
      if (this.of(key) === draft) this.#set(key, { text: draft.text, refusal: reasonOf(error) });
      throw error;
    } finally {
      this.#sending.delete(draft);
    }
  }

  #set(key: string, draft: Draft | undefined): void {
    const others = [...this.#drafts.value].filter(([other]) => other !== key).slice(1 - MAX_DRAFTS);
    this.#drafts.value = new Map(draft ? [...others, [key, draft]] : others);
  }
}

/** A box's number, with a point or a comma. An empty box gives null, which is a field's default. */
export function numberIn(text: string): number | null {
  const value = text.trim() === "" ? null : Number(text.replace(",", "."));
  if (value !== null && !Number.isFinite(value)) throw new Error(`"${text}" is not a number`);
  return value;
}
