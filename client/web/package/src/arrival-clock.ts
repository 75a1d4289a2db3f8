/** How fast the estimate may fall back, in seconds a second: more than any drift, and too little to see. */
const CREEP = 0.02;
/** A frame that is later than this, in seconds, means that one of the clocks stood still. */
const BREAK = 1;

/**
 * Tells which moment of the server's clock is arriving now. It goes by the frames that came soonest, so the network's
 * steady delay is taken out and its jitter does not show. All times are seconds.
 */
export class ArrivalClock {
  #lag = Infinity;
  #observedAt = -Infinity;

  observe(serverTime: number, localTime: number): void {
    const lag = localTime - serverTime;
    const expected = this.#lag + CREEP * (localTime - this.#observedAt);
    this.#lag = lag > expected + BREAK ? lag : Math.min(lag, expected);
    this.#observedAt = localTime;
  }

  /** Minus infinity until there has been a frame. */
  serverTime(localTime: number): number {
    return localTime - this.#lag;
  }
}
