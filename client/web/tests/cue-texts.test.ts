// How the page writes and reads calls and timecode, with no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ACTION_KINDS, actionOf, callOf } from "../page/state/cue-actions.js";
import { labelAt } from "../page/state/timecode.js";
import { present } from "./support/checks.js";
import { Server } from "./support/server.js";

test("a call goes through a cue's form unchanged, whether or not the form knows it", () => {
  const calls = [
    { method: "transport.cut", params: { character: "ada", item: "2", blend: 0.5 } },
    { method: "transport.cut", params: { item: 2 } },
    { method: "aim.set", params: { part: "head", at: { character: "bo", joint: "Hips" }, weight: 0.5 } },
    { method: "aim.set", params: { part: "left_hand", at: { character: "bo" } } },
    { method: "layer.set", params: { layer: "wave", clip: "a", mask: ["LeftArm"] } },
    { method: "layer.set", params: { layer: "wave", weight: 0 } },
    { method: "playlist.set", params: { items: [{ clip: "a" }] } },
  ];
  for (const call of calls) assert.deepEqual(JSON.parse(JSON.stringify(callOf(actionOf(call)))), call);
  assert.deepEqual(
    calls.map((call) => actionOf(call).kind?.name),
    ["Cut to", undefined, "Look at", undefined, undefined, "Fade layer", undefined],
  );
});

test("each field of a cue's form is a parameter of its method", async (t) => {
  const { methods } = await (await Server.start(t)).call("rpc.discover");
  for (const { method, fields } of ACTION_KINDS) {
    const { params } = methods.find(({ name }) => name === method) as unknown as { params: { name: string }[] };
    for (const { key } of fields)
      assert(
        params.some(({ name }) => name === key.split(".")[0]),
        `${method} ${key}`,
      );
  }
});

for (const [rate, start] of [
  [25, "01:00:00:00"],
  [23.976, "00:59:58:03"],
  [29.97, "23:48:59;20"],
] as const) {
  test(`timecode at ${rate} is counted on as the server counts it`, async (t) => {
    const server = await Server.start(t, {
      stage: { characters: [], show: { autoplay: false, timecode: { rate, start } } },
    });
    const seek = async (time: number) => {
      await server.call("show.seek", { time });
      return server.call("show.get");
    };
    const known = await seek(33.3);
    for (const time of [0, 0.3, 0.35, 0.4, 60.3, 60.4, 120.4, 659.9, 660.4, 661, 3600, 90_000.2]) {
      const wanted = await seek(time);
      assert.equal(labelAt(wanted.time, present(known.timecode), known.time), wanted.timecode?.label);
    }
  });
}
