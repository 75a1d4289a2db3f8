import { computed } from "@preact/signals";
import type { Call, CharacterState } from "mocapd";
import type { Cues } from "./cues.js";
import type { Session } from "./session.js";
import type { Show } from "./show.js";
import { coalesce } from "./tasks.js";

/** Seconds. The very end of a loop is its start, where a drag should not land. */
const BEFORE_THE_END = 1e-3;

/** Plays, pauses and seeks the whole stage: by the show's clock if it has one, and otherwise each character. */
export class Transport {
  readonly playing = computed(
    () => (this.cues.clock.value?.state ?? this.show.characters.value.find(isPlaying)?.state) === "playing",
  );
  /** The ids of those that this page's Pause stopped, who are the ones that its Play resumes. */
  #interrupted = new Set<number>();
  #wantedSeek: { time: number; character?: string } = { time: 0 };

  constructor(
    private readonly session: Session,
    private readonly show: Show,
    private readonly cues: Cues,
  ) {}

  togglePlay(): void {
    this.show.command(async (call) => {
      if (this.cues.clock.value) return this.cues.run(call(this.playing.value ? "show.pause" : "show.play"));
      const pausing = this.playing.value;
      // A transaction cannot name each one of a crowd.
      if (this.show.isCrowded) return call(pausing ? "transport.pause" : "transport.play");
      await this.show.refresh(); // Someone may just have finished, or left.
      const all = this.show.characters.value;
      const chosen = pausing ? all.filter(isPlaying) : this.#toResume(all);
      if (chosen.length === 0) return;
      const method = pausing ? "transport.pause" : "transport.play";
      await call("transaction.apply", { calls: chosen.map(({ name }) => ({ method, params: { character: name } })) });
      this.#interrupted = new Set(pausing ? chosen.map(({ id }) => id) : []);
    });
  }

  togglePlayOf(character: string): void {
    this.show.command((call) =>
      call(this.show.named(character)?.state === "playing" ? "transport.pause" : "transport.play", { character }),
    );
  }

  stop(): void {
    this.#interrupted.clear();
    this.show.command((call) => call("transport.stop"));
  }

  step(ticks: number): void {
    this.show.command((call) => call("transport.step", { ticks }));
  }

  /** Without `character`, it moves everyone. A drag asks for many seeks, of which only the latest waits its turn. */
  seek(time: number, character?: string): void {
    this.#wantedSeek = { time, character };
    void this.session.attempt(this.#seek());
  }

  readonly #seek = coalesce(async () => {
    const { time, character } = this.#wantedSeek;
    if (this.cues.clock.value) return void (await this.session.call("show.seek", { time }));
    if (this.show.isCrowded && !character) return void (await this.session.call("transport.seek", { time }));
    const calls = [...this.show.playlists.value.values()]
      .filter((playlist) => playlist.duration > 0 && playlist.character === (character ?? playlist.character))
      .map(({ character, duration, loop }): Call => {
        const wraps = loop && time > duration && character !== this.show.character.value?.name;
        const own = wraps ? time % duration : Math.max(Math.min(time, duration - BEFORE_THE_END), 0);
        return { method: "transport.seek", params: { character, time: own } };
      });
    if (calls.length > 0)
      await this.session.call("transaction.apply", { calls: [...this.#holdingFinished(character), ...calls] });
  });

  /** One that has finished was never paused, so a seek would set it off alone on a stage that stands. */
  #holdingFinished(character: string | undefined): Call[] {
    const finished = this.show.characters.value.filter(
      ({ name, state, rig }) => state === "finished" && rig !== null && name === (character ?? name),
    );
    if (this.playing.value) return [];
    if (this.#interrupted.size > 0) for (const { id } of finished) this.#interrupted.add(id);
    return finished.map(({ name }) => ({ method: "transport.pause", params: { character: name } }));
  }

  /** Those that have finished start again only when there is nobody to resume. */
  #toResume(all: readonly CharacterState[]): CharacterState[] {
    const paused = all.filter((character) => character.state === "paused" && !this.#isAtEnd(character));
    const interrupted = paused.filter(({ id }) => this.#interrupted.has(id));
    return [interrupted, paused].find((some) => some.length > 0) ?? all.filter(({ rig }) => rig !== null);
  }

  #isAtEnd({ name, playhead, duration, steering, cut_in }: CharacterState): boolean {
    return duration > 0 && playhead >= duration && !steering && !cut_in && !this.show.playlists.value.get(name)?.loop;
  }
}

function isPlaying({ state }: CharacterState): boolean {
  return state === "playing";
}
