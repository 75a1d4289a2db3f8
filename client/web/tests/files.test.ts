// Work that comes from a file or goes to one: imports, downloads, saved playlists and recordings.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Tab } from "./support/browser.js";
import { eventually, eventuallyEqual } from "./support/checks.js";
import { browser, open } from "./support/pages.js";
import { ADA } from "./support/server.js";

const SAVING = { stage: { state_dir: "state" } };

function chooseFile(tab: Tab, buffer: Buffer): Promise<void> {
  return tab.page
    .getByLabel("File", { exact: true })
    .setInputFiles({ name: "cuts.txt", mimeType: "text/plain", buffer });
}

test("a resequence file is imported, and the result downloaded", async (t) => {
  const { server, tab } = await open(t);
  await tab.button("Import").click();
  const text = "play 3\nstop 4\nplay 0.5\nstop 61\n";
  await chooseFile(tab, Buffer.from(`\ufeff${text}`, "utf16le"));
  await eventuallyEqual(() => tab.box("Cuts, in seconds").inputValue(), text);
  await tab.button("Replace the playlist").click();
  assert.match(await tab.page.getByRole("alert").innerText(), /4: stop 61 is past the end/);
  assert.equal(await tab.box("Cuts, in seconds").inputValue(), text);
  await tab.box("Cuts, in seconds").fill(text.replace("61", "1"));
  await tab.button("Replace the playlist").click();
  await eventuallyEqual(
    async () => (await server.items()).map((item) => [item.in, item.out]),
    [
      [3, 4],
      [0.5, 1],
    ],
  );

  for (const [format, start] of [
    ["BVH", /^HIERARCHY/],
    ["BVA", /^Segment:/],
  ] as const) {
    const saved = await tab.download(format, `ada.${format.toLowerCase()}`);
    assert.match(saved, start);
    assert.match(saved, /^Frames:\s+9[01]\s/m); // 1.5 s at 60 Hz.
  }
  await tab.button("Undo").click();
  await eventuallyEqual(() => server.labels(), ["first", "second", "third"]);
});

test("an imported file may be in Windows-1252", async (t) => {
  const { tab } = await open(t);
  await tab.button("Import").click();
  await chooseFile(tab, Buffer.from("# \x93caf\xe9\x94\nplay 3\nstop 4\n", "latin1"));
  await eventuallyEqual(() => tab.box("Cuts, in seconds").inputValue(), "# “café”\nplay 3\nstop 4\n");
});

test("a file that the server cannot decode is not read, and the dialog says why", async (t) => {
  const { server, tab } = await open(t);
  await tab.button("Import").click();
  await tab.box("Cuts, in seconds").fill("play 1");
  await server.stop();
  await eventually(async () => {
    await chooseFile(tab, Buffer.from("play 3\nstop 4\n"));
    assert.match(await tab.page.getByRole("dialog").getByRole("alert").innerText(), /not connected to the server/);
  });
  assert.equal(await tab.box("Cuts, in seconds").inputValue(), "play 1");
});

test("a file that is refused does not let older text replace the playlist", async (t) => {
  const { server, tab } = await open(t);
  await tab.button("Import").click();
  await tab.box("Cuts, in seconds").fill("play 1\nstop 2");
  await chooseFile(tab, Buffer.alloc(2 << 20, "#"));
  await eventually(async () => assert.match(String(await tab.alerts()), /cuts.txt is larger than 1 MiB/));
  await tab.button("Replace the playlist").click({ force: true });
  await tab.page.getByLabel("Clip that it cuts").press("Enter");
  await tab.button("Cancel").click();
  await tab.button("Loop").click();
  await eventuallyEqual(async () => (await server.call("playlist.get")).loop, true);
  assert.deepEqual(await server.labels(), ["first", "second", "third"]);
});

test("an import keeps the playlist's options", async (t) => {
  const playlist = { clip: "stand", loop: true, within: 3 };
  const { server, tab } = await open(t, { stage: { characters: [{ ...ADA, playlist }] } });
  await tab.button("Import").click();
  await tab.box("Cuts, in seconds").fill("play 1 stop 2 play 3 stop 4");
  await tab.button("Replace the playlist").click();
  await eventuallyEqual(() => tab.cuts().count(), 2);
  const { loop, within } = await server.call("playlist.get");
  assert.deepEqual([loop, within], [true, 3]);
});

test("a server that saves nothing says so, and its stage file has the edits", async (t) => {
  const { server, tab } = await open(t);
  const notice = tab.page.getByRole("banner").getByRole("note");
  assert.match(await notice.innerText(), /Not saved/);
  await tab.cuts().first().click();
  await tab.type("Label", "overture");
  await eventuallyEqual(() => server.labels(), ["overture", "second", "third"]);
  const stage = JSON.parse(await tab.download("Stage file", "stage.json")) as object;

  await server.stop();
  await server.run({ ...stage, ...SAVING.stage });
  assert.deepEqual(await server.labels(), ["overture", "second", "third"]);
  await tab.page.close();
  const other = await Tab.open(t, browser, server.url);
  await eventually(async () => assert.match(await other.page.getByRole("banner").innerText(), /60 Hz/));
  assert.equal(await other.page.getByRole("note").count(), 0);
});

test("a playlist is saved, is not replaced unawares, and is loaded", async (t) => {
  const { server, tab } = await open(t, SAVING);
  await tab.more("Save the playlist");
  await tab.box("Name").fill("act one");
  await tab.button("Save").click();
  await eventuallyEqual(async () => (await server.call("playlist.list")).playlists, ["act one"]);

  await server.call("playlist.set", { clip: "stand" });
  await eventuallyEqual(() => tab.cuts().count(), 1);
  await tab.more("Save the playlist");
  await tab.box("Name").fill("act one");
  await tab.button("Replace").waitFor();
  await tab.button("Cancel").click();

  await tab.more("Load a playlist");
  await tab.button("Load").click();
  await eventuallyEqual(() => server.labels(), ["first", "second", "third"]);
  await tab.button("Undo").click();
  await eventuallyEqual(() => server.labels(), ["stand"]);
});

test("a character is recorded, and the page says where the file is", async (t) => {
  const { server, tab } = await open(t, SAVING);
  await tab.more("Record");
  await tab.type("File name", "take.bvh");
  await tab.button("Stop recording ada").click();
  const folder = join(server.folder, "state/recordings");
  const said = await tab.page.getByText(`as take.bvh, in ${folder}`).innerText();
  assert.deepEqual(readdirSync(folder), ["take.bvh"]);
  const frames = /^Frames:\s*(\d+)/m.exec(readFileSync(join(folder, "take.bvh"), "utf8"))?.[1];
  assert.match(said.replaceAll(",", ""), new RegExp(`Recorded ${frames} frames?`));
  await tab.button("Stop recording ada").waitFor({ state: "detached" });
});
