import assert from "node:assert/strict";
import { test } from "node:test";
import { Tab, widthOf } from "./support/browser.js";
import { assertNear, eventually, eventuallyEqual, present } from "./support/checks.js";
import { browser, open } from "./support/pages.js";
import { ADA, Server } from "./support/server.js";

/** Waits until the server and the page both have the cuts in this order. */
async function orderIs(server: Server, tab: Tab, labels: string[]): Promise<void> {
  await eventuallyEqual(() => server.labels(), labels);
  await eventuallyEqual(() => tab.cuts().locator("b").allInnerTexts(), labels);
}

test("the mouse reorders, trims, adds and seeks, and each edit can be undone", async (t) => {
  const { server, tab } = await open(t);
  const original = await server.items();
  await tab.drag(tab.cuts().first(), 1.5 * (await widthOf(tab.cuts().first())));
  await orderIs(server, tab, ["second", "first", "third"]);

  const trimmed = tab.cuts().first();
  for (const [end, seconds, expected] of [
    ["in", 0.5, [1.5, 3]],
    ["out", 1.6, [1.5, 4]],
  ] as const) {
    await tab.drag(trimmed.locator(`.handle.${end}`), seconds * (await widthOf(tab.cuts().last())));
    await eventually(async () => {
      const [item] = await server.items();
      assertNear([present(item.in), present(item.out)], expected, 0.011);
      assert.equal(await tab.page.locator(".dragged").count(), 0);
    });
  }

  await tab.preview("glide");
  const quarter = (await widthOf(tab.page.getByRole("slider", { name: "Time in the clip" }))) / 4;
  await tab.drag(tab.page.locator(".scrubber .handle.out"), -quarter - 5);
  await tab.press("Home", "PageUp");
  await tab.button("Mark in").click();
  await tab.button("Add to ada").click();
  await orderIs(server, tab, ["second", "first", "third", "glide"]);
  const added = (await server.items())[3];
  assertNear([present(added.in), present(added.out)], [1, 3], 0.021);

  for (let edit = 0; edit < 4; ++edit) await tab.button("Undo").click();
  await eventuallyEqual(() => server.items(), original);
  await eventuallyEqual(() => tab.button("Undo").isDisabled(), true);
  await tab.button("Redo").click();
  await orderIs(server, tab, ["second", "first", "third"]);

  const middle = present(await tab.cuts().nth(1).boundingBox());
  const ruler = present(await tab.page.getByRole("slider", { name: "Playhead" }).boundingBox());
  await tab.page.mouse.click(middle.x + middle.width / 2, ruler.y + 5);
  await eventually(async () => {
    assertNear([(await server.state()).playhead], [2.5], 0.02);
    const playhead = present(await tab.page.locator(".lane .playhead").boundingBox());
    assertNear([playhead.x], [middle.x + middle.width / 2], 3);
  });
});

test("a cut's settings reach the server, and its seam is coloured by its cost", async (t) => {
  const { server, tab } = await open(t);
  await tab.cuts().nth(1).click();
  for (const [name, text] of [
    ["Speed", "0,5"],
    ["Blend", "0.2"],
    ["Plays", "3"],
  ])
    await tab.box(name).fill(text);
  for (const name of ["Mirror", "Snap", "Loop"]) await tab.button(name).click();
  await eventually(async () => {
    const { loop, items } = await server.call("playlist.get");
    const { speed, blend, repeat, mirror, snap } = items[1];
    assert.deepEqual(
      [loop, speed, blend, repeat, mirror, snap],
      [true, 0.5, { kind: "offset", seconds: 0.2 }, 3, true, 0.3],
    );
  });
  await tab.box("Hold").fill("0.5");
  await tab.cuts().first().click();
  await eventuallyEqual(async () => (await server.items())[1].hold, 0.5);
  await tab.cuts().nth(1).click();
  await tab.button("Until next").click();
  await tab.button("Cut now").click();
  await eventuallyEqual(async () => (await server.state()).label, "second");
  await tab.button("Next").click();
  await tab.button("Play ada").click();
  await eventually(async () => assert.notEqual((await server.state()).label, "second"));

  // The first seam joins a take to itself, and the second has an arm 80 degrees away.
  const items = [
    { clip: "stand", out: 2 },
    { clip: "stand", in: 2 },
    { clip: "glide", in: 3 },
  ];
  await server.call("playlist.set", { items, loop: false });
  const seams = tab.page.locator(".seam span");
  const grades = () => seams.evaluateAll((all) => all.map((seam) => getComputedStyle(seam).backgroundColor));
  await eventuallyEqual(grades, ["rgb(88, 201, 139)", "rgb(242, 112, 106)"]);
});

