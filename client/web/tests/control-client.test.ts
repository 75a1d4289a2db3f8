import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { ControlClient, type ControlOptions, type Snapshot, type StageEvent } from "mocapd";
import { eventually, eventuallyEqual, present } from "./support/checks.js";
import { GLIDER, Server } from "./support/server.js";

function connect(t: TestContext, options: ControlOptions): ControlClient {
  const control = new ControlClient(options);
  t.after(() => control.close());
  return control;
}

test("calls wait for the connection, run in order, and get their own replies", async (t) => {
  const server = await Server.start(t, { token: "open-sesame-1234567" });
  const control = connect(t, server.options);
  const [before, edit, after] = await Promise.all([
    control.call("playlist.get"),
    control.call("playlist.edit", { ops: [{ op: "remove", id: "second" }] }),
    control.call("playlist.get", { character: "ada" }),
  ]);
  assert.deepEqual([before.items.length, edit.revision, after.items.length], [3, before.revision + 1, 2]);
});

test("a refusal has the server's kind, path and reason, and the connection lives on", async (t) => {
  const control = connect(t, (await Server.start(t)).options);
  await assert.rejects(control.call("playlist.set", { items: [{ clip: "glide", out: 41 }] }), {
    kind: "out_of_range",
    message: /41 is past the end/,
    data: { path: "items[0].out" },
  });
  await assert.rejects(control.call("playlist.set", { clip: "glide", sequence_text: "é".repeat(3.2e6) }), /6 MiB/);
  assert.equal((await control.call("server.status")).tick_rate, 60);
});

test("events follow a snapshot, on each run of the server", async (t) => {
  const server = await Server.start(t);
  const control = connect(t, { ...server.options, url: await server.lastingUrl(t), events: true });
  const snapshots: Snapshot[] = [];
  const events: StageEvent[] = [];
  control.on("snapshot", (snapshot) => snapshots.push(snapshot));
  control.on("event", (event) => events.push(event));

  for (const [run, character] of ["ada", "cy"].entries()) {
    await eventuallyEqual(() => snapshots[run].characters.map(({ name }) => name), [character]);
    await server.call("character.remove", { character });
    await eventually(() => present(events.find((e) => e.type === "character.removed" && e.character === character)));
    assert.equal(events[0].seq, snapshots[run].seq + 1);
    await server.stop();
    await eventuallyEqual(() => control.status.state, "connecting");
    events.length = 0;
    await server.run({ characters: [{ ...GLIDER, name: "cy" }] });
  }
});

test("a wrong token ends the client, and says so to each call", async (t) => {
  const server = await Server.start(t, { token: "open-sesame-1234567" });
  const control = connect(t, { ...server.options, token: "wrong" });
  await assert.rejects(control.call("server.status"), { kind: "unauthorized" });
  await assert.rejects(control.call("server.status"), { kind: "unauthorized" });
  assert.equal(control.status.state, "closed");
});

test("a call does not wait for ever for a server that is away, nor outlive its client", async (t) => {
  const server = await Server.start(t);
  const url = await server.lastingUrl(t);
  await server.stop();
  await assert.rejects(connect(t, { ...server.options, url, timeoutMs: 50 }).call("transport.play"), {
    kind: "timeout",
  });

  const control = connect(t, { ...server.options, url });
  const waiting = control.call("transport.play");
  control.close();
  await assert.rejects(waiting, { kind: "disconnected" });
});
