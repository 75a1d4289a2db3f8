import assert from "node:assert/strict";
import { test } from "node:test";
import type { Cue } from "mocapd";
import type { Page } from "playwright-core";
import { widthOf, type Tab } from "./support/browser.js";
import { assertNear, eventually, eventuallyEqual, present } from "./support/checks.js";
import { open } from "./support/pages.js";
import { ADA, type Server } from "./support/server.js";

const cutTo = (item: string) => ({ method: "transport.cut", params: { character: "ada", item } });
const CUES: Cue[] = [
  { name: "top", at: 2, calls: [cutTo("third")] },
  { name: "again", calls: [cutTo("first")] },
  { name: "out", calls: [cutTo("second")] },
];
const characters = [
  { ...ADA, autoplay: true },
  { name: "bo", place: { x: 2 }, playlist: { clip: "glide" } },
];
const SHOW = { stage: { characters, show: { autoplay: false, timecode: { start: "01:00:00:00" }, cues: CUES } } };

const rowOf = (tab: Tab, name: string) =>
  tab.page.getByRole("listbox", { name: "Cues" }).getByText(name, { exact: true });
const namesOn = async (server: Server) => (await server.call("show.get")).cues.map(({ name }) => name);

test("Go fires each waiting cue, and the clock, the timecode and the ruler follow the show", async (t) => {
  const { server, tab } = await open(t, SHOW);
  const flag = (name: string) => tab.page.locator(".flag", { hasText: name });
  const second = () => widthOf(tab.cuts().first());
  const top = present(await flag("top").boundingBox());
  await tab.page.mouse.click(top.x + 0.5 * (await second()), top.y + 28);
  const { time, timecode } = await eventually(async () => {
    const clock = await server.call("show.get");
    assertNear([clock.time, (await server.state("bo")).playhead], [2.5, 2.5], 0.03);
    return clock;
  });
  assert.equal((await server.state()).label, "third");
  const timers = tab.page.getByRole("region", { name: "Cues" }).getByRole("timer");
  await eventuallyEqual(() => timers.allInnerTexts(), [`0:0${time.toFixed(2)}`, present(timecode).label]);

  for (const [cue, label] of [
    ["again", "first"],
    ["out", "second"],
  ]) {
    await tab.button("Go").getByText(cue).click();
    await eventuallyEqual(async () => (await server.state()).label, label);
  }
  await eventuallyEqual(() => tab.button("Go").isDisabled(), true);

  await flag("top").click();
  await eventually(async () => assertNear([(await server.call("show.get")).time], [2 - 1 / 60]));
  await tab.drag(flag("top"), 1.5 * (await second()));
  await eventually(async () => assertNear([Number((await server.call("show.get")).cues[0].at)], [3.5], 0.05));
  for (const [button, state] of [
    ["Play the show", "playing"],
    ["Pause the show", "paused"],
  ]) {
    await tab.button(button).click();
    await eventuallyEqual(async () => (await server.call("show.get")).state, state);
  }
});

test("the first cue starts a show, and a refused one keeps all that was typed", async (t) => {
  const { server, tab } = await open(t);
  assert.equal(await tab.button("Go").count(), 0);
  await tab.cuts().nth(2).click();
  await tab.more("Add a cue");
  await tab.box("Name").fill("exit");
  await tab.button("Add an action").click();
  const action = tab.page.getByRole("group", { name: "Action 2" });
  await action.getByLabel("Does").selectOption("Play once");
  await action.getByLabel("Clip").fill("glid");
  await action.getByLabel("Out").fill("1,5");
  await tab.button("Add").click();
  await tab.page.getByText(/^Cue 1, action 2, clip: .*the library has no clip "glid"/).waitFor();
  await action.getByLabel("Clip").fill("glide");
  await tab.button("Add").click();
  await tab.button("Go").getByText("exit").waitFor();
  const once = { method: "transport.cut", params: { character: "ada", clip: "glide", out: 1.5 } };
  assert.deepEqual((await server.call("show.get")).cues[0].calls, [cutTo("third"), once]);
});

test("a cue is edited, moved, removed and put back, and no other page's edit is lost", async (t) => {
  const { server, tab } = await open(t, SHOW);
  await rowOf(tab, "again").click();
  await tab.button("Edit").click();
  await server.call("show.set", { cues: [...CUES, { name: "theirs" }] });
  await tab.type("At, in seconds or as timecode", "1:02.5");
  await eventuallyEqual(
    async () => (await server.call("show.get")).cues.map(({ at }) => at),
    [2, 62.5, undefined, undefined],
  );

  await rowOf(tab, "theirs").click();
  await tab.button("Move the cue up").click();
  await eventuallyEqual(() => namesOn(server), ["top", "again", "theirs", "out"]);
  await tab.cuts().first().click();
  await tab.button("Mirror").click();
  await rowOf(tab, "again").click();
  await tab.press("Delete", "Control+z");
  await tab.button("Remove the cue").click();
  await eventuallyEqual(() => namesOn(server), ["top", "theirs", "out"]);
  await tab.button("Undo that").waitFor();
  await tab.press("Control+z");
  await eventuallyEqual(() => namesOn(server), ["top", "again", "theirs", "out"]);
  assert.deepEqual((await server.call("show.get")).cues[1].calls, CUES[1].calls);
  assert.deepEqual(
    (await server.items()).map(({ mirror }) => mirror),
    [true, false, false],
  );
});

test("a cue that an edit has broken says why, and does not lock the list", async (t) => {
  const { server, tab } = await open(t, SHOW);
  await server.call("playlist.edit", { character: "ada", ops: [{ op: "remove", id: "first" }] });
  await rowOf(tab, "again").click();
  await eventually(async () => assert.match(String(await tab.alerts()), /^It would change nothing: [^[]*"first"/));
  await rowOf(tab, "out").click();
  await tab.button("Move the cue up").click();
  await tab.button("Remove what is broken").click();
  await eventuallyEqual(() => namesOn(server), ["top", "out"]);
});

test("Go does not wait behind the library", async (t) => {
  // A connection's calls run in order, so nothing gets past a list that never comes.
  const stall = (page: Page) =>
    page.routeWebSocket("**/control", (socket) => {
      const server = socket.connectToServer();
      let stalled = false;
      socket.onMessage((line) => (stalled ||= line.includes("clip.list")) || server.send(line));
    });
  const { server, tab } = await open(t, SHOW, { prepare: stall });
  await tab.button("Go").getByText("again").click();
  await eventuallyEqual(async () => (await server.call("show.get")).next, "out");
});

test("an edit to what a cue made says that it will not last, and its undo does not reach the opening", async (t) => {
  const calls = [{ method: "playlist.set", params: { character: "ada", items: [{ clip: "stand" }] } }];
  const { server, tab } = await open(t, {
    stage: { characters, show: { autoplay: false, cues: [{ name: "swap", calls }] } },
  });
  await tab.button("Go").click();
  await eventuallyEqual(() => tab.cuts().count(), 1);
  await tab.button("Import").click();
  await tab.page.getByText("This also replaces the one that ada opens with").waitFor();
  await tab.button("Cancel").click();
  await tab.cuts().click();
  await tab.button("Mirror").click();
  await tab.page.getByText("it lasts only until the next seek").waitFor();
  await tab.button("Stop the show").click();
  await eventuallyEqual(() => tab.cuts().count(), 3);
  assert(await tab.button("Undo").isDisabled());
  assert.deepEqual(await server.labels(), ["first", "second", "third"]);
});
