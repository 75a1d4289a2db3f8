import { computed, signal } from "@preact/signals";
import { MocapdError, type Cue, type CueState, type Result } from "mocapd";
import { RefusalWithOffer } from "./notices.js";
import { withoutPath } from "./reasons.js";
import type { Session } from "./session.js";
import { coalesce, ignore, paced, Queue } from "./tasks.js";

/** The rest between the refreshes that events cause. A drag on the ruler brings one for each seek. */
const EVENTS_MS = 100;

/** The show's clock and its cue list. Each change rejects with the server's reason. */
export class Cues {
  /** Undefined if the stage has no show. Its time is that of the last change. */
  readonly clock = signal<Result<"show.get"> | undefined>(undefined);
  readonly list = computed(() => this.clock.value?.cues ?? []);
  readonly #edits = new Queue();
  #isGoing = false;

  constructor(private readonly session: Session) {
    const changed = paced(EVENTS_MS, this.refresh);
    session.whenBack(changed);
    session.control.on("show", changed);
    // An edit may break a cue, or mend one.
    session.control.on("event", ({ type }) => /^(playlist\.changed|character|clip)/.test(type) && changed());
    session.status.subscribe((status) => status?.show?.state !== this.clock.peek()?.state && changed());
  }

  readonly refresh = coalesce(async () => {
    this.clock.value = await this.session.call("show.get").catch((error) => {
      if (error instanceof MocapdError && error.kind === "not_configured") return undefined;
      throw error;
    });
  });

  /** The show time of the frames on display. */
  timeAt(nowMs?: number): number {
    const { stream, status } = this.session;
    const [track] = stream.characters.values();
    return track?.frameAt(stream.displayTime(nowMs))?.showTime ?? status.peek()?.show?.time ?? 0;
  }

  /** Waits for a call that moves the clock, and then for the page to know of it. */
  async run<T>(call: Promise<T>): Promise<T> {
    const result = await call;
    await this.refresh().catch(ignore);
    return result;
  }

  /** A second press before the server has answered the first is not for the next cue. */
  async go(): Promise<void> {
    if (this.#isGoing) return;
    this.#isGoing = true;
    const { cue, error } = await this.run(this.session.call("show.go").finally(() => (this.#isGoing = false)));
    if (error !== undefined) throw new Error(`The cue "${cue}" changed nothing: ${withoutPath(error)}`);
  }

  /** Whether a cue that has fired has given the character another playlist than it opens with. */
  hasChangedPlaylistOf(character: string): boolean {
    const changes = ({ method, params }: { method: string; params?: { character?: string } }) =>
      method.startsWith("playlist.") && (params?.character ?? character) === character;
    return this.list.value.some(({ fired, calls }) => fired && calls?.some(changes));
  }

  goTo(cue: string): Promise<unknown> {
    return this.run(this.session.call("show.goto", { cue }));
  }

  /** Puts `cue` in place of the one named `replaced`, or else last. A stage with no show gains one. */
  put(cue: Cue, replaced?: string): Promise<void> {
    return this.#edit((list) =>
      list.some(({ name }) => name === replaced)
        ? list.map((each) => (each.name === replaced ? cue : each))
        : [...list, cue],
    );
  }

  retime(cue: string, at: number): Promise<void> {
    return this.#edit((list) => list.map((each) => (each.name === cue ? { ...each, at } : each)));
  }

  /** Moves a cue one place earlier (-1) or later (1). */
  shift(cue: string, places: -1 | 1): Promise<void> {
    return this.#edit((list) => {
      const index = list.findIndex(({ name }) => name === cue);
      return index < 0 ? list : inserted(without(list, cue), list[index], Math.max(index + places, 0));
    });
  }

  async remove(cue: CueState): Promise<void> {
    const index = this.list.value.indexOf(cue);
    await this.#edit((list) => without(list, cue.name));
    const putBack = () => this.#edit((list) => inserted(list, cue, index));
    this.session.notices.offerUndo(`The cue "${cue.name}" was removed.`, putBack);
  }

  /** The server takes only a whole list, so `change` is made to the very latest, which has others' edits. */
  #edit(change: (list: readonly Cue[]) => readonly Cue[]): Promise<void> {
    return this.#edits.run(async () => {
      await this.refresh();
      const cues = change(this.list.value);
      try {
        await this.run(this.session.call("show.set", { cues: [...cues] }));
      } catch (error) {
        throw this.#blockedBy(cues, error, change) ?? error;
      }
    });
  }

  /** The server refuses a list with any broken cue in it, even one that the change leaves alone. */
  #blockedBy(cues: readonly Cue[], error: unknown, change: (list: readonly Cue[]) => readonly Cue[]) {
    const index = error instanceof MocapdError ? /^cues\[(\d+)\]/.exec(error.data.path ?? "")?.[1] : undefined;
    const broken = cues.filter((cue) => (cue as Partial<CueState>).error !== undefined);
    if (index === undefined || !broken.includes(cues[Number(index)])) return undefined;
    const names = broken.map(({ name }) => name);
    const run = () => this.#edit((list) => change(list).filter(({ name }) => !names.includes(name)));
    const text = `The list cannot be changed while it has a broken cue: ${names.join(", ")}.`;
    return new RefusalWithOffer(text, { label: "Remove what is broken", run });
  }
}

function without(list: readonly Cue[], cue: string): Cue[] {
  return list.filter(({ name }) => name !== cue);
}

function inserted(list: readonly Cue[], cue: Cue, index: number): Cue[] {
  return [...list.slice(0, index), cue, ...list.slice(index)];
}
