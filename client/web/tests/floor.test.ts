// What the pointer, the keys and a gamepad do on the stage's floor.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { Tab } from "./support/browser.js";
import { assertNear, eventually, eventuallyEqual, present } from "./support/checks.js";
import { open, withGait } from "./support/pages.js";
import type { Server } from "./support/server.js";

const standing = (name: string, x: number, more = {}) => ({
  name,
  place: { x, z: 0, yaw: 0 },
  playlist: { clip: "stand", loop: true },
  ...more,
});
/** They are far enough apart for the camera to take in the floor between them, and not to follow. */
const PAIR = [standing("ada", -2), standing("bo", 2)];

async function openFloor(t: TestContext, stage: object = { characters: PAIR }) {
  const { server, tab } = await open(t, withGait(stage), { viewport: { width: 1024, height: 768 } });
  await eventuallyEqual(async () => (await tab.drawing()).figures.map(({ look }) => look), ["body", "body"]);
  await tab.page.getByRole("application").press("-"); // The camera is then the user's, and holds still.
  await tab.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  return { server, tab };
}

async function standsAt(server: Server, expected: number[], character = "ada"): Promise<void> {
  await eventually(async () => {
    const { x, z } = await server.state(character);
    assertNear([present(x), present(z)], expected, 0.06);
  });
}

async function clickFloor(tab: Tab, x: number, z: number): Promise<void> {
  const pixel = await tab.floorPixel(x, z);
  await tab.page.mouse.click(pixel.x, pixel.y);
}

/** Drags the figure by its hips, as far as takes its feet from one point to another. */
async function dragFigure(tab: Tab, index: number, to: [number, number], meanwhile?: () => Promise<unknown>) {
  const { joints, pixels } = await tab.figure("stage", index);
  const [hips, feet, goal] = [pixels[0], await tab.floorPixel(joints[0][0], joints[0][2]), await tab.floorPixel(...to)];
  await tab.dragBetween(hips, { x: hips.x + goal.x - feet.x, y: hips.y + goal.y - feet.y }, meanwhile);
}

async function shapesOf(tab: Tab, name: string): Promise<number[]> {
  return (await tab.drawing()).shapes.filter((shape) => shape.name === name).flatMap(({ at }) => at);
}

test("a figure is dragged to a place, turned by its ring, and put back", async (t) => {
  const { server, tab } = await openFloor(t);
  await dragFigure(tab, 1, [0, -1], () => tab.press("Escape"));
  await dragFigure(tab, 1, [1, 1]);
  await standsAt(server, [1, 1], "bo");
  await eventually(async () => assertNear(await shapesOf(tab, "ring"), [1, 1], 0.06));
  await tab.button("Undo that").click();
  await standsAt(server, [2, 0], "bo");
  await eventually(async () => assertNear(await shapesOf(tab, "ring"), [2, 0], 0.01));

  await tab.dragBetween(await tab.floorPixel(2.6, 0), await tab.floorPixel(0, 0));
  await eventually(async () => assertNear([present((await server.state("bo")).yaw)], [-90], 2));
  await standsAt(server, [2, 0], "bo");
  assert.deepEqual((await server.state()).place, PAIR[0].place);
});

test("in a paused show, a figure that has walked on lands where it is dropped", async (t) => {
  const glider = standing("ada", -2, { place: undefined, playlist: { clip: "glide" } });
  const { server, tab } = await openFloor(t, { characters: [glider, PAIR[1]], show: { autoplay: false } });
  await server.call("show.seek", { time: 1.5 });
  await eventually(async () => assertNear(await shapesOf(tab, "ring"), [0, 1.5], 0.01));
  await dragFigure(tab, 0, [1, 1]);
  await standsAt(server, [1, 1]);
  await server.call("show.stop");
  await standsAt(server, [1, -0.5]);
});

test("a click on the floor sends a figure there, with the stage's gait if it has none", async (t) => {
  const { server, tab } = await openFloor(t);
  await tab.button("Walk to").click();
  await clickFloor(tab, -1, 1);
  await eventually(async () => assertNear(await shapesOf(tab, "destination"), [-1, 1], 0.06));
  await standsAt(server, [-1, 1]);
  await tab.button("Back to the playlist").click();
  await eventuallyEqual(async () => (await server.state()).steering, null);
});

test("a mark is added and dragged, and the path follows it", async (t) => {
  const { server, tab } = await openFloor(t, {
    characters: [standing("ada", -2, { autoplay: false, playlist: { clip: "stand" } }), PAIR[1]],
  });
  const markIsAt = (expected: number[]) =>
    eventually(async () => {
      const { to } = present((await server.items())[1]);
      assertNear([present(to).x, present(to).z], expected, 0.06);
      assertNear(await shapesOf(tab, "mark"), expected, 0.06);
      assertNear(present((await tab.drawing()).pathEnds.at(0)), expected, 0.06);
    });
  await tab.button("Add mark").click();
  await clickFloor(tab, 0, 1);
  await markIsAt([0, 1]);
  await tab.press("Escape");
  await tab.dragBetween(await tab.floorPixel(0, 1), await tab.floorPixel(0.5, -1));
  await markIsAt([0.5, -1]);
  await tab.type("Face", "bo");
  await eventuallyEqual(async () => (await server.items())[1].face, "bo");
  for (let edit = 0; edit < 2; ++edit) await tab.button("Undo").click();
  await markIsAt([0, 1]);
});

