// What the control protocol says of marks, steering and wandering. Fields are spelled as on the wire.
import type { GroundPoint, Item, Wander } from "./stage.generated.js";

export type { GroundPoint } from "./stage.generated.js";

/** How a figure walks to a point. */
export type WalkOptions = Pick<Item, "via" | "face" | "pace">;

/** An item that walks to a point. Its `clip` is the walk cycle, and with none the character's gait walks. */
export interface Mark extends WalkOptions, Partial<Pick<Item, "clip" | "in" | "out" | "mirror" | "label" | "hold">> {
  to: GroundPoint;
  /** Where the character that `face` names was. The server writes it. */
  faced?: GroundPoint;
}

// `Item` was released with a `clip` that is always there, so these two convert between it and `Mark`.

/** Gives `undefined` for an item that is not a mark. */
export function asMark(item: Item): Mark | undefined {
  return item.to ? (item as Mark) : undefined;
}

/** Lets a mark stand wherever an item is wanted. */
export function asItem(mark: Mark): Item {
  return mark as Item;
}

/** Where and how a character wanders. */
export type WanderOptions = Pick<Wander, keyof Wander>;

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
