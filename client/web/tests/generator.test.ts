import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { declarationsOf, type Schema } from "../generator/declarations.js";
import { present } from "./support/checks.js";
import { ROOT } from "./support/server.js";

/** What is generated once a definition of the real schema has these fields too. */
function declarationsWith(definition: string, fields: Record<string, Schema>): Promise<string> {
  const schema = JSON.parse(readFileSync(join(ROOT, "schemas/stage.schema.json"), "utf8")) as Schema;
  Object.assign(present(schema.definitions?.[definition].properties), fields);
  return declarationsOf(schema);
}

test("a new field of an item reaches its type, without null, and the list of fields", async () => {
  const text = await declarationsWith("item", {
    lean: { type: ["number", "null"] },
    gait: { enum: ["walk", "run", null] },
    reach: { anyOf: [{ type: "array", items: { type: ["number", "null"] } }, { type: "null" }] },
  });
  assert.match(text, /interface Item \{[^}]*\nlean\?: number\ngait\?: \("walk" \| "run"\)\nreach\?: number\[\]\n\}/);
  assert.match(text, /ITEM_FIELDS.*"lean","gait","reach"\]/);
});

test("a new option of a playlist reaches its type and the list of options", async () => {
  const text = await declarationsWith("playlist", { shuffle: { type: ["boolean", "null"] } });
  assert.match(text, /interface PlaylistOptions \{[^}]*\nshuffle\?: boolean\n\}/);
  assert.match(text, /PLAYLIST_OPTIONS.*"shuffle"\]/);
});

test("a key that has no effect is no field of an item", async () => {
  assert.doesNotMatch(await declarationsWith("item", {}), /duration|\[k: string\]: unknown/);
});

test("a schema that lacks a definition is refused by its name", async () => {
  await assert.rejects(declarationsOf({ definitions: {} }), /has no "item"/);
});
