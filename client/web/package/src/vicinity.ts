import type { Vicinity } from "./messages.js";

/** The rest after each move that is sent, which allows about 30 a second. */
const REST_MS = 33;

/** A copy that the caller cannot change. Throws a RangeError for one that the server would refuse. */
export function checkedVicinity(vicinity: Vicinity | undefined): Vicinity | undefined {
  if (!vicinity) return undefined;
  const { x, y, z, radius } = vicinity;
  if (![x, y, z, radius].every(Number.isFinite) || radius < 0) {
    const found = `(${x}, ${y}, ${z}) and ${radius}`;
    throw new RangeError(`vicinity must have a finite point and a finite radius of 0 or more, but has ${found}`);
  }
  return { x, y, z, radius };
}

/** Turns any number of moves of a vicinity into few messages, of which the last has the last move. */
export class VicinitySender {
  wanted: Vicinity | undefined;
  #sent: Vicinity | undefined;
  #rest: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly send: (vicinity: Vicinity | undefined) => void) {}

  /** Gives the vicinity for a `Subscribe`, and counts it as sent. */
  take(): Vicinity | undefined {
    return (this.#sent = this.wanted);
  }

  /** Sends the vicinity if it has changed: at once, or else when the rest is over. */
  flush(): void {
    if (this.#rest !== undefined || isSame(this.wanted, this.#sent)) return;
    this.#rest = setTimeout(() => {
      this.#rest = undefined;
      this.flush();
    }, REST_MS);
    this.send(this.take());
  }

  /** Keeps a move that waits from being sent, until the next `flush`. */
  stop(): void {
    clearTimeout(this.#rest);
    this.#rest = undefined;
  }
}

function isSame(a: Vicinity | undefined, b: Vicinity | undefined): boolean {
  return a?.x === b?.x && a?.y === b?.y && a?.z === b?.z && a?.radius === b?.radius;
}
