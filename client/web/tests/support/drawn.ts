import assert from "node:assert/strict";
import type { Tab } from "./browser.js";
import { assertNear, eventually } from "./checks.js";
import type { Server } from "./server.js";

export async function assertDrawnAsStreamed(tab: Tab, server: Server, look: string): Promise<void> {
  await eventually(async () => {
    const [{ figures }, { characters }] = [await tab.drawing(), await server.call("character.list")];
    assert.deepEqual(figures.map(({ name }) => name).sort(), characters.map(({ name }) => name).sort());
    for (const figure of figures) {
      assert.equal(figure.look, look);
      assertNear(figure.joints.flat(), (await server.worldPositions(figure.name)).flat());
    }
  });
}