test("a blend's seconds keep its kind, unless that is a hard cut", async (t) => {
  const items = [
    { clip: "stand", out: 2 },
    { clip: "stand", out: 2, blend: { kind: "crossfade", seconds: 0.1 } },
    { clip: "stand", out: 2, blend: { kind: "cut" } },
  ];
  const server = await Server.start(t, { stage: { characters: [{ ...ADA, playlist: { items } }] } });
  const tab = await Tab.open(t, browser, server.url);
  for (const [index, text, blend] of [
    [1, "0.2", { kind: "crossfade", seconds: 0.2 }],
    [2, "0.3", { kind: "offset", seconds: 0.3 }],
    [1, "", { kind: "crossfade" }],
  ] as const) {
    await tab.cuts().nth(index).click();
    await tab.box("Blend").fill(text);
    await tab.press("Enter");
    await eventuallyEqual(async () => (await server.items())[index].blend, blend);
  }
});

test("a playlist is built and played with the keyboard alone", async (t) => {
  const server = await Server.start(t, { stage: { characters: [{ name: "ada", rig: "stand", autoplay: false }] } });
  const tab = await Tab.open(t, browser, server.url);
  const tabTo = async (name: string) => {
    for (let stops = 0; (await tab.page.evaluate(() => document.activeElement?.ariaLabel)) !== name; ++stops) {
      assert(stops < 80, `Tab does not reach ${name}`);
      await tab.press("Tab");
    }
  };
  await tab.page.getByPlaceholder("Search 3 clips").waitFor();
  await tab.press("/", "g", "l", "Enter");
  await tab.button("Pause the clip").waitFor();
  await tab.press("ArrowDown", "Enter", "a", "Home", "PageUp", "i", "PageUp", "ArrowRight", "o", "a");
  const ranges = async () => (await server.items()).map((item) => `${item.in?.toFixed(2)} ${item.out?.toFixed(2)}`);
  await eventuallyEqual(ranges, ["0.00 4.00", "1.00 2.02"]);
  await eventuallyEqual(() => tab.cuts().last().getAttribute("aria-selected"), "true");

  await tabTo("Cuts of ada");
  await tab.press("[");
  await eventuallyEqual(ranges, ["1.00 2.02", "0.00 4.00"]);
  await eventually(async () => assert.match(await tab.cuts().first().innerText(), /2\.02/));
  await tab.press("ArrowDown", "Delete");
  await eventuallyEqual(ranges, ["1.00 2.02"]);
  await tab.press("Control+z");
  await eventuallyEqual(ranges, ["1.00 2.02", "0.00 4.00"]);

  await server.call("playlist.edit", { ops: [], loop: true });
  await server.call("transport.stop");
  await tab.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowRight", "ArrowRight");
  await eventually(async () => assertNear([(await server.state()).playhead], [4 / 60]));
  for (const state of ["playing", "paused"]) {
    await tab.press("Space");
    await eventuallyEqual(async () => (await server.state()).state, state);
  }
  await tab.press("Home");
  await tabTo("Mirror");
  await tab.press("Space");
  await eventuallyEqual(async () => (await server.items())[0].mirror, true);
  assert.equal((await server.state()).state, "paused");
});

test("two pages stay in step, and a refusal loses nothing that was typed", async (t) => {
  const { server, tab } = await open(t);
  const other = await Tab.open(t, browser, server.url);
  await tab.cuts().nth(1).click();
  await tab.button("Mirror").click();
  await eventually(async () => assert.match(await other.cuts().nth(1).innerText(), /mirrored/));

  await tab.box("Out").fill("41");
  await tab.press("Enter");
  assert.match(await tab.page.getByRole("alert").innerText(), /41 is past the end of stand/);
  assert.equal(await tab.box("Out").getAttribute("aria-invalid"), "true");
  await tab.box("Label").fill("half typed");

  await other.cuts().first().click();
  await other.button("Remove the cut").click();
  await orderIs(server, tab, ["second", "third"]);
  assert.deepEqual([await tab.box("Out").inputValue(), await tab.box("Label").inputValue()], ["41", "half typed"]);
  assert(await tab.button("Undo").isDisabled(), "an undo would wipe out the other page's edit");

  await tab.page.bringToFront();
  await tab.box("Label").click();
  await tab.box("Out").fill("3.5");
  await tab.press("Enter");
  await orderIs(server, other, ["half typed", "third"]);
  await eventuallyEqual(async () => (await server.items())[0].out, 3.5);
  await eventuallyEqual(() => tab.page.getByRole("alert").count(), 0);
});

test("a character is added to an empty stage, cut to a previewed clip, and removed", async (t) => {
  const server = await Server.start(t, { stage: { characters: [] } });
  const tab = await Tab.open(t, browser, server.url);
  await tab.preview("stand");
  await tab.button("Add a character").click();
  await tab.box("Name").fill("cy");
  await tab.press("Enter");
  await eventuallyEqual(async () => (await tab.figure()).name, "cy");
  await tab.preview("glide");
  await tab.button("Cut now").click();
  await eventually(async () => assert((await server.worldPositions("cy"))[0][2] > 0.1));
  assert.deepEqual(await server.items("cy"), []);
  await tab.button("Remove the selected character").click();
  await tab.button("Remove").click();
  await eventuallyEqual(async () => (await tab.drawing()).figures, []);
});
