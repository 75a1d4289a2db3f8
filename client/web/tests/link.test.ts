// What a real server cannot be made to do, with a socket and a clock that the test drives.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { setImmediate } from "node:timers/promises";
import { signal } from "@preact/signals";
import { ControlClient, Subscriber, type ServerOptions } from "mocapd";
import type { Session } from "../page/state/session.js";
import { Show } from "../page/state/show.js";
import { ROOT } from "./support/server.js";

function scripted(t: TestContext) {
  const sockets: ScriptedSocket[] = [];
  class ScriptedSocket extends EventTarget {
    readonly sent: unknown[] = [];
    constructor(readonly url: string) {
      super();
      sockets.push(this);
    }
    send(data: unknown) {
      this.sent.push(data);
    }
    close() {}
    happen(type: string, data?: unknown) {
      this.dispatchEvent(Object.assign(new Event(type), { data }));
    }
    /** Opens, and gives the messages of a recording one by one. */
    play(name: string) {
      const bytes = readFileSync(join(ROOT, "tests/wire", `${name}.bin`));
      this.happen("open");
      for (let start = 0, end; start < bytes.length; start = end) {
        end = start + 4 + bytes.readUInt32LE(start);
        this.happen("message", new Uint8Array(bytes.subarray(start, end)).buffer);
      }
    }
  }
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  const options = { url: "https://example.test/show", WebSocket: ScriptedSocket } as unknown as ServerOptions;
  return { sockets, options };
}

test("a server that goes silent is given up, and its characters stay as they were", (t) => {
  const { sockets, options } = scripted(t);
  const subscriber = new Subscriber(options);
  sockets[0].play("valid/local");
  t.mock.timers.tick(10_000);
  assert.deepEqual([subscriber.status.state, sockets[0].sent.length], ["connected", 11]);
  t.mock.timers.tick(1000);
  assert.equal(subscriber.status.error?.kind, "timeout");
  assert.equal(subscriber.characters.size, 1);
  t.mock.timers.tick(100);
  assert.deepEqual(
    sockets.map(({ url }) => url),
    Array(2).fill("wss://example.test/show/stream"),
  );
});

test("a frame that does not fit its description drops the connection, and is not passed on", (t) => {
  const { sockets, options } = scripted(t);
  const subscriber = new Subscriber(options);
  subscriber.on("frame", () => assert.fail("a bad frame was passed on"));
  sockets[0].play("malformed/few_values");
  assert.deepEqual([subscriber.status.state, subscriber.status.error?.kind], ["connecting", "malformed"]);
});

test("retries slow down to one in two seconds, and end with the client", (t) => {
  const { sockets, options } = scripted(t);
  const subscriber = new Subscriber(options);
  for (const [attempt, waitMs] of [100, 200, 400, 800, 1600, 2000, 2000].entries()) {
    sockets[attempt].happen("error");
    sockets[attempt].happen("close");
    t.mock.timers.tick(waitMs - 1);
    assert.equal(sockets.length, attempt + 1);
    t.mock.timers.tick(1);
  }
  subscriber.close();
  t.mock.timers.tick(60_000);
  assert.equal(sockets.length, 8);
});

test("a call that was under way when the connection broke is refused, and not sent again", async (t) => {
  const { sockets, options } = scripted(t);
  const control = new ControlClient(options);
  const greet = (socket: (typeof sockets)[0]) => {
    socket.happen("open");
    const { id } = JSON.parse(socket.sent[0] as string) as { id: number };
    socket.happen("message", JSON.stringify({ jsonrpc: "2.0", id, result: {} }));
  };
  greet(sockets[0]);
  const call = control.call("transport.next");
  sockets[0].happen("close");
  await assert.rejects(call, { kind: "disconnected" });
  t.mock.timers.tick(100);
  greet(sockets[1]);
  assert.deepEqual([control.status.state, sockets[0].sent.length, sockets[1].sent.length], ["connected", 2, 1]);
});

test("events about layers and inputs have their own names, and make the page ask for nothing", async (t) => {
  const { sockets, options } = scripted(t);
  const control = new ControlClient(options);
  const call = t.mock.fn(() => new Promise(() => {}));
  new Show({ control, call, whenBack() {}, status: signal(undefined) } as unknown as Session);
  const heard: unknown[] = [];
  control.on("event", ({ seq }) => heard.push(seq));
  control.on("layers", ({ character }) => heard.push(character));
  control.on("input", ({ state }) => heard.push(state));
  const announce = (params: object) => sockets[0].happen("message", JSON.stringify({ method: "event", params }));

  sockets[0].happen("open");
  announce({ seq: 1, tick: 5, type: "layers.changed", character: "ada", layers: [], aims: [] });
  announce({ seq: 2, tick: 5, type: "input.changed", input: "suit", state: "live" });
  assert.deepEqual(heard, [1, "ada", 2, "live"]);
  await setImmediate();
  assert.equal(call.mock.callCount(), 0);
  announce({ seq: 3, tick: 5, type: "playlist.ended", character: "ada" });
  await setImmediate();
  assert.equal(call.mock.callCount(), 1);
});

test("an event about steering has its own name", (t) => {
  const { sockets, options } = scripted(t);
  const control = new ControlClient(options);
  const heard: unknown[] = [];
  control.on("event", ({ seq }) => heard.push(seq));
  control.on("steering", ({ steering }) => heard.push(steering));
  sockets[0].happen("open");
  const params = { seq: 1, tick: 5, type: "steering.changed", character: "ada", steering: "wander" };
  sockets[0].happen("message", JSON.stringify({ method: "event", params }));
  assert.deepEqual(heard, [1, "wander"]);
});
