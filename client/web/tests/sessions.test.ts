// The scripted sessions that every client plays. tests/wire/README.md has their form.
import assert from "node:assert/strict";
import { on, once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { Subscriber } from "mocapd";
import { WebSocket, WebSocketServer } from "ws";
import { eventually, eventuallyEqual, PATIENCE_MS, present } from "./support/checks.js";
import { ROOT } from "./support/server.js";

interface Step {
  do: "accept" | "send" | "answer" | "close" | "expect";
  request?: string;
  messages?: unknown[];
  state?: Record<string, unknown>;
}

const FOLDER = join(ROOT, "tests/wire/sessions");
const OPTIONS = { format: "local", axes: "blender" } as const;

function messagesOf(name: string): Buffer[] {
  const bytes = readFileSync(join(FOLDER, `${name}.bin`));
  const messages = [];
  for (let start = 0, end; start < bytes.length; start = end) {
    end = start + 4 + bytes.readUInt32LE(start);
    messages.push(bytes.subarray(start, end));
  }
  return messages;
}

/** A subscriber and its mock server. `accept` waits for the next connection, and for its `Subscribe`. */
async function start(t: TestContext) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  server.on("connection", (socket) => socket.once("message", (data) => server.emit("attempt", socket, data)));
  const attempts = on(server, "attempt");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const subscriber = new Subscriber({ url, WebSocket, ...OPTIONS });
  t.after(() => {
    subscriber.close();
    for (const socket of server.clients) socket.terminate();
    server.close();
  });
  const accept = async () => (await attempts.next()).value as [socket: WebSocket, subscribe: Buffer];
  return { subscriber, accept };
}

/** Gives a function that reads what the subscriber has told its program. */
function observe(subscriber: Subscriber): () => Record<string, unknown> {
  const ticks: number[] = [];
  const notices: string[] = [];
  subscriber.on("frame", ({ frame }) => ticks.push(frame.tick));
  subscriber.on("error", ({ message }) => {
    if (subscriber.status.state === "connected") notices.push(message);
  });
  return () => {
    const { state, error } = subscriber.status;
    const subscribed = state === "connected";
    return { subscribed, ticks, refusal: error?.message, notice: notices.at(-1), notices: notices.length };
  };
}

async function play(t: TestContext, steps: Step[], unsent: Buffer[]): Promise<void> {
  const { subscriber, accept } = await start(t);
  const readState = observe(subscriber);
  let socket: WebSocket | undefined;
  for (const step of steps) {
    const messages = unsent.splice(0, step.messages?.length ?? 0);
    const send = () => messages.forEach((message) => present(socket).send(message));
    if (step.do === "accept") [socket] = await accept();
    if (step.do === "send") send();
    // After its Subscribe, this client sends only pings.
    if (step.do === "answer" && step.request === "Ping") present(socket).on("message", send);
    if (step.do === "close") present(socket).close();
    if (step.do === "expect") await eventually(() => assert.deepEqual(readState(), { ...readState(), ...step.state }));
  }
}

for (const file of readdirSync(FOLDER).filter((name) => name.endsWith(".json"))) {
  const name = file.replace(".json", "");
  const script = JSON.parse(readFileSync(join(FOLDER, file), "utf8")) as { transports: string[]; steps: Step[] };
  if (!script.transports.includes("tcp")) continue;
  test(`the scripted session ${name}`, { timeout: 2 * PATIENCE_MS }, (t) => play(t, script.steps, messagesOf(name)));
}

test("a notice that comes while a replacement waits does not undo it", { timeout: 2 * PATIENCE_MS }, async (t) => {
  const [welcome, notice] = messagesOf("left_out");
  const { subscriber, accept } = await start(t);
  const [socket] = await accept();
  socket.send(welcome);
  await eventuallyEqual(() => subscriber.status.state, "connected");

  subscriber.subscribe({ ...OPTIONS, characters: ["understudy"] });
  socket.send(notice);
  socket.send(welcome);
  socket.close();
  const [, subscribe] = await accept();
  assert(subscribe.includes("understudy"), "it asked for the subscription that was replaced");
});
