// The preview keeps up with its file, with the server and with the show.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fetchRender } from "mocapd";
import { Tab } from "./support/browser.js";
import { assertNear, eventually, eventuallyEqual, present } from "./support/checks.js";
import { AFTER_T_POSE, CLIMB, CLIPS, glidingHand, JOINTS, WALK } from "./support/clips.js";
import { browser, open, withGait } from "./support/pages.js";
import { ADA, GLIDER, Server } from "./support/server.js";

const HAND = JOINTS.indexOf("LeftHand");

const paneOf = (tab: Tab) => tab.page.getByRole("region", { name: "Preview" });
const rangeOf = (tab: Tab) => tab.page.locator(".marked-range").textContent();
const libraryWith = (clips: object) => ({ folders: ["clips"], clips });

/** The first row of the table, and the limits of that joint's plot. */
async function widestOf(tab: Tab, clip: string): Promise<{ row: string[]; plot: string[] }> {
  await tab.preview(clip);
  await tab.button("Ranges").click();
  const row = tab.page.locator("tbody tr").first();
  await row.click();
  const limits = tab.page.locator(".plot").last().locator(".high, .low");
  await limits.first().waitFor();
  return { row: (await row.innerText()).split(/\s+/), plot: await limits.allInnerTexts() };
}

test("ranges leave out a leading T-pose", async (t) => {
  const library = libraryWith({ posed: { units: "m", leading_t_pose: true } });
  const { tab } = await open(t, { stage: { library }, files: { "posed.bvh": AFTER_T_POSE } });
  assert.deepEqual(await widestOf(tab, "posed"), {
    row: ["LeftArm", "0", "0", "40", "40", "40"],
    plot: ["0.0°", "-80.0°"],
  });
});

test("the table of ranges and the plot are about the same axes, for a BVA file and for Z up", async (t) => {
  const turned = { ...GLIDER, place: { yaw: 90 } };
  const bva = await fetchRender((await Server.start(t, { stage: { characters: [turned] } })).options, "ada", "bva");
  const files = { "world.bva": Buffer.from(bva), "lying.bvh": CLIPS.glide };
  const { tab } = await open(t, { stage: { library: libraryWith({ lying: { units: "m", up: "z" } }) }, files });
  for (const clip of ["world", "lying"]) {
    const { row } = await widestOf(tab, clip);
    const plotted = () => tab.page.locator(".plot").last().locator(".legend b").allInnerTexts();
    await tab.page.getByRole("slider", { name: "Time in the clip" }).press("End");
    // Each joint starts at rest and turns one way, so its last angles are its ranges.
    await eventually(async () => {
      const last = (await plotted()).map((text) => Math.abs(Number(text.split(" ")[1])));
      assertNear(row.slice(1, 4).map(Number), last, 0.6);
    });
    assert.deepEqual([row[0], row[4]], ["LeftArm", "60"]);
  }
});

test("a comparison follows a clip that is cut in, and says when there is no original", async (t) => {
  const ada = { ...ADA, gait: "walker", playlist: { clip: "stand" } };
  const { server, tab } = await open(t, withGait({ characters: [ada] }));
  await server.call("transport.cut", { clip: "glide", in: 1, speed: 2 });
  for (let tick = 0; tick < 15; ++tick) await server.call("transport.step");
  await tab.button("Compare").click();
  await eventually(async () => assertNear((await tab.figure("preview")).joints[HAND], glidingHand(1.5), 1e-3));
  assert.equal(await rangeOf(tab), "1.00 – 4.00 s");

  await server.call("steer.to", { x: 2, z: 2 });
  await paneOf(tab).getByText("ada is walking").waitFor();
  await eventuallyEqual(async () => (await tab.drawing("preview")).figures, []);
  await server.call("transport.stop");
  await paneOf(tab).getByText("stand").waitFor();
});

test("a clip that is chosen during an outage is whole when the server is back", async (t) => {
  const server = await Server.start(t);
  const tab = await Tab.open(t, browser, await server.lastingUrl(t));
  const clip = tab.page.getByRole("listbox", { name: "Clips" }).getByText("glide");
  await clip.waitFor();
  await server.stop();
  await tab.page.getByText("Reconnecting").waitFor();
  await clip.click();
  await paneOf(tab).getByRole("alert").waitFor();
  await server.run();
  await tab.button("Pause the clip").waitFor();
  assert.equal(await rangeOf(tab), "0.00 – 4.00 s");
  assert.deepEqual(await tab.alerts(), []);
});

test("the page notices a previewed file that is replaced, broken or deleted", async (t) => {
  const { server, tab } = await open(t, { files: { "take.bvh": WALK, "bad.bvh": "HIERARCHY" } });
  const refusal = async () => String(await paneOf(tab).getByRole("alert").allInnerTexts());
  await tab.preview("take");
  server.writeClip("take", CLIPS.glide.replace("Frame Time: 0.02", "Frame Time: 0.04"));
  await paneOf(tab).getByText("The file has changed").waitFor();
  await eventuallyEqual(() => rangeOf(tab), "0.00 – 8.00 s");

  server.writeClip("take", "HIERARCHY");
  await eventually(async () => assert.match(await refusal(), /take.bvh.*ROOT/));
  assert(await tab.button("Add to ada").isDisabled());
  rmSync(join(server.folder, "clips/take.bvh"));
  await eventually(async () => assert.match(await refusal(), /has no clip "take"/));

  const unread = tab.page.getByText("1 file could not be read");
  await unread.waitFor();
  rmSync(join(server.folder, "clips/bad.bvh"));
  await unread.waitFor({ state: "detached" });
});

test("the camera keeps a climber's head in view, and closes in on the chosen joint", async (t) => {
  const library = libraryWith({ climb: { units: "m", leading_t_pose: false, floor: 0 } });
  const { tab } = await open(t, { stage: { library }, files: { "climb.bvh": CLIMB } });
  await tab.preview("climb");
  await tab.still("preview");
  await tab.press("End");
  const view = present(await paneOf(tab).getByRole("application").boundingBox());
  const drawn = async (joint: number) => {
    const { camera, figures } = await tab.drawing("preview");
    const [point, pixel] = [figures[0].joints[joint], figures[0].pixels[joint]];
    return { ...pixel, height: point[1], metres: Math.hypot(...point.map((value, axis) => value - camera[axis])) };
  };
  await eventually(async () => {
    const { y, height } = await drawn(JOINTS.indexOf("Head"));
    assert(height > 4 && y > view.y + 10 && y < view.y + view.height / 2, `the head is at ${y}`);
  });

  const before = await drawn(HAND);
  await tab.page.getByRole("treeitem", { name: "LeftHand" }).click();
  await eventually(async () => {
    const { x, y, metres } = await drawn(HAND);
    assertNear([x, y], [view.x + view.width / 2, view.y + view.height / 2], 2);
    assert(metres < 0.6 * before.metres);
  });
});
