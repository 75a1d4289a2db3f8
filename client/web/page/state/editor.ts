import { signal } from "@preact/signals";
import { MocapdError, type EditOp, type Item, type Playlist, type PlaylistOptions, type Result } from "mocapd";
import { renumbered, restoringOps, restoringOptions } from "./items.js";
import { RefusalWithOffer } from "./notices.js";
import { reasonOf } from "./reasons.js";
import type { Session } from "./session.js";
import type { Show } from "./show.js";

type Direction = "undo" | "redo";

interface History extends Record<Direction, Playlist[]> {
  /** What this page's last change made. Any other revision is someone else's work, which an undo would wipe out. */
  revision: number;
  /** What that change was made to, which the page shows until the refresh that follows it. */
  madeTo?: Playlist;
}

type Edited = Result<"playlist.edit">;
type Send = (target: { character: string; if_revision: number }, current: Playlist) => Promise<Edited>;

const UNDO_DEPTH = 100;

/** Changes playlists, and undoes the changes. Each method rejects with the server's reason. */
export class Editor {
  /** By the character's id. */
  readonly #histories = signal<ReadonlyMap<number, History>>(new Map());

  constructor(
    private readonly session: Session,
    private readonly show: Show,
  ) {
    session.runId.subscribe(() => (this.#histories.value = new Map()));
  }

  edit(character: string, ops: EditOp[], options: PlaylistOptions = {}): Promise<Edited> {
    const send = (more: PlaylistOptions = {}) =>
      this.#record(character, (target) => this.session.call("playlist.edit", { ...target, ops, ...options, ...more }));
    return "within" in options ? send() : offeringRoom(send);
  }

  /** Puts an item in front of the one with the id `before`, or else last, and selects it. */
  async insert(character: string, item: Item, before?: number): Promise<void> {
    const { ids } = await this.edit(character, [{ op: "insert", item, before }]);
    this.show.selection.value = { character, item: ids[0] };
  }

  /** Moves the selected item one place earlier (-1) or later (1). */
  async shift(places: -1 | 1): Promise<void> {
    const [playlist, item] = [this.show.playlist.value, this.show.item.value];
    if (!playlist || !item) return;
    const others = playlist.items.filter((other) => other !== item);
    const place = playlist.items.indexOf(item) + places;
    if (place < 0 || place > others.length) return;
    await this.edit(playlist.character, [{ op: "move", id: item.id, before: others.at(place)?.id }]);
  }

  async removeSelected(): Promise<void> {
    const [playlist, item] = [this.show.playlist.value, this.show.item.value];
    if (playlist && item) await this.edit(playlist.character, [{ op: "remove", id: item.id }]);
  }

  /** It replaces the cuts, and keeps the playlist's options. */
  importSequence(character: string, clip: string, text: string): Promise<Edited> {
    return offeringRoom((more) =>
      this.#record(character, (target, current) =>
        this.session.call("playlist.set", {
          ...target,
          clip,
          sequence_text: text,
          ...restoringOptions(current),
          ...more,
        }),
      ),
    );
  }

  load(character: string, name: string): Promise<Edited> {
    return this.#record(character, (target) => this.session.call("playlist.load", { ...target, name }));
  }

  /** For the selected character. */
  can(direction: Direction): boolean {
    const playlist = this.show.playlist.value;
    return playlist !== undefined && this.#historyOf(playlist)[direction].length > 0;
  }

  async revert(direction: Direction): Promise<void> {
    const character = this.show.character.value?.name ?? "";
    await this.show.change(async (call) => {
      const current = this.show.playlists.value.get(character);
      const history = current && this.#historyOf(current);
      const wanted = history?.[direction].at(-1);
      if (!current || !history || !wanted) return;
      const ops = restoringOps(current, wanted);
      const result = await call("playlist.edit", {
        character,
        if_revision: current.revision,
        ops,
        ...restoringOptions(wanted),
      });

      // An item that comes back has a new id. The other steps must know it by that, or they would replace it.
      const restored = wanted.items.filter(({ id }) => !current.items.some((item) => item.id === id));
      const newIds = new Map(restored.map(({ id }, index) => [id, result.ids[index]]));
      const [from, to] = [history[direction].slice(0, -1), [...history[opposite(direction)], current]].map((steps) =>
        steps.map((step) => renumbered(step, newIds)),
      );
      const [undo, redo] = direction === "undo" ? [from, to] : [to, from];
      this.#keep(current, { revision: result.revision, undo, redo });
      const selected = newIds.get(this.show.selection.value.item ?? 0);
      if (selected !== undefined) this.show.selection.value = { character, item: selected };
      return result;
    });
  }

  #record(character: string, send: Send): Promise<Edited> {
    return this.show.change(async () => {
      const current = this.show.playlists.value.get(character);
      if (!current) throw new Error(`${character} has left the stage`);
      const { undo } = this.#historyOf(current);
      const result = await send({ character, if_revision: current.revision }, current);
      this.#keep(current, { revision: result.revision, undo: [...undo, current].slice(-UNDO_DEPTH), redo: [] });
      return result;
    });
  }

  #idOf({ character }: Playlist): number {
    return this.show.named(character)?.id ?? 0;
  }

  #historyOf(playlist: Playlist): History {
    const history = this.#histories.value.get(this.#idOf(playlist));
    const isCurrent = history?.revision === playlist.revision || history?.madeTo === playlist;
    return history && isCurrent ? history : { revision: 0, undo: [], redo: [] };
  }

  #keep(playlist: Playlist, history: History): void {
    this.#histories.value = new Map(this.#histories.value).set(this.#idOf(playlist), { ...history, madeTo: playlist });
  }
}

function opposite(direction: Direction): Direction {
  return direction === "undo" ? "redo" : "undo";
}

/** If only the playlist's `within` stands in the way of an edit, its refusal offers to widen or end that. */
async function offeringRoom(send: (more?: PlaylistOptions) => Promise<Edited>): Promise<Edited> {
  try {
    return await send();
  } catch (error) {
    if (!(error instanceof MocapdError) || error.data.path !== "within") throw error;
    const needed = /at least ([\d.]+) m/.exec(error.message)?.[1];
    const within = needed === undefined ? 0 : Math.ceil(10 * Number(needed)) / 10;
    const label = within > 0 ? `Allow ${within} m` : "Turn Within off";
    const reason = error.message.includes('"to"') ? "A loop with a mark cannot also have Within." : reasonOf(error);
    throw new RefusalWithOffer(reason, { label, run: () => send({ within }) });
  }
}
