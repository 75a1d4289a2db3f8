import assert from "node:assert/strict";
import { test } from "node:test";
import { asItem, asMark } from "mocapd";
import { Tab } from "./support/browser.js";
import { eventuallyEqual } from "./support/checks.js";
import { WALK } from "./support/clips.js";
import { browser } from "./support/pages.js";
import { Server } from "./support/server.js";

test("a mark with no clip is shown, and keeps its route through edits and their undoing", async (t) => {
  const route = { to: { x: 1.5, z: 0 }, via: [{ x: 1, z: 1 }], face: "bo", pace: 1 };
  const items = [asItem(route), { clip: "stand", out: 2 }, asItem({ clip: "walk", to: { x: -1, z: 2 } })];
  const characters = [
    { name: "ada", gait: "walker", autoplay: false, playlist: { items } },
    { name: "bo", autoplay: false, place: { x: 3, z: 3 }, playlist: { clip: "stand" } },
    { name: "cy", gait: "walker", wander: { area: [-6, -6, -3, -3] } },
  ];
  const stage = { gaits: { walker: { clips: ["walk"] } }, characters };
  const server = await Server.start(t, { stage, files: { "walk.bvh": WALK } });
  const original = await server.items();
  const tab = await Tab.open(t, browser, server.url);
  const namesAre = (...names: string[]) => eventuallyEqual(() => tab.cuts().locator("b").allInnerTexts(), names);
  await namesAre("to 1.5, 0", "stand", "to -1, 2");

  const mark = tab.cuts().first();
  assert.equal(await mark.getAttribute("title"), "to 1.5, 0: gait · via 1 point · face bo · 1 m/s");
  assert.equal(await mark.locator(".handle").count(), 0);
  await mark.dblclick();
  const form = tab.page.getByRole("group", { name: "Selected cut" });
  await eventuallyEqual(() => form.locator("label").allTextContents(), ["Label", "Face", "Pace", "Hold"]);
  await tab.button("Compare").click();

  await tab.box("Label").fill("door");
  await tab.press("Enter");
  await namesAre("door", "stand", "to -1, 2");
  await tab.button("Move later").click();
  await namesAre("stand", "door", "to -1, 2");
  const { to, via, face, pace, clip } = asMark((await server.items())[1]) ?? assert.fail("it is no longer a mark");
  assert.deepEqual({ to, via, face, pace, clip }, { ...route, clip: undefined });

  await tab.button("Undo").click();
  await tab.button("Undo").click();
  await eventuallyEqual(() => server.items(), original);

  await tab.button("Remove the cut").click();
  await namesAre("stand", "to -1, 2");
  await tab.button("Undo").click();
  await namesAre("to 1.5, 0", "stand", "to -1, 2");
  assert.deepEqual({ ...(await server.items())[0], id: original[0].id }, original[0]);
});
