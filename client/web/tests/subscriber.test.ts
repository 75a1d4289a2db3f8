import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { fetchClip, fetchRender, Subscriber, type MocapdError, type ServerOptions, type Subscription } from "mocapd";
import { Cast } from "mocapd/three";
import { Vector3 } from "three";
import { assertNear, eventually, eventuallyEqual, present } from "./support/checks.js";
import { glidingHand, JOINTS, MARKUP } from "./support/clips.js";
import { GLIDER, Server } from "./support/server.js";

const HAND = JOINTS.indexOf("LeftHand");
const gliding = { stage: { characters: [GLIDER] } };

function subscribe(t: TestContext, options: ServerOptions & Subscription): Subscriber {
  const subscriber = new Subscriber(options);
  t.after(() => subscriber.close());
  return subscriber;
}

const latest = (subscriber: Subscriber, name = "ada") => present(subscriber.characters.get(name)?.latest);

test("every option reaches the server", async (t) => {
  const server = await Server.start(t, gliding);
  await server.call("transport.seek", { time: 2 });
  const options = {
    format: "world",
    axes: "unreal",
    metresPerUnit: 0.01,
    rateDivisor: 3,
    packedRotations: true,
  } as const;
  const subscriber = subscribe(t, { ...server.options, ...options, characters: ["ada"], joints: ["LeftHand"] });
  await eventuallyEqual(() => latest(subscriber).playhead, 2);

  const [x, y, z] = glidingHand(2);
  const halfTurn = Math.PI / 12; // The arm is 30 degrees down.
  const { values, tick } = latest(subscriber);
  assertNear(values, [100 * z, -100 * x, 100 * y, Math.sin(halfTurn), 0, 0, Math.cos(halfTurn)], 1e-3);
  assert.equal(tick % 3, 0);
  assert.deepEqual(subscriber.welcome?.options, options);
});

test("a slow stream is interpolated up to the display's rate", async (t) => {
  const playlist = { items: [{ clip: "glide", speed: 0.01 }] };
  const server = await Server.start(t, { stage: { tick_rate: 5, characters: [{ name: "ada", playlist }] } });
  const subscriber = subscribe(t, server.options);
  await eventually(() => {
    const track = present(subscriber.characters.get("ada"));
    const [first, last] = [track.frames[0], latest(subscriber)];
    const time = subscriber.displayTime();
    assert(time > first.time + 0.01 && time < last.time - 0.01);
    const playhead = last.playhead - (last.time - time);
    assertNear([present(track.poseAt(time)).values[2]], [0.01 * playhead], 1e-6);
  });
});

test("a cast poses a figure for each character, as they come and go", async (t) => {
  const server = await Server.start(t, gliding);
  const subscriber = subscribe(t, { ...server.options, format: "channels" });
  const cast = new Cast(subscriber);
  const names = () => (cast.update(), cast.children.map(({ name }) => name));
  await server.call("transport.seek", { time: 3 });
  await eventually(() => {
    cast.update();
    const hand = present(cast.getObjectByName("LeftHand"));
    assertNear(hand.getWorldPosition(new Vector3()).toArray(), glidingHand(3));
  });
  assert.equal(cast.update(), false);

  await server.call("character.create", { character: "bo", rig: "stand" });
  await eventuallyEqual(names, ["ada", "bo"]);
  await server.call("character.remove", { character: "ada" });
  await eventuallyEqual(names, ["bo"]);
});

test("a subscription can be replaced, and a refused one leaves it, even after a restart", async (t) => {
  const server = await Server.start(t, gliding);
  const subscriber = subscribe(t, { ...server.options, url: await server.lastingUrl(t) });
  const errors: MocapdError[] = [];
  subscriber.on("error", (error) => errors.push(error));
  await eventuallyEqual(() => latest(subscriber).values.length, 7 * JOINTS.length);

  subscriber.subscribe({ format: "segments", joints: ["Hips"] });
  subscriber.subscribe({ joints: ["Tail"] });
  await eventuallyEqual(() => errors.map(({ kind }) => kind), ["unknown_joint"]);
  await eventuallyEqual(() => latest(subscriber).values.length, 9);

  const firstRun = subscriber.welcome?.runId;
  await server.stop();
  await eventuallyEqual(() => subscriber.status.state, "connecting");
  await server.run({ characters: [{ ...GLIDER, name: "cy" }] });
  await eventuallyEqual(() => latest(subscriber, "cy").values.length, 9);
  assert.deepEqual([...subscriber.characters.keys()], ["cy"]);
  assert.notEqual(subscriber.welcome?.runId, firstRun);
  assert.equal(subscriber.welcome?.runId, (await server.call("server.status")).run_id);
});

