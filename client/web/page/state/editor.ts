import { signal } from "@preact/signals";
import type { EditOp, Item, Playlist, PlaylistOptions } from "mocapd";
import { restoringOps, restoringOptions } from "./items.js";
import type { Session } from "./session.js";
import type { Show } from "./show.js";

type Direction = "undo" | "redo";

interface History extends Record<Direction, Playlist[]> {
  /** What this page's last change made. Any other revision is someone else's work, which an undo would wipe out. */
  revision: number;
}

interface Target {
  character: string;
  if_revision: number;
}

const UNDO_DEPTH = 100;

/** Changes playlists, and undoes the changes. Each method rejects with the server's reason. */
export class Editor {
  /** By the character's id. */
  readonly #histories = signal<ReadonlyMap<number, History>>(new Map());
  #runId: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly show: Show,
  ) {
    session.stream.on("welcome", () => {
      if (session.stream.welcome?.runId !== this.#runId) this.#histories.value = new Map();
      this.#runId = session.stream.welcome?.runId;
    });
  }

  async edit(character: string, ops: EditOp[], options: PlaylistOptions = {}): Promise<void> {
    await this.#record(character, (target) => this.session.call("playlist.edit", { ...target, ops, ...options }));
  }

  async append(character: string, item: Item): Promise<void> {
    await this.edit(character, [{ op: "insert", item }]);
    this.show.select(character, this.show.playlists.value.get(character)?.items.at(-1)?.id);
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

  async importSequence(character: string, clip: string, text: string): Promise<void> {
    await this.#record(character, (target) =>
      this.session.call("playlist.set", { ...target, clip, sequence_text: text }),
    );
  }

  /** For the selected character. */
  can(direction: Direction): boolean {
    const playlist = this.show.playlist.value;
    return playlist !== undefined && this.#historyOf(playlist)[direction].length > 0;
  }

  async revert(direction: Direction): Promise<void> {
    const character = this.show.character.value?.name ?? "";
    await this.show.change(async () => {
      const current = this.show.playlists.value.get(character);
      const history = current && this.#historyOf(current);
      const wanted = history?.[direction].at(-1);
      if (!current || !history || !wanted) return;
      const { revision } = await this.session.call("playlist.edit", {
        character,
        if_revision: current.revision,
        ops: restoringOps(current, wanted),
        ...restoringOptions(wanted),
      });
      const [from, to] = [history[direction].slice(0, -1), [...history[opposite(direction)], current]];
      this.#keep(
        current,
        direction === "undo" ? { revision, undo: from, redo: to } : { revision, undo: to, redo: from },
      );
    });
  }

  #record(character: string, send: (target: Target) => Promise<{ revision: number }>): Promise<void> {
    return this.show.change(async () => {
      const current = this.show.playlists.value.get(character);
      if (!current) throw new Error(`${character} has left the stage`);
      const { undo } = this.#historyOf(current);
      const { revision } = await send({ character, if_revision: current.revision });
      this.#keep(current, { revision, undo: [...undo, current].slice(-UNDO_DEPTH), redo: [] });
    });
  }

  #idOf({ character }: Playlist): number {
    return this.show.characters.value.find(({ name }) => name === character)?.id ?? 0;
  }

  #historyOf(playlist: Playlist): History {
    const history = this.#histories.value.get(this.#idOf(playlist));
    // It is ahead of the playlist from an edit's reply until the refresh that follows.
    return history && history.revision >= playlist.revision ? history : { revision: 0, undo: [], redo: [] };
  }

  #keep(playlist: Playlist, history: History): void {
    this.#histories.value = new Map(this.#histories.value).set(this.#idOf(playlist), history);
  }
}

function opposite(direction: Direction): Direction {
  return direction === "undo" ? "redo" : "undo";
}
