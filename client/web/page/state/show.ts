import { batch, computed, signal } from "@preact/signals";
import type { ChangeResult, CharacterState, Frame, Playlist } from "mocapd";
import { MAX_SHOWN } from "./crowd.js";
import { CLIP_CHANGES_MS } from "./library.js";
import type { Session } from "./session.js";
import { coalesce, ignore, paced, Queue } from "./tasks.js";

/** The rest between the refreshes that events cause. A crowd starts hundreds of items a second. */
const EVENTS_MS = 100;
/** The rest between the refreshes of a crowd, whose list is megabytes. Its events cause none. */
const CROWD_MS = 2000;

/** What becomes of an edit that cues have left fitting only one part of a show. */
const PARTLY_APPLIED = {
  opening: "A cue has replaced what this changes, so it shows only before that cue.",
  present: "This changes what a cue made, so it lasts only until the next seek. To keep it, edit the cue.",
};

/** The characters and their playlists as the server has them, and which of them is selected. */
export class Show {
  /** In a crowd, these are only the nearest to the camera's target, and the selected one. */
  readonly characters = signal<readonly CharacterState[]>([]);
  /** The whole stage, even in a crowd. */
  everyone: readonly CharacterState[] = [];
  readonly playlists = signal<ReadonlyMap<string, Playlist>>(new Map());
  /** What it names may have gone. */
  readonly selection = signal<{ character?: string; item?: number }>({});
  readonly character = computed(() => this.named(this.selection.value.character) ?? this.characters.value.at(0));
  readonly playlist = computed(() => this.playlists.value.get(this.character.value?.name ?? ""));
  readonly item = computed(() => this.playlist.value?.items.find(({ id }) => id === this.selection.value.item));
  readonly #commands = new Queue();
  /** Revisions do not tell of a restart, of a seek past cues, or of a clip whose length has changed. */
  #distrustRevisions = false;

  constructor(private readonly session: Session) {
    const changed = (distrustRevisions: boolean) => {
      this.#distrustRevisions ||= distrustRevisions;
      return this.refresh().catch(ignore);
    };
    const characterChanged = paced(EVENTS_MS, () => changed(false));
    const crowdChanged = paced(CROWD_MS, () => changed(false));
    const clipsChanged = paced(CLIP_CHANGES_MS, () => changed(true));
    session.whenBack(() => void changed(true));
    session.control.on("show", ({ type }) => type === "show.changed" && void changed(true));
    // A fader may change a layer all the time, and the event has all that is needed.
    session.control.on("layers", ({ character, layers, aims }) => {
      this.characters.value = this.characters.value.map((each) =>
        each.name === character ? { ...each, layers, aims } : each,
      );
    });
    session.control.on("event", (event) => {
      if (event.type === "clip.changed") clipsChanged();
      else if ("character" in event && !("layers" in event) && !this.isCrowded) characterChanged();
    });
    session.status.subscribe((status) => {
      if (this.isCrowded) return crowdChanged();
      const [theirs, ours] = [status?.characters, this.characters.peek()].map((all) => all?.map(setUpOf).join());
      if (status && theirs !== ours) characterChanged();
    });
  }

  get isCrowded(): boolean {
    return this.everyone.length > MAX_SHOWN;
  }

  readonly refresh = coalesce(async () => {
    const known = this.#distrustRevisions ? undefined : this.playlists.peek();
    this.#distrustRevisions = false;
    const setUps = new Set(this.characters.peek().map(setUpOf));
    const query = this.isCrowded ? this.session.read : this.session.call;
    this.everyone = (await query("character.list")).characters;
    const characters = this.session.crowd.shownOf(this.everyone, this.selection.peek().character);
    const playlists = await Promise.all(
      characters.map(async (character) => {
        const playlist = known?.get(character.name);
        const current = playlist?.revision === character.revision && setUps.has(setUpOf(character));
        return current ? playlist : this.session.call("playlist.get", { character: character.name });
      }),
    );
    batch(() => {
      this.characters.value = characters;
      this.playlists.value = new Map(playlists.map((playlist) => [playlist.character, playlist]));
      // The first of those that are listed changes as the camera moves.
      if (this.isCrowded && !this.named(this.selection.peek().character)) {
        this.selection.value = { character: characters[0].name };
      }
    });
  });

  named(character: string | undefined): CharacterState | undefined {
    return this.characters.value.find(({ name }) => name === character);
  }

  select(character: string, item?: number): void {
    const before = this.selection.value;
    if (before.character === character && before.item === item) return;
    this.session.notices.clear();
    this.selection.value = { character, item };
  }

  /** The frame on display. */
  frameOf(character: string, nowMs?: number): Frame | undefined {
    const { stream } = this.session;
    return stream.characters.get(character)?.frameAt(stream.displayTime(nowMs));
  }

  /** Runs a change after those before it, and with the stage as they left it. */
  change<T extends object | void>(action: (call: Session["call"]) => Promise<T>): Promise<T> {
    return this.#commands.run(async () => {
      try {
        const result = await action(this.session.call);
        const only = (result as Partial<ChangeResult> | undefined)?.only;
        if (only) this.session.notices.show({ text: PARTLY_APPLIED[only] });
        return result;
      } finally {
        await this.refresh().catch(ignore);
      }
    });
  }

  /** As `change`, and shows the reason if it is refused. */
  command(action: (call: Session["call"]) => Promise<object | void>): void {
    void this.session.attempt(this.change(action));
  }
}

/** What no event tells of. Marks are walked anew when any of it changes. */
function setUpOf({ id, place, gait, wander }: CharacterState): string {
  return JSON.stringify([id, place, gait, wander]);
}