test("the keys and a gamepad steer a figure, as the camera sees it", async (t) => {
  const { server, tab } = await openFloor(t);
  const place = async () => {
    const { x, z } = await server.state();
    return [present(x), present(z)] as const;
  };
  const aMetreFrom = (from: readonly number[]) =>
    eventually(async () => {
      const now = await place();
      assert(Math.hypot(now[0] - from[0], now[1] - from[1]) > 1);
      return now;
    });
  /** Once the figure has turned, it goes that way on the screen. It stops when the push ends. */
  const heads = async (push: () => Promise<unknown>, release: () => Promise<unknown>, way: [number, number]) => {
    const start = await place();
    await push();
    const from = await aMetreFrom(start);
    const to = await aMetreFrom(from);
    await release();
    const [a, b] = [await tab.floorPixel(...from), await tab.floorPixel(...to)];
    const along = ((b.x - a.x) * way[0] + (b.y - a.y) * way[1]) / Math.hypot(b.x - a.x, b.y - a.y);
    assert(along > 0.6, `the cosine to ${String(way)} is ${along}`);
    await eventually(async () => {
      const before = await place();
      await tab.page.waitForTimeout(200);
      assertNear(await place(), before, 0.002);
    });
    await server.call("character.place", { character: "ada", x: 0, z: 0 });
  };
  await tab.button("Steer").click();
  await heads(
    () => tab.page.keyboard.down("d"),
    () => tab.page.keyboard.up("d"),
    [1, 0],
  );
  const stick = (axes: number[]) =>
    tab.page.evaluate(`navigator.getGamepads = () => [null, { axes: [${String(axes)}] }]; 0`);
  await heads(
    () => stick([-1, 0]),
    () => stick([0.1, 0]),
    [-1, 0],
  );
  await heads(
    () => tab.page.keyboard.down("w"),
    () => tab.page.keyboard.up("w"),
    [0, -1],
  );
  assert.equal(await tab.button("Wireframe").getAttribute("aria-pressed"), "false");
});

test("an area that is drawn has the figure wander, and keeps its other settings", async (t) => {
  const wanderer = standing("ada", -2, { gait: "walker", autoplay: false, wander: { area: [-3, -1, -1, 1], seed: 7 } });
  const { server, tab } = await openFloor(t, { characters: [wanderer, PAIR[1]] });
  await tab.button("Wander").click();
  await tab.dragBetween(await tab.floorPixel(1, 1), await tab.floorPixel(-1.5, -1));
  await eventually(async () => {
    const { area, seed } = present((await server.state()).wander);
    assertNear([...area, present(seed)], [-1.5, -1, 1, 1, 7], 0.06);
    const { at, size } = present((await tab.drawing()).shapes.find(({ name }) => name === "area"));
    assertNear([...at, ...size], [-0.25, 0, 2.5, 2], 0.1);
  });
  await tab.button("Stop wandering").click();
  await eventuallyEqual(async () => (await server.state()).wander, null);
  await tab.button("Undo that").click();
  await eventuallyEqual(async () => (await server.state()).wander?.seed, 7);

  await tab.button("Steer").click();
  await server.call("character.remove", { character: "ada" });
  await eventuallyEqual(() => tab.button("Steer").getAttribute("aria-pressed"), "false");
});

test("a new character leaves room for a giant", async (t) => {
  const library = { folders: ["clips"], clips: { stand: { units: "m" }, glide: { units: 4 } } };
  const giant = standing("ada", 0, { autoplay: false, playlist: { clip: "glide" } });
  const { server, tab } = await open(t, { stage: { library, characters: [giant] } });
  await tab.button("Add a character").click();
  await tab.page.getByLabel("Avatar").fill("stand");
  await tab.type("Name", "bo");
  await tab.button("bo").waitFor();
  const { x, z } = await server.state("bo");
  assert(Math.hypot(present(x), present(z)) > 2.5, "the giant is 7 m tall");
});

test("a new character stands clear of the others", async (t) => {
  const characters = [standing("ada", 0), standing("bo", 3), standing("cy", 1.4)];
  const { server, tab } = await open(t, { stage: { characters } });
  await server.call("character.remove", { character: "ada" });
  for (const name of ["di", "ed"]) {
    await tab.button("Add a character").click();
    await tab.type("Name", name);
    await tab.button(name).waitFor();
  }
  const all = (await server.call("character.list")).characters.map(({ x, z }) => [present(x), present(z)]);
  const gaps = all.flatMap((a, index) => all.slice(0, index).map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])));
  assert(gaps.length === 6 && Math.min(...gaps) >= 1.2, String(gaps));
});
