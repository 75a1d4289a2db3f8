// One browser for all the tests of a file.
import { after, type TestContext } from "node:test";
import { launch, Tab, type TabOptions } from "./browser.js";
import { eventuallyEqual } from "./checks.js";
import { WALK } from "./clips.js";
import { Server, type StageSetup } from "./server.js";

export const browser = await launch();
after(() => browser.close());

/** A stage that has a gait, with these keys. */
export function withGait(stage: object): StageSetup {
  return { stage: { gaits: { walker: { clips: ["walk"] } }, ...stage }, files: { "walk.bvh": WALK } };
}

/** Starts a server, and opens its page once that has a track for each character. */
export async function open(t: TestContext, setup?: StageSetup, options?: TabOptions) {
  const server = await Server.start(t, setup);
  const tab = await Tab.open(t, browser, server.url, options);
  const { characters } = await server.call("character.list");
  await eventuallyEqual(() => tab.page.locator(".cuts").count(), characters.length);
  return { server, tab };
}
