// The transport, and the lanes as they are drawn and dragged.
import assert from "node:assert/strict";
import { test } from "node:test";
import { middleOf, widthOf } from "./support/browser.js";
import { assertNear, eventually, eventuallyEqual, present } from "./support/checks.js";
import { STICK } from "./support/clips.js";
import { open } from "./support/pages.js";
import { ADA } from "./support/server.js";

const labelled = (count: number) =>
  Array.from({ length: count }, (_, n) => ({ clip: "stand", out: 1, label: `c${n}` }));
const FORTY = { stage: { characters: [{ ...ADA, playlist: { items: labelled(40) } }] } };

test("Play after Pause resumes those that were playing, and nobody else", async (t) => {
  const characters = [
    { name: "ada", playlist: { clip: "stand", loop: true } },
    { name: "bo", playlist: { items: [{ clip: "stand", out: 0.1 }] } },
    { ...ADA, name: "cy" },
  ];
  const { server, tab } = await open(t, { stage: { characters } });
  const states = async () => (await server.call("character.list")).characters.map(({ state }) => state);
  await tab.button("bo").getByText("finished").waitFor();
  await server.call("transport.set", { character: "bo", speed: 0.01 }); // If it started again, it would be seen playing.
  await tab.button("Pause the show").click();
  await eventuallyEqual(states, ["paused", "finished", "paused"]);
  await tab.button("Play the show").click();
  await eventuallyEqual(states, ["playing", "finished", "paused"]);

  await tab.press("ArrowRight");
  await tab.button("Play the show").waitFor();
  await tab.press("Space");
  await eventuallyEqual(async () => (await states())[0], "playing");
  assert.equal((await server.state("bo")).playhead, 0.1);
  await tab.button("Pause the show").click();
  await tab.button("Play the show").waitFor();
  await tab.page.getByRole("slider", { name: "Playhead" }).press("Home");
  await eventuallyEqual(async () => (await server.state("bo")).playhead, 0);
  assert.deepEqual(await states(), ["paused", "paused", "paused"]);
  await server.call("transport.seek", { character: "bo", time: 0.1 });

  for (const character of ["ada", "cy"]) await server.call("character.remove", { character });
  await tab.button("Play the show").click();
  await eventuallyEqual(states, ["playing"]);
});

test("an idle reads as waiting only while it plays", async (t) => {
  const playlist = { items: [{ clip: "stand", repeat: "until_next" }] };
  const { tab } = await open(t, { stage: { characters: [{ ...ADA, playlist }] } });
  const doing = () => tab.button("ada").locator("span").innerText();
  assert.equal(await doing(), "paused");
  await tab.button("Play ada").click();
  await eventuallyEqual(doing, "waiting");
});

test("the ruler moves everyone, or with Shift the selected character", async (t) => {
  const short = (name: string, loop: boolean) => ({
    ...ADA,
    name,
    playlist: { loop, items: [{ clip: "stand", out: 1.5 }] },
  });
  const { server, tab } = await open(t, { stage: { characters: [ADA, short("bo", true), short("cy", false)] } });
  const playheads = async () => (await server.call("character.list")).characters.map(({ playhead }) => playhead);
  const { y } = await middleOf(tab.page.getByRole("slider", { name: "Playhead" }));
  await tab.page.mouse.click((await middleOf(tab.cuts().nth(1))).x, y);
  await eventually(async () => assertNear(await playheads(), [2, 0.5, 1.5], 0.02));
  await tab.page.keyboard.down("Shift");
  await tab.page.mouse.click((await middleOf(tab.cuts().first())).x, y);
  await eventually(async () => assertNear(await playheads(), [0.5, 0.5, 1.5], 0.02));
});

test("each of forty cuts says which it is", async (t) => {
  const items = Array.from({ length: 40 }, (_, n) => ({ clip: "stand", in: (n % 20) / 10, out: 1 + (n % 20) / 10 }));
  const { tab } = await open(t, { stage: { characters: [{ ...ADA, playlist: { items } }] } });
  const legible = await tab.cuts().evaluateAll((cuts) =>
    cuts.map((cut) =>
      [...cut.children]
        .filter((text) => text.checkVisibility({ opacityProperty: true }) && text.scrollWidth <= text.clientWidth)
        .map((text) => text.textContent)
        .join(""),
    ),
  );
  assert.deepEqual(
    legible.slice(0, 12),
    items.slice(0, 12).map((item) => item.in.toFixed(1)),
  );
});

