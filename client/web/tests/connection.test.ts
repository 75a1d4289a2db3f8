import assert from "node:assert/strict";
import { test } from "node:test";
import { Tab } from "./support/browser.js";
import { eventually, eventuallyEqual, present } from "./support/checks.js";
import { assertDrawnAsStreamed } from "./support/drawn.js";
import { browser, open } from "./support/pages.js";
import { GLIDER, Server } from "./support/server.js";

test("the page shows the connection, and recovers from a restart", async (t) => {
  const server = await Server.start(t);
  const tab = await Tab.open(t, browser, await server.lastingUrl(t));
  const header = () => tab.page.getByRole("banner").innerText();
  await eventually(async () => assert.match(await header(), /Connected[^]*60 Hz[^]*\d (µs|ms)[^]*Subscribers\s+1/));
  await tab.cuts().first().click();

  await server.stop();
  await eventually(async () => assert.match(await header(), /Reconnecting/));
  await tab.button("Mirror").click();
  assert.match(await tab.page.getByRole("alert").innerText(), /not connected/);

  // The same name and revision as before, but another playlist.
  await server.run({ tick_rate: 240, characters: [{ ...GLIDER, place: { x: 3, yaw: 90 } }] });
  await eventually(async () => assert.match(await header(), /Connected[^]*240 Hz/));
  await eventuallyEqual(() => tab.cuts().count(), 1);
  await tab.button("Bones").click();
  await assertDrawnAsStreamed(tab, server, "bones");
  await tab.button("Play the show").click();
  await eventually(async () => assert((await tab.figure()).joints[0][0] > 3.1));
  assert.equal(present((await server.items())[0]).mirror, false);
});

test("the page asks for the token, which may be any text, and remembers it", async (t) => {
  const server = await Server.start(t, { token: "ouvre-toi-sésame-芝麻开门" });
  const tab = await Tab.open(t, browser, server.url);
  await tab.page.getByLabel("Token").fill("wrong");
  await tab.press("Enter");
  assert.match(await tab.page.getByRole("alert").innerText(), /refused that token/);
  await tab.page.getByLabel("Token").fill("ouvre-toi-sésame-芝麻开门");
  await tab.press("Enter");
  await eventuallyEqual(() => tab.cuts().count(), 3);
  await tab.page.reload();
  await tab.preview("stand");
  await eventually(() => Promise.all([tab.figure("stage"), tab.figure("preview")]));
});

test("text that was being typed when the server restarted is kept, and is not sent unasked", async (t) => {
  const server = await Server.start(t);
  const tab = await Tab.open(t, browser, await server.lastingUrl(t));
  await tab.cuts().first().click();
  await tab.box("Label").fill("overture");
  await server.stop();
  await server.run();
  await tab.page.getByText("The server has restarted").waitFor();
  await tab.page.getByText("Connected").waitFor();
  await tab.type("Hold", "1");
  await eventuallyEqual(async () => (await server.items())[0].hold, 1);
  assert.equal((await server.labels())[0], "first");
  await tab.box("Label").press("Enter");
  await eventuallyEqual(async () => (await server.labels())[0], "overture");
});

test("a frozen server reads as not responding after 1.75 s, and is sent nothing meanwhile", async (t) => {
  const { server, tab } = await open(t, undefined, { prepare: (page) => page.clock.install() });
  const status = tab.page.getByRole("banner").getByRole("status");
  await tab.cuts().first().click();
  await tab.page.clock.pauseAt(await tab.page.evaluate(() => Date.now() + 5000));
  await server.whileFrozen(async () => {
    await tab.page.waitForTimeout(500); // For the frames that were on their way.
    await tab.page.clock.runFor(1750);
    await eventuallyEqual(() => status.innerText(), "The server is not responding");
    await tab.button("Mirror").dispatchEvent("click");
    await eventuallyEqual(() => tab.alerts(), ["not connected to the server"]);
  });
  await eventuallyEqual(async () => [await status.innerText(), await tab.alerts()], ["Connected", []]);
  assert.equal((await server.items())[0].mirror, false);
});
