import { asMark, type Frame } from "mocapd";
import { clipTime, playedRange, type Range } from "./items.js";
import type { Session } from "./session.js";
import type { Show } from "./show.js";
import { paced } from "./tasks.js";

/** Seconds are those of the clip's file. */
export interface ClipMoment {
  clip: string;
  range: Range;
  time: number;
}

const ASKING_MS = 100;

/** Finds the moment of a capture that the selected character is showing. */
export class Original {
  readonly #askAgain: () => void;

  constructor(
    private readonly session: Session,
    private readonly show: Show,
  ) {
    this.#askAgain = paced(ASKING_MS, session.poll);
  }

  /** A text says why there is none, and `undefined` that it is not known yet. */
  at(nowMs: number): ClipMoment | string | undefined {
    const [character, playlist] = [this.show.character.value, this.show.playlist.value];
    const frame = character && this.show.frameOf(character.name, nowMs);
    if (!character || !frame || !(frame.item || character.steering)) return "Nothing is playing.";
    const item = playlist?.items.find(({ id }) => id === frame.item);
    if (character.steering || (item && asMark(item))) return `${character.name} is walking, which has no one original.`;

    // A frame stands for the tick that began a moment ago, and the figure on the stage has moved on since.
    const speed = frame.state === "playing" && this.session.connected.value ? character.speed : 0;
    const since = Math.max(this.session.stream.displayTime(nowMs) - frame.time, 0) * speed;
    if (!item) return this.#ofCutIn(character.name, frame, since);
    return { clip: item.clip, range: playedRange(item), time: clipTime(item, frame.playhead + since) };
  }

  /** The playhead stands still for a clip that is cut in, so its time counts on from the server's last status. */
  #ofCutIn(name: string, frame: Frame, since: number): ClipMoment | undefined {
    const status = this.session.status.value;
    const character = status?.characters.find((each) => each.name === name);
    const cut = character?.item === frame.item && character.state === frame.state ? character.cut_in : undefined;
    if (!status || !character || !cut) return void this.#askAgain();
    const ticks = frame.state === "playing" ? frame.tick - status.tick : 0;
    const played = cut.played + (character.speed * ticks) / status.tick_rate + since;
    return { clip: cut.clip, range: playedRange(cut), time: clipTime({ ...cut, start: 0 }, played) };
  }
}
