// Turns the stage's JSON Schema into the TypeScript that the package exports.
import { compile, type JSONSchema } from "json-schema-to-typescript";

/** The keywords that this file reads or changes. The others pass through to the compiler. */
export interface Schema {
  title?: string;
  description?: string;
  type?: string | string[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  definitions?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
}

const BANNER = "// Generated from schemas/stage.schema.json by `npm run generate`. Do not edit it.";

/** The source text, not yet formatted, of the types and of the lists of their fields. */
export async function declarationsOf(stage: Schema): Promise<string> {
  const all = mapValues(stage.definitions ?? {}, withoutNull);
  const item = itemOf(member(all, "item"));
  const playlistOptions = {
    ...withoutFields(member(all, "playlist"), ["items", "clip", "sequence"]),
    description: "How a playlist plays its items.",
  };
  const characterOptions = {
    ...withoutFields(member(all, "character"), ["name", "playlist"]),
    description: "What a character has beside its name and its playlist.",
  };
  const definitions = { ...all, item, playlist_options: playlistOptions, character_options: characterOptions };

  // The compiler declares whatever the root refers to, and names each type after its definition.
  const wanted = ["item", "place", "playlist_options", "character_options"];
  const root = { anyOf: wanted.map((name) => ({ $ref: `#/definitions/${name}` })), definitions };
  const types = await compile(root as JSONSchema, "Definition", {
    bannerComment: "",
    format: false,
    ignoreMinAndMaxItems: true,
    $refOptions: { resolve: { external: false } },
  });

  return [
    BANNER,
    types,
    fieldList("ITEM_FIELDS", "Item", item),
    fieldList("PLAYLIST_OPTIONS", "PlaylistOptions", playlistOptions),
  ].join("\n\n");
}

/** Programs read items as well as write them, so the released `blend` and `label` may neither widen nor narrow. */
function itemOf(definition: Schema): Schema {
  const properties = { ...definition.properties };

  // A kind alone is short for an object with that kind, and the server never sends it.
  const blend = member(properties, "blend");
  properties.blend = { ...blend, title: "Blend", anyOf: blend.anyOf?.filter((form) => !form.enum) };
  properties.label = { ...member(properties, "label"), type: ["string", "null"] };

  // The schema's patterns are for keys that have no effect, so they are left out.
  // `clip` was released as always there, though a mark needs none.
  const { type, description } = definition;
  return { type, description, properties, required: ["clip"], additionalProperties: false };
}

/** In the schema `null` means the same as a field that is left out, which is how the types say it. */
function withoutNull(schema: Schema): Schema {
  const result = { ...schema };
  if (Array.isArray(schema.type)) {
    const types = schema.type.filter((type) => type !== "null");
    result.type = types.length === 1 ? types[0] : types;
  }
  if (schema.enum) result.enum = schema.enum.filter((value) => value !== null);
  if (schema.properties) result.properties = mapValues(schema.properties, withoutNull);
  if (schema.items) result.items = withoutNull(schema.items);
  for (const keyword of ["anyOf", "oneOf"] as const) {
    const forms = schema[keyword];
    if (forms) result[keyword] = forms.filter(({ type }) => type !== "null").map(withoutNull);
  }
  return result;
}

function withoutFields({ properties = {}, required = [] }: Schema, names: string[]): Schema {
  return {
    type: "object",
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => !names.includes(name))),
    required: required.filter((name) => !names.includes(name)),
    additionalProperties: false,
  };
}

function fieldList(name: string, type: string, { properties = {} }: Schema): string {
  const fields = JSON.stringify(Object.keys(properties));
  return `/** The name of each field of \`${type}\`. */\nexport const ${name}: readonly (keyof ${type})[] = ${fields};`;
}

function member(schemas: Record<string, Schema>, name: string): Schema {
  if (!(name in schemas)) throw new Error(`the stage's schema has no "${name}"`);
  return schemas[name];
}

function mapValues(schemas: Record<string, Schema>, change: (schema: Schema) => Schema): Record<string, Schema> {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, change(schema)]));
}
