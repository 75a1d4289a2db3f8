import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ControlClient, fetchClip, uploadClip } from "mocapd";
import type { Page, WebSocketRoute } from "playwright-core";
import { IS_FIREFOX, Tab } from "./support/browser.js";
import { eventually, eventuallyEqual, present } from "./support/checks.js";
import { CLIPS } from "./support/clips.js";
import { browser, open } from "./support/pages.js";
import { Server } from "./support/server.js";

const UPLOADING = { stage: { library: { folders: ["clips"], uploads: "clips" } }, token: "open-sesame-1234567" };

const stored = (server: Server, file: string) => readFileSync(join(server.folder, "clips", file), "utf8");

test("a file is uploaded, and replaces another only when asked", async (t) => {
  const server = await Server.start(t, UPLOADING);
  const name = "a & b+é.bvh";
  const added = await uploadClip(server.options, name, Buffer.from(CLIPS.glide));
  assert.deepEqual([added.clips, added.bytes, added.replaced], [["a & b+é"], CLIPS.glide.length, false]);
  assert.equal((await fetchClip(server.options, added.clips[0])).frames.length, 201);

  const stand = new Blob([CLIPS.stand]);
  await assert.rejects(uploadClip(server.options, name, stand), { kind: "conflict", data: { status: 409 } });
  assert.equal(stored(server, name), CLIPS.glide);
  assert.equal((await uploadClip(server.options, name, stand, { replace: true })).replaced, true);
  assert.equal(stored(server, name), CLIPS.stand);

  await assert.rejects(uploadClip({ ...server.options, token: "wrong" }, "new.bvh", stand), { kind: "unauthorized" });
  await assert.rejects(uploadClip(server.options, "new.bvh", new Blob(["HIERARCHY"])), { kind: "bad_file" });
});

test("a file is added in pieces over the control protocol", async (t) => {
  const server = await Server.start(t, UPLOADING);
  const control = new ControlClient(server.options);
  t.after(() => control.close());
  const [name, head, tail] = ["pieces.bvh", CLIPS.glide.slice(0, 1000), CLIPS.glide.slice(1000)];
  assert.deepEqual(await control.call("clip.add", { name, data: btoa(head), more: true }), { bytes: 1000 });
  assert.deepEqual((await control.call("clip.add", { name, data: btoa(tail) })).clips, ["pieces"]);
  assert.equal(stored(server, name), CLIPS.glide);
});

test("the page adds files that are chosen or dropped, shows refusals, and asks before it replaces", async (t) => {
  const server = await Server.start(t, UPLOADING);
  const tab = await Tab.open(t, browser, server.url);
  await tab.page.getByLabel("Token").fill(UPLOADING.token);
  await tab.press("Enter");
  const library = tab.page.getByRole("region", { name: "Library" });
  const drop = async (files: Record<string, string>) => {
    const dataTransfer = await tab.page.evaluateHandle((entries) => {
      const transfer = new DataTransfer();
      for (const [name, text] of entries) transfer.items.add(new File([text], name));
      return transfer;
    }, Object.entries(files));
    await tab.page.getByRole("region", { name: "Stage" }).dispatchEvent("drop", { dataTransfer });
  };

  const [chooser] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.button("Add file").click()]);
  await chooser.setFiles({ name: "walk.bvh", mimeType: "text/plain", buffer: Buffer.from(CLIPS.glide) });
  await library.getByText("Added walk.bvh.").waitFor();
  await library.getByRole("option", { name: "walk" }).waitFor();

  await drop({ "broken.bvh": "HIERARCHY", "walk.bvh": CLIPS.stand, "wave.bvh": CLIPS.stand });
  await library.getByRole("option", { name: "wave" }).waitFor();
  assert.match(await library.getByRole("alert").filter({ hasText: "broken.bvh" }).innerText(), /ROOT/);
  assert(!existsSync(join(server.folder, "clips", "broken.bvh")));
  await tab.button("Keep it").click();
  await tab.button("Keep it").waitFor({ state: "detached" });
  assert.equal(stored(server, "walk.bvh"), CLIPS.glide);

  await drop({ "walk.bvh": CLIPS.stand });
  await tab.button("Replace it").click();
  await library.getByText("Replaced walk.bvh.").waitFor();
  assert.equal(stored(server, "walk.bvh"), CLIPS.stand);
});

