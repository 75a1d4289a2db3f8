import assert from "node:assert/strict";
import { test } from "node:test";
import type { Tab } from "./support/browser.js";
import { assertNear, eventuallyEqual } from "./support/checks.js";
import { open } from "./support/pages.js";
import type { Server } from "./support/server.js";

/** Each takes the second cut away, so that an undo brings it back under a new id. */
const LOSSES: Record<string, (tab: Tab) => Promise<void>> = {
  "an import": async (tab) => {
    await tab.button("Import").click();
    await tab.box("Cuts, in seconds").fill("play 1 stop 2");
    await tab.button("Replace the playlist").click();
  },
  "a removal": (tab) => tab.button("Remove the cut").click(),
};

async function labelsAre(server: Server, tab: Tab, labels: string[]): Promise<void> {
  await eventuallyEqual(() => server.labels(), labels);
  await eventuallyEqual(() => tab.cuts().locator("b").allInnerTexts(), labels);
}

for (const [name, lose] of Object.entries(LOSSES)) {
  test(`the steps before ${name} that was undone leave the playing cut alone`, async (t) => {
    const { server, tab } = await open(t);
    await tab.cuts().nth(1).click();
    await tab.type("Label", "middle");
    await labelsAre(server, tab, ["first", "middle", "third"]);
    await lose(tab);
    await tab.cuts().getByText("middle").first().waitFor({ state: "detached" });
    await tab.button("Undo").click();
    await labelsAre(server, tab, ["first", "middle", "third"]);

    await server.call("transport.seek", { time: 2.5 });
    const { item } = await server.state();
    for (const [button, label] of [
      ["Undo", "second"],
      ["Redo", "middle"],
    ]) {
      await tab.button(button).click();
      await labelsAre(server, tab, ["first", label, "third"]);
      const now = await server.state();
      assert.equal(now.item, item);
      assertNear([now.playhead], [2.5]);
    }
  });
}

test("Ctrl+Z takes back the latest change, and not what an older banner offered", async (t) => {
  const { server, tab } = await open(t);
  await server.call("layer.set", { layer: "wave", clip: "stand", loop: true, mask: "arms" });
  await tab.cuts().first().click();
  await tab.button("Remove the layer wave").click();
  await tab.button("Undo that").waitFor();
  await tab.type("Label", "overture");
  await labelsAre(server, tab, ["overture", "second", "third"]);
  await tab.page.locator("input.draft").waitFor({ state: "detached" });
  await tab.press("Control+z");
  await labelsAre(server, tab, ["first", "second", "third"]);
  assert.deepEqual((await server.state()).layers, []);
});

test("Ctrl+Z in a box undoes the edit that it made, and shows what the server plays", async (t) => {
  const { server, tab } = await open(t);
  const speeds = async () => [(await server.items())[0].speed, await tab.box("Speed").inputValue()];
  await tab.cuts().first().click();
  await tab.box("Speed").selectText();
  await tab.press("2", "Enter");
  await eventuallyEqual(speeds, [2, "2"]);
  await tab.page.locator("input.draft").waitFor({ state: "detached" });
  await tab.press("Control+z");
  await eventuallyEqual(speeds, [1, "1"]);
  await tab.press("Control+Shift+z");
  await eventuallyEqual(speeds, [2, "2"]);
});
