import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE_MS = 60_000;

/** Runs `check` until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

export function present<T>(value: T | undefined | null): T {
  assert(value !== undefined && value !== null, "a value is missing");
  return value;
}

export function assertNear(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-4): void {
  const [a, b] = [Array.from(actual), Array.from(expected)];
  const near = a.length === b.length && a.every((value, index) => Math.abs(value - b[index]) <= tolerance);
  assert(near, `[${a.join(", ")}] is not within ${tolerance} of [${b.join(", ")}]`);
}

/** A quaternion and its negation are one rotation. */
export function assertSameRotation(actual: ArrayLike<number>, expected: number[], tolerance = 1e-4): void {
  const sign = Math.sign(expected.reduce((dot, value, index) => dot + value * actual[index], 0));
  assertNear(
    actual,
    expected.map((value) => sign * value),
    tolerance,
  );
}

export function eventuallyEqual<T>(read: () => T | Promise<T>, expected: T): Promise<void> {
  return eventually(async () => assert.deepEqual(await read(), expected));
}
