import { signal } from "@preact/signals";
import { MocapdError, uploadClip } from "mocapd";
import { reasonOf } from "./reasons.js";
import type { Session } from "./session.js";
import { Queue } from "./tasks.js";

/** What became of a file. A `conflict` waits for the user to say whether to replace the one that is there. */
export type Outcome =
  | { kind: "added"; file: File; replaced: boolean; warnings: string[] }
  | { kind: "refused"; file: File; reason: string }
  | Conflict;

export interface Conflict {
  kind: "conflict";
  file: File;
  reason: string;
}

/** The files that the user adds to the library. They go one at a time, and one that is refused holds up no other. */
export class Uploads {
  /** The first is being sent. */
  readonly waiting = signal<readonly File[]>([]);
  /** The fraction of that one which has gone. */
  readonly progress = signal(0);
  readonly outcomes = signal<readonly Outcome[]>([]);
  readonly #queue = new Queue();
  #cancelled = new AbortController();

  constructor(private readonly session: Session) {}

  add(files: readonly File[]): void {
    if (this.waiting.value.length === 0) this.outcomes.value = this.outcomes.value.filter(isQuestion);
    for (const file of files) this.#enqueue(file, false);
  }

  replace(conflict: Conflict): void {
    this.dismiss([conflict]);
    this.#enqueue(conflict.file, true);
  }

  /** Gives up on every file that is waiting. */
  cancel(): void {
    this.#cancelled.abort(new Error("it was cancelled"));
    this.#cancelled = new AbortController();
  }

  dismiss(outcomes: readonly Outcome[]): void {
    this.outcomes.value = this.outcomes.value.filter((outcome) => !outcomes.includes(outcome));
  }

  #enqueue(file: File, replace: boolean): void {
    this.waiting.value = [...this.waiting.value, file];
    const { signal } = this.#cancelled;
    void this.#queue.run(async () => {
      this.progress.value = 0;
      const outcome = await this.#send(file, replace, signal);
      this.outcomes.value = [...this.outcomes.value, outcome];
      this.waiting.value = this.waiting.value.slice(1);
    });
  }

  async #send(file: File, replace: boolean, signal: AbortSignal): Promise<Outcome> {
    try {
      await checkReadable(file);
      const { replaced, warnings } = await uploadClip({ ...this.session.server, signal }, file.name, file, {
        replace,
        onProgress: (fraction) => (this.progress.value = fraction),
      });
      return { file, kind: "added", replaced, warnings };
    } catch (error) {
      const mayAsk = !replace && error instanceof MocapdError && error.kind === "conflict";
      const reason = reasonOf(error).replace(/^name: /, ""); // The route's parameter means nothing to the user.
      return { file, kind: mayAsk ? "conflict" : "refused", reason };
    }
  }
}

export function isQuestion(outcome: Outcome): outcome is Conflict {
  return outcome.kind === "conflict";
}

/** A browser reports a body that it cannot read as a failure of the network. */
async function checkReadable(file: File): Promise<void> {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error(`${file.name} cannot be read: it may be a folder, or have changed since it was chosen`);
  }
}
