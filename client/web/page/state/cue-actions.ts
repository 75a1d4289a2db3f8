// A cue's calls as the rows of a form, and as a few words.
import type { Cue } from "mocapd";
import { numberIn } from "./drafts.js";

type CueCall = NonNullable<Cue["calls"]>[number];

export interface ActionField {
  /** The parameter's key. One with a dot is a key of an object. */
  key: string;
  label: string;
  /** Any but `number` is a text. The rest say what to suggest. */
  kind: "number" | "text" | "label" | "clip" | "character" | "playlist" | "mask";
  optional?: boolean;
}

export interface ActionKind {
  name: string;
  method: string;
  fields: ActionField[];
  /** Parameters that a new one starts with. */
  given?: object;
}

/** A call, with the texts of its fields by their keys. One of no known kind is typed as `method` and `params`. */
export interface Action {
  kind: ActionKind | undefined;
  texts: Partial<Record<string, string>>;
  /** What it had when it was opened. The parameters that no field shows are kept. */
  params: object;
}

const number = (key: string, label: string, optional = false): ActionField => ({
  key,
  label,
  kind: "number",
  optional,
});
const CLIP: ActionField[] = [
  { key: "clip", label: "Clip", kind: "clip" },
  number("in", "In", true),
  number("out", "Out", true),
];
const LAYER: ActionField = { key: "layer", label: "Layer", kind: "text" };
const POINT = [number("x", "X"), number("z", "Z")];

export const ACTION_KINDS: readonly ActionKind[] = [
  { name: "Cut to", method: "transport.cut", fields: [{ key: "item", label: "Label of the cut", kind: "label" }] },
  { name: "Play once", method: "transport.cut", fields: CLIP },
  { name: "Go on", method: "transport.next", fields: [] },
  { name: "Play", method: "transport.play", fields: [] },
  { name: "Pause", method: "transport.pause", fields: [] },
  { name: "Load", method: "playlist.load", fields: [{ key: "name", label: "Saved playlist", kind: "playlist" }] },
  { name: "Walk to", method: "steer.to", fields: POINT },
  { name: "Jump to", method: "character.place", fields: [...POINT, number("yaw", "Yaw", true)] },
  {
    name: "Look at",
    method: "aim.set",
    fields: [{ key: "at.character", label: "Whom", kind: "character" }],
    given: { part: "head" },
  },
  { name: "Look away", method: "aim.remove", fields: [], given: { part: "head" } },
  {
    name: "Add layer",
    method: "layer.set",
    fields: [LAYER, ...CLIP, { key: "mask", label: "Mask", kind: "mask", optional: true }],
  },
  {
    name: "Fade layer",
    method: "layer.set",
    fields: [LAYER, number("weight", "Weight"), number("fade", "Fade", true)],
  },
  { name: "End layer", method: "layer.remove", fields: [LAYER] },
  { name: "Leave", method: "character.remove", fields: [] },
];

export function newAction(kind: ActionKind | undefined, character: string | undefined): Action {
  return { kind, texts: { character }, params: kind?.given ?? {} };
}

export function actionOf({ method, params = {} }: CueCall): Action {
  const fits = ({ key, kind, optional }: ActionField) => {
    const value = valueAt(params, key);
    return value === undefined ? optional : typeof value === (kind === "number" ? "number" : "string");
  };
  const kind = ACTION_KINDS.find(
    (each) =>
      each.method === method &&
      each.fields.every(fits) &&
      Object.entries(each.given ?? {}).every(([key, value]) => valueAt(params, key) === value),
  );
  if (!kind) return { kind, texts: { method, params: JSON.stringify(params) }, params: {} };
  const keys = ["character", ...kind.fields.map(({ key }) => key)];
  const texts = keys.map((key) => [key, (valueAt(params, key) as string | number | undefined)?.toString()] as const);
  return { kind, texts: Object.fromEntries(texts), params };
}

/** Throws if a text is not what its field takes. */
export function callOf({ kind, texts, params }: Action): CueCall {
  if (!kind) return { method: texts.method?.trim() ?? "", params: JSON.parse(texts.params || "{}") as object };
  const filled: Record<string, unknown> = { ...params, character: texts.character || undefined };
  for (const { key, kind: type } of kind.fields) {
    const value = (type === "number" ? numberIn(texts[key] ?? "") : texts[key] || null) ?? undefined;
    const [outer, inner] = key.split(".");
    filled[outer] = inner ? { ...(filled[outer] as object | undefined), [inner]: value } : value;
  }
  return { method: kind.method, params: filled };
}

export function summaryOf(call: CueCall): string {
  const { kind, texts } = actionOf(call);
  const needed = kind?.fields.filter(({ optional }) => !optional).map(({ key }) => texts[key]);
  const what = kind ? `${kind.name.toLowerCase()} ${needed?.join(", ")}`.trim() : call.method;
  const character = valueAt(call.params ?? {}, "character");
  return typeof character === "string" ? `${character}: ${what}` : what;
}

function valueAt(params: object, key: string): unknown {
  return key
    .split(".")
    .reduce<unknown>((value, part) => (value as Record<string, unknown> | undefined)?.[part], params);
}
