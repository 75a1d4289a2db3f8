import assert from "node:assert/strict";
import { test } from "node:test";
import type { Item, PlaylistItem } from "mocapd";
import { clipTime, restoringOps, restoringOptions } from "../page/state/items.js";
import { Server } from "./support/server.js";

test("an item's moment in its clip follows its speed, repeats, snap and hold", () => {
  const item = { start: 10, in: 0, out: 9, snapped: { in: 1, out: 3 }, speed: 2, repeat: 2, hold: 5 } as PlaylistItem;
  assert.deepEqual(
    [10, 10.25, 11.5, 14].map((playhead) => clipTime(item, playhead)),
    [1, 1.5, 2, 3],
  );
});

test("the ops of an undo turn any playlist back into any other, and keep the ids that both have", async (t) => {
  const server = await Server.start(t);
  let seed = 1;
  const random = (below: number) => (seed = (seed * 48271) % 0x7fffffff) % below;
  const anyItem = (): Item => ({
    clip: "glide",
    in: random(3),
    mirror: random(2) === 0,
    ...[{}, { label: "x" }, { blend: 0.1 }, { repeat: 2 }][random(4)],
  });
  const withoutIds = (items: PlaylistItem[]) => items.map((item) => ({ ...item, id: 0 }));

  for (let round = 0; round < 25; ++round) {
    await server.call("playlist.set", { items: Array.from({ length: 4 + random(3) }, anyItem) });
    const wanted = await server.items();
    const ids = wanted.map(({ id }) => id);
    const take = () => ids.splice(random(ids.length), 1)[0];
    await server.call("playlist.edit", {
      ops: [
        { op: "remove", id: take() },
        { op: "update", id: ids[random(ids.length)], item: { ...anyItem(), hold: 1 } },
        { op: "move", id: take(), before: ids.at(random(ids.length + 1)) },
        { op: "move", id: take(), before: ids.at(random(ids.length + 1)) },
        { op: "insert", item: anyItem(), before: take() },
      ],
    });
    await server.call("playlist.edit", { ops: restoringOps({ items: await server.items() }, { items: wanted }) });
    const restored = await server.items();
    assert.deepEqual(withoutIds(restored), withoutIds(wanted));
    assert.equal(restored.filter(({ id }, index) => id === wanted[index].id).length, wanted.length - 1);
  }
});

test("the options of an undo restore those that were set, and end those that were not", async (t) => {
  const server = await Server.start(t);
  const options = async () => {
    const { loop, in_place, within } = await server.call("playlist.get");
    return { loop, in_place, within };
  };
  const choices = [
    { loop: true, in_place: false, within: 4 },
    { loop: false, in_place: true, within: undefined },
  ];
  for (const [wanted, other] of [choices, [...choices].reverse()]) {
    await server.call("playlist.set", { clip: "stand", ...wanted });
    const playlist = await server.call("playlist.get");
    await server.call("playlist.set", { clip: "stand", ...other });
    await server.call("playlist.edit", { ops: [], ...restoringOptions(playlist) });
    assert.deepEqual(await options(), wanted);
  }
});