test(
  "an upload shows how far it has got, and can be cancelled",
  { skip: IS_FIREFOX && "it cannot be slowed" },
  async (t) => {
    const { server, tab } = await open(t, { stage: UPLOADING.stage });
    const network = await tab.page.context().newCDPSession(tab.page);
    await network.send("Network.enable");
    await network.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput: 200_000,
    });
    const buffer = Buffer.from(CLIPS.glide.padEnd(20e6));
    await tab.page.locator("input[type=file]").setInputFiles({ name: "long.bvh", mimeType: "text/plain", buffer });
    const sent = () => tab.page.getByRole("progressbar").evaluate((bar: HTMLProgressElement) => bar.value);
    await eventually(async () => assert((await sent()) > 0));
    assert((await sent()) < 1);
    await tab.button("Cancel").click();
    await eventuallyEqual(() => tab.alerts(), ["long.bvh: it was cancelled"]);
    assert(!existsSync(join(server.folder, "clips", "long.bvh")));
  },
);

test("an empty library says how to fill it", async (t) => {
  for (const [uploads, advice] of [
    ["empty", /Drop some anywhere/],
    [undefined, /name a folder as library.uploads/],
  ] as const) {
    const server = await Server.start(t);
    await server.stop();
    mkdirSync(join(server.folder, "empty"));
    await server.run({ library: { folders: ["empty"], uploads }, characters: [] });
    const tab = await Tab.open(t, browser, server.url);
    const library = tab.page.getByRole("region", { name: "Library" });
    await library.getByText(`copy them into ${join(server.folder, "empty")}`).waitFor();
    assert.match(await library.innerText(), advice);
  }
});

/** Stands between the page and the server. It counts the page's calls, and adds clips and pending files to the list. */
class LargeLibrary {
  pending = ["slow.fbx", "slower.fbx"];
  readonly calls: string[] = [];
  #socket: WebSocketRoute | undefined;

  intercept(page: Page): Promise<unknown> {
    return page.routeWebSocket("**/control", (socket) => {
      const server = socket.connectToServer();
      socket.onMessage((line) => {
        if (line.includes("events.subscribe")) this.#socket = socket;
        this.calls.push((JSON.parse(String(line)) as { method: string }).method);
        server.send(line);
      });
      server.onMessage((line) => socket.send(this.#enlarged(String(line))));
    });
  }

  count(method: string): number {
    return this.calls.filter((call) => call === method).length;
  }

  announce(clip: string): void {
    const params = { type: "clip.changed", clip, change: "changed" };
    present(this.#socket).send(JSON.stringify({ jsonrpc: "2.0", method: "event", params }));
  }

  #enlarged(line: string): string {
    const reply = JSON.parse(line) as { result?: { clips?: object[]; pending?: string[] } };
    const clips = reply.result?.clips;
    if (!clips) return line;
    while (clips.length < 2500) clips.push({ ...clips[0], name: `take ${clips.length}` });
    return JSON.stringify({ ...reply, result: { ...reply.result, pending: this.pending } });
  }
}

test("a large library is asked for seldom, and only a change to the previewed clip fetches that again", async (t) => {
  const server = await Server.start(t);
  const large = new LargeLibrary();
  const tab = await Tab.open(t, browser, server.url, { prepare: (page) => large.intercept(page) });
  let fetches = 0;
  tab.page.on("request", (request) => (fetches += Number(request.url().includes("/api/clip"))));
  await tab.page.getByPlaceholder("Search 2,500 clips").waitFor();
  await tab.page.getByText("Reading 2 more files").waitFor();
  await tab.preview("glide");
  large.pending = [];
  await tab.page.getByText("Reading 2 more files").waitFor({ state: "detached" });

  large.calls.length = 0;
  const start = performance.now();
  for (let take = 0; take < 250; ++take) {
    large.announce(`take ${take}`);
    await sleep(2);
  }
  await eventually(() => assert(large.count("clip.list") > 0));
  assert.equal(fetches, 1);
  large.announce("glide");
  await eventuallyEqual(() => fetches, 2);
  const twiceASecond = 1 + (performance.now() - start) / 500;
  assert(large.count("clip.list") <= twiceASecond, `${large.count("clip.list")} lists`);
  assert(large.count("playlist.get") <= twiceASecond, `${large.count("playlist.get")} playlists`);
});
