// What is typed reaches the server only when it is meant to, and is never lost.
import assert from "node:assert/strict";
import { test } from "node:test";
import { widthOf } from "./support/browser.js";
import { assertNear, eventually, eventuallyEqual, present } from "./support/checks.js";
import { open } from "./support/pages.js";

test("a value that was refused is not sent again by a later change", async (t) => {
  const { server, tab } = await open(t);
  const range = async () => [present((await server.items())[0].in), present((await server.items())[0].out)];
  await tab.cuts().first().click();
  await tab.type("In", "2");
  await eventuallyEqual(() => tab.box("In").getAttribute("aria-invalid"), "true");
  await tab.drag(tab.cuts().first().locator(".handle.out"), 2 * (await widthOf(tab.cuts().first())));
  await eventually(async () => assertNear(await range(), [0, 3], 0.02));
  await eventuallyEqual(async () => [await tab.box("In").inputValue(), await tab.alerts()], ["0", []]);
  await tab.cuts().nth(1).click();
  await tab.type("Label", "done");
  await eventuallyEqual(() => server.labels(), ["first", "done", "third"]);
  assertNear(await range(), [0, 3], 0.02);
});

test("a start that was refused goes with the end that is typed next", async (t) => {
  const { server, tab } = await open(t);
  await tab.cuts().first().click();
  await tab.type("In", "2");
  await eventuallyEqual(() => tab.box("In").getAttribute("aria-invalid"), "true");
  await tab.type("Out", "3");
  await eventuallyEqual(async () => (await server.items()).map((item) => [item.in, item.out])[0], [2, 3]);
  await eventuallyEqual(() => tab.alerts(), []);
});

test("a refused box holds up no other, and Escape takes back only its own", async (t) => {
  const { server, tab } = await open(t);
  await tab.cuts().first().click();
  await tab.type("Out", "41");
  await tab.type("Speed", "fast");
  await tab.type("Hold", "2");
  await eventuallyEqual(async () => (await server.items())[0].hold, 2);
  assert.deepEqual(await tab.alerts(), [
    "Out: 41 is past the end of glide.bvh, which runs from 0 to 4 s",
    '"fast" is not a number',
  ]);
  await tab.box("Speed").press("Escape");
  await eventuallyEqual(
    async () => [await tab.box("Speed").inputValue(), await tab.box("Out").inputValue()],
    ["1", "41"],
  );
});

test("text outlasts the removal of its cut, which can be put back with it", async (t) => {
  const { server, tab } = await open(t);
  await tab.cuts().nth(1).click();
  await tab.box("Label").fill("half");
  await server.call("playlist.edit", { ops: [{ op: "remove", id: "second" }] });
  await tab.button("Put it back").waitFor();
  await tab.page.keyboard.type(" a label");
  assert.deepEqual(await server.labels(), ["first", "third"]);
  await tab.button("Put it back").click();
  await eventuallyEqual(() => server.labels(), ["first", "half a label", "third"]);
  const restored = (await server.items())[1];
  assert.deepEqual([restored.clip, restored.in, restored.out], ["stand", 1, 3]);
  await eventuallyEqual(() => tab.alerts(), []);
});

test("keys in the library search it, and change nothing on the stage", async (t) => {
  const { server, tab } = await open(t);
  const search = tab.page.getByRole("searchbox");
  await tab.cuts().first().click();
  await tab.page.getByPlaceholder("Search 3 clips").waitFor();
  await tab.press("/", "g", "Enter");
  await tab.button("Pause the clip").waitFor();
  await tab.page.keyboard.type("walk");
  assert.equal(await search.inputValue(), "walk");

  await search.fill("sta");
  await tab.page.getByRole("option", { name: "stand" }).first().click();
  await tab.press("Delete", "]");
  await search.fill("sta");
  await tab.press("ArrowDown", "Backspace");
  assert.equal(await search.inputValue(), "st");
  await tab.press("ArrowDown");
  await tab.page.keyboard.type("land");
  assert.equal(await search.inputValue(), "land");
  await tab.page.getByRole("treeitem", { name: "Hips" }).click();
  await tab.press("Backspace");

  await tab.button("Loop").click();
  await eventuallyEqual(async () => (await server.call("playlist.get")).loop, true);
  assert.deepEqual(await server.labels(), ["first", "second", "third"]);
});

test("an empty Plays box shows what it means", async (t) => {
  const { tab } = await open(t);
  await tab.cuts().first().click();
  assert.equal(await tab.box("Plays").getAttribute("placeholder"), "1");
  await tab.button("Until next").click();
  await eventuallyEqual(() => tab.box("Plays").getAttribute("placeholder"), "∞");
});
