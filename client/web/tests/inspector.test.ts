import assert from "node:assert/strict";
import { test } from "node:test";
import { Tab, widthOf } from "./support/browser.js";
import { assertNear, eventually, eventuallyEqual } from "./support/checks.js";
import { CLIPS, glidingHand, JOINTS, MARKUP, ROOTED } from "./support/clips.js";
import { browser } from "./support/pages.js";
import { Server } from "./support/server.js";

const HAND = JOINTS.indexOf("LeftHand");

function handIsAt(tab: Tab, expected: number[]): Promise<void> {
  return eventually(async () => assertNear((await tab.figure("preview")).joints[HAND], expected));
}

test("a clip is found, scrubbed, stepped and shown at rest, and the show is not disturbed", async (t) => {
  const server = await Server.start(t);
  const before = await server.state();
  const tab = await Tab.open(t, browser, server.url);
  const clips = tab.page.getByRole("listbox", { name: "Clips" }).getByRole("option");
  await eventuallyEqual(() => clips.count(), 3);
  await tab.page.getByRole("searchbox").fill("LID");
  await eventuallyEqual(() => clips.count(), 1);

  await tab.preview("glide");
  await handIsAt(tab, glidingHand(0));
  const slider = tab.page.getByRole("slider", { name: "Time in the clip" });
  await slider.click({ position: { x: 0.75 * (await widthOf(slider)), y: 5 } });
  await handIsAt(tab, glidingHand(3));
  await tab.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
  await handIsAt(tab, glidingHand(3.04));
  await tab.page.getByText("frame 152").waitFor();
  await tab.button("Rest pose").click();
  await handIsAt(tab, [0.75, 1.4, 0]);
  await tab.press("Space");
  await eventually(async () => assert((await tab.figure("preview")).joints[HAND][1] < 1.3));
  assert.deepEqual(await server.state(), before);
});

test("a joint that is clicked is highlighted and plotted, and ranges of motion sort", async (t) => {
  const tab = await Tab.open(t, browser, (await Server.start(t)).url);
  const plotted = async (joint: string) =>
    (await tab.page.getByRole("figure", { name: `Channels of ${joint}` }).innerText()).replace(/\s+/g, " ");
  await tab.preview("glide");
  await tab.press("PageUp", "PageUp");
  await handIsAt(tab, glidingHand(2));

  const { x, y } = (await tab.still("preview")).figures[0].pixels[JOINTS.indexOf("LeftArm")];
  await tab.page.mouse.click(x, y);
  assert.equal(await tab.page.getByRole("treeitem", { selected: true }).innerText(), "LeftArm");
  await eventually(async () => assert.match(await plotted("LeftArm"), /Z -30\.0 0\.0° -60\.0°/));
  await eventually(async () => assert((await tab.drawing("preview")).names.includes("highlight")));
  await tab.page.getByRole("treeitem", { name: "Hips" }).click();
  await eventually(async () => assert.match(await plotted("Hips"), /Position X 0\.00 Y 0\.95 Z 2\.00 4\.00 m/));

  await tab.button("Ranges").click();
  const rows = async () =>
    (await tab.page.locator("tbody tr").allInnerTexts()).map((row) => row.split(/\s+/).join(" "));
  await eventuallyEqual(async () => (await rows()).slice(0, 2), ["LeftArm 0 0 60 60 60", "Head 0 0 20 20 20"]);
  await tab.button("Sum").click();
  await eventually(async () => assert.match((await rows())[JOINTS.length - 1], /^LeftArm/));
  await tab.button("Joint").click();
  await eventuallyEqual(async () => (await rows()).map((row) => row.split(" ")[0]), [...JOINTS].sort());
});

test("names and warnings from files are shown as text, and the library keeps up with its folder", async (t) => {
  const character = { name: MARKUP, autoplay: false, playlist: { items: [{ clip: MARKUP, label: "<i>cue</i>" }] } };
  const server = await Server.start(t, { stage: { characters: [character] } });
  const tab = await Tab.open(t, browser, server.url);
  await tab.preview(MARKUP);
  await tab.page.getByRole("treeitem", { name: "<b>Neck</b>" }).click();
  await tab.page.getByRole("region", { name: "Preview" }).getByText("<b>Neck</b>").waitFor();
  await tab.page.getByRole("region", { name: "Stage" }).getByText(MARKUP).waitFor();
  await tab.button("Warnings (1)").click();
  await tab.page.getByText("claims 200 frames but has 201").waitFor();
  assert.match(await tab.cuts(MARKUP).innerText(), /^<i>cue<\/i>/);
  assert.equal(await tab.page.locator("i, img[src=x]").count(), 0);

  server.writeClip("latecomer", CLIPS.stand);
  await server.call("clip.reload");
  await tab.page.getByRole("option", { name: "latecomer" }).waitFor();
});

test("the camera keeps to the pelvis of a rig whose root stays behind", async (t) => {
  const server = await Server.start(t);
  server.writeClip("rooted", ROOTED);
  await server.call("clip.reload");
  const tab = await Tab.open(t, browser, server.url);
  await tab.preview("rooted");
  const start = await tab.still("preview");
  await tab.press("End");
  await eventually(async () => {
    const { camera, figures } = await tab.drawing("preview");
    const travelled = figures[0].joints[1][2];
    assert(travelled > 3);
    assertNear([camera[2] - start.camera[2]], [travelled], 0.01);
  });
});

test("a comparison shows the capture at the moment that the playlist is playing", async (t) => {
  const server = await Server.start(t);
  const tab = await Tab.open(t, browser, server.url);
  await server.call("transport.seek", { time: 3.5 });
  await tab.button("Compare").click();
  await handIsAt(tab, glidingHand(2.5));
  await server.call("transport.seek", { time: 2 });
  await tab.page.getByRole("region", { name: "Preview" }).getByText("stand").waitFor();
  await tab.page.getByText("frame 100").waitFor();
  await handIsAt(tab, [0.75, 1.4, 0]);
});
