import assert from "node:assert/strict";
import { test } from "node:test";
import { Track, type Description, type Format, type Frame } from "mocapd";
import { ArrivalClock } from "../package/src/arrival-clock.js";
import { assertNear, assertSameRotation, present } from "./support/checks.js";

/** One joint, with a frame each second. Frames that have curves have `blink` and `smile`. */
function trackOf(format: Format, ...frames: (Omit<Partial<Frame>, "values"> & { values: number[] })[]): Track {
  const joint = { parent: -1, offset: [1, 2, 3], channels: ["Zposition", "Yrotation"] };
  const curves = frames.at(0)?.curves && ["blink", "smile"];
  const description = { options: { format }, axes: "right_handed_y_up", joints: [joint], curves } as Description;
  const track = new Track(description, "time");
  frames.forEach(({ values, ...fields }, time) => {
    track.add({ time, jumpCount: 0, origin: [0, 0], ...fields, values: Float32Array.from(values) } as Frame);
  });
  return track;
}

const aboutY = (degrees: number) => [0, Math.sin((degrees * Math.PI) / 360), 0, Math.cos((degrees * Math.PI) / 360)];
const at = (track: Track, time: number) => [...present(track.poseAt(time)).values];

test("a pose between frames moves and turns at a steady rate", () => {
  const track = trackOf("local", { values: [0, 0, 0, ...aboutY(0)] }, { values: [4, 8, -4, ...aboutY(120)] });
  assertNear(at(track, 0.25), [1, 2, -1, ...aboutY(30)], 1e-6);
});

test("the first and last frames hold beyond the ends", () => {
  const track = trackOf("world", { values: [1, 0, 0, ...aboutY(0)] }, { values: [2, 0, 0, ...aboutY(0)] });
  assert.deepEqual([at(track, -Infinity)[0], at(track, 9)[0]], [1, 2]);
  assert.equal(trackOf("world").poseAt(0), undefined);
});

test("angles that wrap turn the short way", () => {
  const channels = trackOf("channels", { values: [5, 170] }, { values: [7, -170] });
  const segments = trackOf(
    "segments",
    { values: [1, 2, 5, 0, 170, 0, 1, 1, 1] },
    { values: [1, 2, 7, 0, -170, 0, 1, 1, 1] },
  );
  for (const track of [channels, segments]) {
    assertNear(at(track, 0.25).slice(0, 3), [1, 2, 5.5]);
    assertSameRotation(at(track, 0.25).slice(3), aboutY(175));
  }
});

test("a jump is not smoothed", () => {
  const track = trackOf(
    "local",
    { values: [0, 0, 0, ...aboutY(0)] },
    { values: [9, 0, 0, ...aboutY(0)], jumpCount: 1 },
  );
  assert.deepEqual([at(track, 0.99)[0], at(track, 1)[0]], [0, 9]);
});

test("curves are read by name, and change at a steady rate except across a jump", () => {
  const values = [0, 0];
  const track = trackOf(
    "channels",
    { values, curves: Float32Array.of(0, 1) },
    { values, curves: Float32Array.of(1, 0.5) },
    { values, curves: Float32Array.of(0, 0), jumpCount: 1 },
  );
  const curvesAt = (time: number) => ["blink", "smile", "frown"].map((name) => track.poseAt(time)?.curve(name));
  assert.deepEqual(curvesAt(0.25), [0.25, 0.875, undefined]);
  assert.deepEqual(curvesAt(1.99), [1, 0.5, undefined]);
  assert.deepEqual(curvesAt(2), [0, 0, undefined]);
  assert.equal(present(trackOf("channels", { values }).poseAt(0)).curve("blink"), undefined);
});

test("a change of origin does not show", () => {
  const still = aboutY(0);
  const track = trackOf(
    "local",
    { values: [999, 0, 0, ...still] },
    { values: [-23, 0, 2048, ...still], origin: [1024, -2048] },
  );
  assertNear(at(track, 0.5).slice(0, 3), [1000, 0, 0], 1e-9);
});

test("a figure at rest gives exactly the same pose at any time", () => {
  const values = [0.1, 0.2, 0.3, ...aboutY(77)];
  const track = trackOf("local", { values }, { values });
  assert.deepEqual(at(track, 0.3), at(track, 0.8));
});

test("the clock ignores frames that the network held up", () => {
  const clock = new ArrivalClock();
  for (let tick = 0; tick < 100; ++tick) {
    const due = tick / 50;
    clock.observe(due, 500 + due + (tick % 3) * 0.008);
    assertNear([clock.serverTime(500 + due)], [due], 0.002);
  }
});

test("the clock settles on a delay that has grown, and recovers at once from a sleep", () => {
  const clock = new ArrivalClock();
  for (let tick = 0; tick <= 500; ++tick) clock.observe(tick / 50, tick / 50 + (tick < 10 ? 0 : 0.1));
  assertNear([clock.serverTime(10.1)], [10], 1e-9);
  clock.observe(10.02, 60);
  assertNear([clock.serverTime(60)], [10.02], 1e-9);
});
