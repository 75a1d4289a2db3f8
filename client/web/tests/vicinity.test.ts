import assert from "node:assert/strict";
import { test } from "node:test";
import { Subscriber } from "mocapd";
import { eventuallyEqual } from "./support/checks.js";
import { description, frame, mockSubscriber, read, welcome, write } from "./support/mock-stream.js";
import { GLIDER, Server } from "./support/server.js";

const HERE = { x: 1.5, y: -2, z: 3.25, radius: 4 };
const at = (x: number) => ({ ...HERE, x });
const [WELCOME, OLD_WELCOME] = [welcome(true), welcome(false)];
const summary = (bytes: Uint8Array) => {
  const { body_type, body } = read(bytes);
  return [body_type, body.vicinity];
};

test("moves are sent when they change, 33 ms apart, and the last is not lost", (t) => {
  const { subscriber, socket } = mockSubscriber(t, { vicinity: HERE, characters: ["odd"] });
  socket.deliver(WELCOME);
  const moving = { ...HERE };
  for (; moving.x < 100; ++moving.x) subscriber.setVicinity(moving);
  t.mock.timers.tick(32);
  assert.equal(socket.sent.length, 2);
  t.mock.timers.tick(1);
  subscriber.setVicinity(at(99.5));
  t.mock.timers.tick(100);
  subscriber.setVicinity(undefined);
  assert.deepEqual(socket.sent.map(summary), [
    ["Subscribe", HERE],
    ["SetVicinity", at(2.5)],
    ["SetVicinity", at(99.5)],
    ["SetVicinity", undefined],
  ]);
  const tail = Buffer.from(Float64Array.of(HERE.y, HERE.z, HERE.radius).buffer);
  for (const bytes of socket.sent.slice(0, 3)) assert.equal(Buffer.from(bytes).indexOf(tail) % 8, 0);
});

test("a move waits for the welcome, and outlasts a replacement, its refusal and a reconnection", (t) => {
  const { subscriber, socket, sockets } = mockSubscriber(t);
  subscriber.setVicinity(at(1));
  socket.deliver(WELCOME);
  subscriber.setVicinity(at(2));
  subscriber.subscribe({ characters: ["absent"] });
  socket.deliver(write("Error", { code: "UnknownCharacter", message: "no" }));
  subscriber.setVicinity(at(3));
  socket.happen("close");
  t.mock.timers.tick(100);
  sockets[1].happen("open");
  subscriber.subscribe({ vicinity: undefined });
  assert.deepEqual([...socket.sent, ...sockets[1].sent].map(summary), [
    ["Subscribe", undefined],
    ["SetVicinity", at(1)],
    ["Subscribe", at(2)],
    ["SetVicinity", at(2)],
    ["Subscribe", at(3)],
    ["Subscribe", undefined],
  ]);
});

test("an older server shows in the welcome, and a later move causes one notice", (t) => {
  const { subscriber, socket } = mockSubscriber(t, { vicinity: HERE });
  const notices: string[] = [];
  subscriber.on("error", ({ kind }) => notices.push(kind));
  socket.deliver(OLD_WELCOME);
  assert.deepEqual([subscriber.welcome?.knowsVicinity, notices], [undefined, []]);
  for (const x of [1, 2]) {
    subscriber.setVicinity(at(x));
    t.mock.timers.tick(100);
  }
  assert.deepEqual([subscriber.status.state, notices, socket.sent.length], ["connected", ["unsupported"], 1]);
});

test("an impossible vicinity is refused at once, and the last one holds", (t) => {
  const { subscriber } = mockSubscriber(t, { vicinity: HERE });
  for (const wrong of [{ radius: -1 }, { radius: Infinity }, { y: NaN }]) {
    assert.throws(() => subscriber.setVicinity({ ...HERE, ...wrong }), RangeError);
    assert.throws(() => subscriber.subscribe({ vicinity: { ...HERE, ...wrong } }), RangeError);
  }
  assert.deepEqual(subscriber.vicinity, HERE);
});

test("a character comes back with the same view or with a higher one", (t) => {
  const { subscriber, socket } = mockSubscriber(t, { vicinity: HERE });
  const heard: string[] = [];
  subscriber.on("description", ({ view }) => heard.push(`description ${view}`));
  subscriber.on("frame", ({ frame }) => heard.push(`frame ${frame.view}`));
  subscriber.on("farewell", ({ view }) => heard.push(`farewell ${view}`));
  const farewell = write("Farewell", { characters: [1] });
  socket.deliver(WELCOME);
  for (const view of [5, 5, 6]) socket.deliver(description(1, view, "ada"), frame(1, view), farewell, farewell);
  assert.deepEqual(
    heard,
    [5, 5, 6].flatMap((view) => [`description ${view}`, `frame ${view}`, `farewell ${view}`]),
  );
});

test("a replacement that only moves the vicinity needs no descriptions", (t) => {
  const { subscriber, socket } = mockSubscriber(t);
  socket.deliver(WELCOME, description(1, 5, "ada"));
  subscriber.subscribe({ vicinity: HERE });
  socket.deliver(WELCOME, frame(1, 5));
  assert.deepEqual([[...subscriber.characters.keys()], socket.sent.length], [["ada"], 2]);
});

test("a real server sends those who are near, in the subscription's axes and units", async (t) => {
  const characters = [
    { ...GLIDER, place: { x: 0, z: 0 } },
    { ...GLIDER, name: "bo", place: { x: 5, z: 7 } },
  ];
  const server = await Server.start(t, { stage: { characters } });
  const nearBo = { x: 500, y: -700, z: 0, radius: 100 };
  const subscriber = new Subscriber({ ...server.options, axes: "blender", metresPerUnit: 0.01, vicinity: nearBo });
  t.after(() => subscriber.close());
  const heard: string[] = [];
  subscriber.on("description", ({ name }) => heard.push(name));
  const streaming = () => [...subscriber.characters].flatMap(([name, { latest }]) => (latest ? name : [])).sort();
  await eventuallyEqual(streaming, ["bo"]);
  subscriber.setVicinity({ x: 0, y: 0, z: 9000, radius: 100 });
  await eventuallyEqual(streaming, ["ada"]);
  subscriber.setVicinity(undefined);
  await eventuallyEqual(streaming, ["ada", "bo"]);
  assert.deepEqual([subscriber.welcome?.knowsVicinity, heard], [true, ["bo", "ada", "bo"]]);
});
