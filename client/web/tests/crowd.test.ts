import assert from "node:assert/strict";
import { test } from "node:test";
import { signal } from "@preact/signals";
import type { CharacterState, ServerStatus } from "mocapd";
import { Crowd } from "../page/state/crowd.js";
import { freePlace } from "../page/state/places.js";
import { Tab } from "./support/browser.js";
import { assertNear, eventuallyEqual, present } from "./support/checks.js";
import { description, mockSubscriber, welcome } from "./support/mock-stream.js";
import { browser } from "./support/pages.js";
import { GLIDER, Server } from "./support/server.js";

const standing = (x: number, z = 0) => ({ name: `${x} ${z}`, rig: "stand", x, z, yaw: 0 }) as CharacterState;
/** A metre apart, along X from 0. */
const queueOf = (count: number) => Array.from({ length: count }, (_, x) => standing(x));

test("a subscriber keeps 131,072 characters, and then forgets the oldest", (t) => {
  const { subscriber, socket } = mockSubscriber(t);
  const gone: string[] = [];
  subscriber.on("farewell", ({ name }) => gone.push(name));
  const message = description(0x11223344, 1, "######");
  const [idAt, nameAt] = [message.indexOf("44332211", "hex"), message.indexOf("######")];
  socket.deliver(welcome(true));
  for (let id = 1; id <= 131_073; ++id) {
    message.writeUInt32LE(id, idAt);
    message.write(String(id).padStart(6, "0"), nameAt);
    socket.deliver(message);
  }
  assert.deepEqual([subscriber.characters.size, gone], [131_072, ["000001"]]);
});

test("the page asks for nobody, then for all of a small stage or the nearest 300 of a crowd", (t) => {
  const { subscriber, socket } = mockSubscriber(t);
  const status = signal<ServerStatus | undefined>(undefined);
  const crowd = new Crowd(subscriber, status);
  const streamedOf = (everyone: CharacterState[]) => {
    const { x, z, radius } = subscriber.vicinity ?? { x: 0, z: 0, radius: Infinity };
    return everyone.filter((each) => Math.hypot(present(each.x) - x, present(each.z) - z) <= radius);
  };
  const tell = (characters: CharacterState[]) => {
    status.value = { characters } as ServerStatus;
    return streamedOf(characters);
  };
  const queue = queueOf(1000);
  socket.deliver(welcome(true));
  assert.deepEqual(streamedOf(queue), []);
  tell(queueOf(300));
  assert.equal(subscriber.vicinity, undefined);
  assert.deepEqual(tell(Array<CharacterState>(301).fill(standing(0))), []);

  crowd.centreOn({ x: 500.25, z: 0 });
  assert.deepEqual(tell(queue), queue.slice(351, 651));
  assert.deepEqual(crowd.shownOf(queue, "7 0"), [queue[7], ...queue.slice(351, 651)]);
  socket.happen("close");
  assert.deepEqual(streamedOf(queue), []);
});

test("a new character is put beside a crowd", () => {
  const steps = Array.from({ length: 101 }, (_, index) => 1.5 * (index - 50));
  const crowd = steps.flatMap((x) => steps.map((z) => standing(x, z)));
  const { x, z } = freePlace("stand", crowd, new Map());
  assertNear([x, z], [76.5, 0]);
});

test("the page draws those of a crowd who are around its camera's target, and plays them all", async (t) => {
  const placed = (name: string, x: number) => ({ ...GLIDER, name, place: { x, z: 0 } });
  // The many stand on one spot, so they are left out together, and little has to be drawn.
  const many = Array.from({ length: 400 }, (_, index) => placed(`extra ${index}`, 50));
  const server = await Server.start(t, { stage: { characters: [placed("ada", 0), placed("bo", -200), ...many] } });
  const tab = await Tab.open(t, browser, server.url);
  const drawn = async () => (await tab.drawing()).figures.map(({ name }) => name).sort();
  await eventuallyEqual(drawn, ["ada"]);
  await tab.page.getByText("Of 402 characters, only those within 50 m of the view's centre are shown.").waitFor();
  assert.equal(await tab.page.getByLabel("Looks at").locator("option").count(), 299 + 2);

  await tab.button("Follow").click();
  await server.call("character.place", { character: "ada", x: -199, z: 0 });
  await server.call("transport.stop", { character: "ada" });
  await eventuallyEqual(drawn, ["ada", "bo"]);

  const states = async () => new Set((await server.call("character.list")).characters.map(({ state }) => state));
  await server.call("transport.set", { speed: 0.01 });
  await tab.button("Play the show").click();
  await eventuallyEqual(states, new Set(["playing"]));
  assert.deepEqual(await tab.alerts(), []);
});