test("the same subscription again keeps the characters", async (t) => {
  const server = await Server.start(t, gliding);
  const subscriber = subscribe(t, server.options);
  await eventually(() => latest(subscriber));
  for (let round = 0; round < 2; ++round) {
    const before = subscriber.welcome;
    subscriber.subscribe({});
    await eventually(() => assert.notEqual(subscriber.welcome, before));
    await eventually(() => latest(subscriber));
  }
});

test("a character that is gone after a restart does not cost the others", async (t) => {
  const server = await Server.start(t, { stage: { characters: [GLIDER, { ...GLIDER, name: "bo" }] } });
  const subscriber = subscribe(t, { ...server.options, url: await server.lastingUrl(t), characters: ["ada", "bo"] });
  const seen = () => ({
    ...subscriber.status,
    hasFrames: Object.fromEntries([...subscriber.characters].map(([name, track]) => [name, Boolean(track.latest)])),
  });
  await eventuallyEqual(seen, { state: "connected", hasFrames: { ada: true, bo: true } });
  await server.stop();
  await server.run(gliding.stage);
  await eventuallyEqual(seen, { state: "connected", hasFrames: { ada: true } });
});

test("a subscriber waits for a character that does not exist yet", async (t) => {
  const server = await Server.start(t);
  const subscriber = subscribe(t, { ...server.options, characters: ["bo"] });
  await eventuallyEqual(() => subscriber.status.error?.kind, "unknown_character");
  await server.call("character.create", { character: "bo", rig: "stand" });
  await eventually(() => latest(subscriber, "bo"));
});

test("the stream and downloads need the token", async (t) => {
  const server = await Server.start(t, { token: "open-sesame-1234567" });
  const wrong = { ...server.options, token: "wrong" };
  const [refused, admitted] = [subscribe(t, wrong), subscribe(t, server.options)];
  await eventuallyEqual(() => [refused.status.state, refused.status.error?.kind], ["closed", "unauthorized"]);
  await eventually(() => latest(admitted));
  await assert.rejects(fetchClip(wrong, "glide"), { kind: "unauthorized" });
  assert.match(new TextDecoder().decode(await fetchRender(server.options, "ada", "bvh")), /^HIERARCHY/);
});

test("a clip is fetched whole or thinned, whatever its name", async (t) => {
  const { options } = await Server.start(t);
  const thinned = await fetchClip(options, "glide", { format: "world", rateDivisor: 2 });
  assert.equal(thinned.frames.length, 101);
  assertNear(present(thinned.poseAt(1.5)).values.subarray(7 * HAND, 7 * HAND + 3), glidingHand(1.5));
  assert.equal((await fetchClip(options, MARKUP)).frames.length, 201);
  await assert.rejects(fetchClip(options, "absent"), { kind: "unknown_clip", message: /absent/ });
});

test("options that could never work are refused at once", () => {
  const url = "http://127.0.0.1:1/"; // Never reached.
  const WebSocket = class {} as unknown as ServerOptions["WebSocket"];
  assert.throws(() => new Subscriber({ url, WebSocket, rateDivisor: 0.5 }), /rateDivisor must be a whole number/);
  assert.throws(() => new Subscriber({ url, WebSocket, format: "euler" as "local" }), /format must be one of segments/);
  assert.throws(() => new Subscriber({ url, WebSocket, delay: -1 }), /delay must be from 0/);
  assert.throws(() => new Subscriber({ url: "localhost:7702", WebSocket }), /must start with http/);
});

test("a cast asks again for a model when the server is busy, and when the description changes", async (t) => {
  const server = await Server.start(t, gliding);
  const statuses = [503, 404, 404];
  const requests = t.mock.method(globalThis, "fetch", () =>
    Promise.resolve(new Response("", { status: statuses.shift() })),
  );
  const subscriber = subscribe(t, server.options);
  const cast = new Cast(subscriber, { models: server.options });
  const asked = () => (cast.update(), requests.mock.callCount());
  await eventuallyEqual(asked, 2);
  await server.call("character.remove", { character: "ada" });
  await server.call("character.create", { character: "ada", rig: "stand" });
  await eventuallyEqual(asked, 3);
  assert.deepEqual(requests.mock.calls[2].arguments[0], new URL("api/model?character=ada", server.url));
});
