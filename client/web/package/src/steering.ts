// What the control protocol says of marks, steering and wandering. Fields are spelled as on the wire.
import type { Item } from "./stage.generated.js";

/** In metres. */
export interface GroundPoint {
  x: number;
  z: number;
}

/** How a figure walks to a point. */
export interface WalkOptions {
  /** At most 64 points to pass on the way. */
  via?: GroundPoint[];
  /** What it faces at the end: a yaw in degrees, or a character's name. */
  face?: number | string;
  /** In metres a second. */
  pace?: number;
}

/** An item that walks to a point. Its `clip` is the walk cycle, and with none the character's gait walks. */
export interface Mark extends WalkOptions, Partial<Pick<Item, "clip" | "in" | "out" | "mirror" | "label" | "hold">> {
  to: GroundPoint;
  /** Where the character that `face` names was. The server writes it. */
  faced?: GroundPoint;
}

// `Item` was released with a `clip` that is always there, so these two convert between it and `Mark`.

/** Gives `undefined` for an item that is not a mark. */
export function asMark(item: Item): Mark | undefined {
  const fields: Partial<Mark> = item;
  return fields.to ? (fields as Mark) : undefined;
}

/** Lets a mark stand wherever an item is wanted. */
export function asItem(mark: Mark): Item {
  return mark as Item;
}

export interface WanderOptions {
  /** In metres. */
  area: [x0: number, z0: number, x1: number, z1: number];
  /** The least distance between pelvises, in metres. */
  avoid?: number;
  /** The same seed gives the same walk. */
  seed?: number;
  /** In metres a second. */
  pace?: number;
  /** What it plays between walks. */
  idles?: Item[];
}

/** What moves a character in place of its playlist. */
export type Steering = "to" | "move" | "wander";

/** This is apart from `StageEvent`, so that a program which handles each of those still compiles. */
export interface SteeringChangedEvent {
  seq: number;
  tick: number;
  type: "steering.changed";
  character: string;
  steering: Steering | null;
}
