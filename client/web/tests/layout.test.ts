import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { IS_FIREFOX, Tab } from "./support/browser.js";
import { eventually, eventuallyEqual, present } from "./support/checks.js";
import { browser, open } from "./support/pages.js";
import { ADA, GLIDER, Server } from "./support/server.js";

const cues = ["one", "two", "three"].map((name) => ({ name, calls: [{ method: "transport.next" }] }));
const SHOW = { stage: { characters: [{ ...ADA, autoplay: true }], show: { autoplay: false, cues } } };

/** Playwright's tap does nothing in Firefox. */
const tap = (element: Locator) => (IS_FIREFOX ? element.click() : element.tap());

/** The whole of it is on the screen with no scrolling, and it is at least so tall. */
async function assertInView(tab: Tab, element: Locator, leastHeight: number): Promise<void> {
  const [box, screen] = [present(await element.boundingBox()), present(tab.page.viewportSize())];
  const fits = box.x >= 0 && box.y >= 0 && box.x + box.width <= screen.width && box.y + box.height <= screen.height;
  assert(fits && box.height >= leastHeight, `${String(element)} is at ${JSON.stringify(box)}`);
}

for (const [width, height] of [
  [360, 640],
  [780, 360],
]) {
  test(`a phone of ${width} by ${height} is a remote control, with the rest behind tabs`, async (t) => {
    const { server, tab } = await open(t, SHOW, { viewport: { width, height }, isMobile: true, hasTouch: true });
    const stage = tab.page.getByRole("application", { name: "View of the stage" });
    await assertInView(tab, tab.button("Go"), 64);
    await assertInView(tab, stage, 200);
    await assertInView(tab, tab.page.getByRole("option", { name: "three" }), 40);
    await assertInView(tab, tab.button("Play the show"), 32);
    const { place } = await server.state();
    await eventually(() => tab.figure());
    const [hips] = (await tab.still()).figures[0].pixels;
    await tab.dragBetween(hips, { x: hips.x + 60, y: hips.y });
    await tap(tab.button("Go"));
    await eventuallyEqual(async () => (await server.state()).label, "second");
    assert.deepEqual((await server.state()).place, place);

    await tap(tab.button("Library"));
    const clip = tab.page.getByRole("listbox", { name: "Clips" }).getByText("glide");
    await assertInView(tab, clip, 16);
    assert(await clip.evaluate((name) => name.scrollWidth <= name.clientWidth));
    await tap(clip);
    await assertInView(tab, tab.page.getByRole("application", { name: "View of the preview" }), 140);
    await tap(tab.button("Add to ada"));
    await tap(tab.button("Timeline"));
    await eventuallyEqual(() => tab.cuts().count(), 4);
    await assertInView(tab, stage, 100);
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), width);
  });
}

test("a newcomer with one clip sees no cues, inputs, layers or floor tools", async (t) => {
  const { tab } = await open(t, { stage: { characters: [GLIDER], state_dir: "state" } });
  await tab.page.getByText("60 Hz").waitFor();
  const regions = await tab.page.getByRole("region").evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  assert.deepEqual(regions, ["Library", "Stage", "Sequencer"]);
  assert.equal(await tab.page.getByRole("group", { name: "Floor" }).getByRole("button").count(), 0);
  assert.equal(await tab.page.getByRole("navigation").count(), 0);
});

test("a crowd has tracks only where the timeline is scrolled to", async (t) => {
  const server = await Server.start(t, { stage: { characters: [{ ...GLIDER, name: "v", count: 60 }] } });
  const tab = await Tab.open(t, browser, server.url, {
    prepare: (page) => page.route("**/api/model*", (route) => route.fulfill({ status: 404 })),
  });
  await tab.button("v-1").waitFor();
  assert((await tab.page.locator(".cuts").count()) < 30);
  await tab.page.locator(".timeline").evaluate((timeline) => timeline.scrollTo({ top: timeline.scrollHeight }));
  await assertInView(tab, tab.button("v-60"), 40);
});
