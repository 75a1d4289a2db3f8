import { signal } from "@preact/signals";
import { reasonOf } from "./reasons.js";

/** A way out of a refusal, which the banner shows as a button. */
export interface Offer {
  label: string;
  run: () => Promise<unknown>;
}

export interface Notice {
  text: string;
  /** News of something that worked, where the default is a refusal. */
  good?: boolean;
  offer?: Offer;
}

/** A refusal that comes with a way out. */
export class RefusalWithOffer extends Error {
  constructor(
    message: string,
    readonly offer: Offer,
  ) {
    super(message);
  }
}

export function noticeOf(error: unknown): Notice {
  return { text: reasonOf(error), offer: error instanceof RefusalWithOffer ? error.offer : undefined };
}

const SHOWN_MS = 10_000;
const OFFERED_MS = 30_000;

/** The banner over the stage: the latest thing to say that no form shows. */
export class Notices {
  readonly current = signal<Notice | undefined>(undefined);
  #timer: ReturnType<typeof setTimeout> | undefined;

  show(notice: Notice): void {
    this.clear();
    this.current.value = notice;
    this.#timer = setTimeout(() => this.clear(), notice.offer ? OFFERED_MS : SHOWN_MS);
  }

  /** For a change that Undo, which is a playlist's, does not cover. */
  offerUndo(text: string, run: Offer["run"]): void {
    this.show({ text, good: true, offer: { label: "Undo that", run } });
  }

  refuse(error: unknown): void {
    this.show(noticeOf(error));
  }

  /** If `action` works, what was shown before it began is out of date. It rejects as `action` does. */
  async clearAfter(action: Promise<unknown>): Promise<void> {
    const before = this.current.peek();
    await action;
    if (this.current.peek() === before) this.clear();
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.current.value = undefined;
  }
}
