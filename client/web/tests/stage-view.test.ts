import assert from "node:assert/strict";
import { test } from "node:test";
import { Tab } from "./support/browser.js";
import { assertNear, eventually, eventuallyEqual } from "./support/checks.js";
import { glidingHand, JOINTS, ROOTED } from "./support/clips.js";
import { assertDrawnAsStreamed } from "./support/drawn.js";
import { greenPatch, isGreen } from "./support/model.js";
import { browser } from "./support/pages.js";
import { ADA, GLIDER, Server } from "./support/server.js";

test("joints are drawn where the stream has them, in the body and in the bones", async (t) => {
  const bo = { ...ADA, name: "bo", place: { x: 2, z: -1, yaw: 70 } };
  const server = await Server.start(t, { stage: { characters: [GLIDER, bo] } });
  const tab = await Tab.open(t, browser, server.url);
  await server.call("transport.seek", { time: 2.9 });
  await eventually(async () => assertNear((await tab.figure()).joints[JOINTS.indexOf("LeftHand")], glidingHand(2.9)));
  await assertDrawnAsStreamed(tab, server, "body");

  await tab.button("Bones").click();
  await assertDrawnAsStreamed(tab, server, "bones");
  await tab.press("b", "w");
  await eventually(async () => {
    const { look, wireframe } = await tab.figure();
    assert.deepEqual([look, wireframe], ["boxes", true]);
  });
});

test("a textured skin is on the screen where its joint is", async (t) => {
  const server = await Server.start(t, { stage: { characters: [GLIDER] } });
  const tab = await Tab.open(t, browser, server.url, {
    prepare: (page) => page.route("**/api/model*", (route) => route.fulfill({ body: greenPatch("LeftHand") })),
  });
  await eventuallyEqual(async () => (await tab.figure()).look, "body");
  const hand = async () => (await tab.still()).figures[0].pixels[JOINTS.indexOf("LeftHand")];
  const before = await hand();
  assert(isGreen(await tab.colorAt(before)));

  await server.call("transport.seek", { time: 3.9 });
  await eventually(async () => assertNear((await tab.figure()).joints[JOINTS.indexOf("LeftHand")], glidingHand(3.9)));
  assert(isGreen(await tab.colorAt(await hand())));
  assert(!isGreen(await tab.colorAt(before)));
});

test("a figure whose model cannot be had is drawn in bones, with no complaint", async (t) => {
  const server = await Server.start(t);
  let asked = false;
  const tab = await Tab.open(t, browser, server.url, {
    prepare: (page) =>
      page.route("**/api/model*", (route) => route.fulfill({ body: "not a model" }).then(() => (asked = true))),
  });
  await eventuallyEqual(() => asked, true);
  await tab.still();
  await assertDrawnAsStreamed(tab, server, "bones");
  assert.equal(await tab.page.getByRole("alert").count(), 0);
});

test("the marks come and go, and the keys and the mouse move the camera", async (t) => {
  const server = await Server.start(t);
  await server.call("transport.seek", { time: 2 });
  const tab = await Tab.open(t, browser, server.url);
  const marks = async () =>
    (await tab.drawing()).names.filter((name) => /^(axes|path|seams|.* contact)$/.test(name)).sort();
  await eventuallyEqual(marks, ["Left contact", "Right contact", "path", "seams"]);
  await tab.press("c", "p", "x", "n");
  await eventuallyEqual(marks, ["axes"]);
  await tab.page.getByRole("region", { name: "Stage" }).getByText("LeftFoot").waitFor();

  const home = (await tab.still()).camera;
  const moves = [
    () => tab.press("Shift+ArrowLeft"),
    () => tab.press("+"),
    () => tab.dragBetween({ x: 320, y: 200 }, { x: 380, y: 200 }),
  ];
  for (const move of moves) {
    await move();
    await eventually(async () => assert(Math.abs((await tab.drawing()).camera[0] - home[0]) > 0.1));
    await tab.press("r");
    await eventually(async () => assertNear((await tab.drawing()).camera, home, 0.1));
  }
});

test("the camera follows a figure, however far away", async (t) => {
  const server = await Server.start(t, { stage: { characters: [GLIDER] } });
  const tab = await Tab.open(t, browser, server.url);
  await eventually(() => tab.figure());
  const [home] = (await tab.still()).figures[0].pixels;
  await server.call("character.place", { x: 50_000, z: -700 });
  await eventually(async () => {
    const { joints, pixels } = await tab.figure();
    assertNear(joints[0], [50_000, 0.95, -700]);
    assertNear([pixels[0].x, pixels[0].y], [home.x, home.y], 3);
  });
});

test("the camera follows the pelvis that the stream names, whatever its joint is called", async (t) => {
  const ada = { ...GLIDER, playlist: { clip: "rooted" }, rename: { Hips: "bassin", World: "Hips" } };
  const server = await Server.start(t, { stage: { characters: [ada] }, files: { "rooted.bvh": ROOTED } });
  const tab = await Tab.open(t, browser, server.url);
  await eventually(() => tab.figure());
  const [, home] = (await tab.still()).figures[0].pixels;
  await server.call("transport.seek", { time: 3.5 });
  await eventually(async () => {
    const { joints, pixels } = await tab.figure();
    assertNear(joints[1], [0, 0.95, 3.5]);
    assertNear([pixels[1].x, pixels[1].y], [home.x, home.y], 3);
  });
});
