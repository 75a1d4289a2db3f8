import type { Description, Frame } from "./messages.js";
import { checkFrame, Pose } from "./pose.js";

/** Frames of one description in the order of their times, and the pose at any time between them. */
export class Track {
  readonly frames: Frame[] = [];
  readonly #pose: Pose;

  /** `clock` names the field of a frame that holds its time: `time` on the stream, and `playhead` in a clip. */
  constructor(
    readonly description: Description,
    private readonly clock: "time" | "playhead",
  ) {
    this.#pose = new Pose(description);
  }

  get latest(): Frame | undefined {
    return this.frames.at(-1);
  }

  add(frame: Frame): void {
    checkFrame(this.description, frame);
    this.frames.push(frame);
  }

  /** The index of the last frame that is not after `time`, or else 0. */
  indexAt(time: number): number {
    let low = 0;
    for (let high = this.frames.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.frames[middle][this.clock] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  frameAt(time: number): Frame | undefined {
    return this.frames[this.indexAt(time)];
  }

  /** Interpolates, and holds the first and last frames beyond them. The next call overwrites the pose. */
  poseAt(time: number): Pose | undefined {
    if (this.frames.length === 0) return undefined;
    const index = this.indexAt(time);
    const from = this.frames[index];
    const to = this.frames.at(index + 1);
    if (!to) return this.#pose.setFrame(from);
    return this.#pose.setBetween(from, to, (time - from[this.clock]) / (to[this.clock] - from[this.clock]));
  }
}