test("a cut lands under the pointer when the lane is scrolled during its drag", async (t) => {
  const { server, tab } = await open(t, FORTY);
  const [from, second] = [await middleOf(tab.cuts().nth(2)), await widthOf(tab.cuts().first())];
  await tab.dragBetween(from, { ...from, x: from.x + second }, () =>
    tab.page.locator(".timeline").evaluate((timeline, left) => timeline.scrollTo({ left }), 10 * second),
  );
  await eventuallyEqual(async () => (await server.labels()).indexOf("c2"), 13);
});

test("the lane scrolls while a cut is held at either edge", async (t) => {
  const { server, tab } = await open(t, FORTY);
  const timeline = tab.page.locator(".timeline");
  const { x, width } = present(await timeline.boundingBox());
  const cut = tab.cuts().filter({ hasText: /^c2c2/ });
  const room = () => timeline.evaluate((box) => [box.scrollLeft, box.scrollWidth - box.clientWidth - box.scrollLeft]);
  for (const [edge, side, place] of [
    [x + width - 2, 1, 39],
    [x + 100, 0, 0],
  ]) {
    const from = await middleOf(cut);
    await tab.dragBetween(from, { ...from, x: edge }, () => eventually(async () => assert((await room())[side] < 2)));
    await eventuallyEqual(async () => (await server.labels()).indexOf("c2"), place);
    await tab.page.locator(".dragged").waitFor({ state: "detached" });
  }
});

test("a loop's limit is shown and edited, and an edit that needs more room offers it", async (t) => {
  const playlist = { loop: true, within: 1, items: [{ clip: "glide", out: 0.4 }] };
  const { server, tab } = await open(t, { stage: { characters: [{ ...ADA, playlist }] } });
  const setting = async () => {
    const { within, items } = await server.call("playlist.get");
    return [within, items[0].out];
  };
  assert.equal(await tab.box("Within").inputValue(), "1");
  await tab.cuts().first().click();
  await tab.type("Out", "4");
  const offer = tab.page.getByRole("button", { name: /^Allow [\d.]+ m$/ });
  const metres = Number((await offer.innerText()).split(" ")[1]);
  assert(metres >= 2, "a glide of 4 m needs at least half of that");
  assert.deepEqual(await setting(), [1, 0.4]);
  await offer.click();
  await eventuallyEqual(setting, [metres, 4]);
  await eventuallyEqual(() => tab.alerts(), []);
  await tab.type("Within", "");
  await eventuallyEqual(setting, [undefined, 4]);
});

test("a refusal is in words, and goes when the user moves on", async (t) => {
  const { server, tab } = await open(t, { files: { "stick.bvh": STICK } });
  await tab.preview("stick");
  await tab.button("Add to ada").click();
  await eventually(async () => assert.match(String(await tab.alerts()), /^Clip: [^[\]]+$/));
  await tab.cuts().first().click();
  await eventuallyEqual(() => tab.alerts(), []);
  assert.equal((await server.items()).length, 3);
});

test("the dialog that removes a character is for that one alone", async (t) => {
  const { server, tab } = await open(t, { stage: { characters: [ADA] } });
  await tab.button("Remove the selected character").click();
  await server.call("character.remove", { character: "ada" });
  for (const character of ["bo", "ada"]) await server.call("character.create", { character, rig: "stand" });
  await tab.page.getByRole("dialog", { name: "Remove ada?" }).getByText("It has left the stage.").waitFor();
  await eventuallyEqual(() => tab.page.locator(".cuts").count(), 2);
  await tab.button("Remove").click({ force: true });
  await tab.button("Cancel").click();

  await tab.button("Remove the selected character").click();
  await tab.page.getByRole("dialog", { name: "Remove bo?" }).getByRole("button", { name: "Remove" }).click();
  await eventuallyEqual(async () => (await server.call("character.list")).characters.map(({ name }) => name), ["ada"]);
  await eventuallyEqual(() => tab.page.getByRole("dialog").count(), 0);
});
