import type { TimecodeState } from "mocapd";

/** Drop frame skips so many labels at each minute, but for every tenth. */
const DROPPED = 2;
const MINUTE = 60 * 30 - DROPPED;
const TEN_MINUTES = 10 * MINUTE + DROPPED;

/** The label at a show time, counted on from the one that the server gave for the show time `since`. */
export function labelAt(time: number, { label, rate }: TimecodeState, since: number): string {
  const [base, drops] = [Math.round(rate), label.includes(";")];
  const framesIn = (seconds: number) => Math.floor((seconds * base) / (rate === base ? 1 : 1.001) + 1e-6);
  const countOf = (minutes: number) =>
    60 * base * minutes - (drops ? DROPPED * (minutes - Math.floor(minutes / 10)) : 0);

  const [hours, minutes, seconds, frames] = label.split(/[:;]/).map(Number);
  const day = countOf(24 * 60);
  const given = countOf(60 * hours + minutes) + base * seconds + frames;
  let count = (((given + framesIn(time) - framesIn(since)) % day) + day) % day;
  if (drops) {
    const skips =
      9 * Math.floor(count / TEN_MINUTES) + Math.max(Math.floor(((count % TEN_MINUTES) - DROPPED) / MINUTE), 0);
    count += DROPPED * skips;
  }
  const parts = [count / (3600 * base), (count / (60 * base)) % 60, (count / base) % 60, count % base];
  const [hh, mm, ss, ff] = parts.map((part) => String(Math.floor(part)).padStart(2, "0"));
  return `${hh}:${mm}:${ss}${drops ? ";" : ":"}${ff}`;
}
