// Generated from schemas/stage.schema.json by `npm run generate`. Do not edit it.

export type Definition = Item | Place | PlaylistOptions | CharacterOptions;
/**
 * The seam into this item: its seconds on each side, its kind, or both. 0 is a hard cut.
 */
export type Blend =
  | number
  | {
      /**
       * How the two cuts are joined.
       */
      kind?: "offset" | "crossfade" | "cut";
      /**
       * How long it lasts on each side. Without this, the seam chooses.
       */
      seconds?: number;
    };
/**
 * A point, a character or a named target.
 */
export type AimPoint =
  | {
      /**
       * The metres along X.
       */
      x: number;
      /**
       * The metres above the floor.
       */
      y: number;
      /**
       * The metres along Z.
       */
      z: number;
    }
  | {
      /**
       * The character to aim at.
       */
      character: string;
      /**
       * One of its joints. By default that is its head.
       */
      joint?: string;
    }
  | {
      /**
       * A point that target.set moves.
       */
      target: string;
    };

/**
 * One cut of a clip, or a walk to a mark.
 */
export interface Item {
  /**
   * The clip's path below a library folder, with or without its extension.
   */
  clip: string;
  /**
   * Where the cut starts, in seconds of the clip's file.
   */
  in?: number;
  /**
   * Where the cut ends, in seconds of the clip's file.
   */
  out?: number;
  /**
   * A name that commands accept in place of the id.
   */
  label?: string | null;
  /**
   * How fast the cut plays.
   */
  speed?: number;
  /**
   * How many times it plays, or until_next to loop until it is told to go on.
   */
  repeat?: number | "until_next";
  /**
   * The seconds for which the last pose is held, after the last play.
   */
  hold?: number;
  /**
   * Whether left and right are swapped.
   */
  mirror?: boolean;
  /**
   * With position it keeps the captured facing, and with none the captured position too.
   */
  align?: "continue" | "position" | "none";
  /**
   * The degrees by which it turns at each play.
   */
  turn?: number;
  blend?: Blend;
  /**
   * The seconds by which in and out may move to a better join.
   */
  snap?: number;
  to?: GroundPoint;
  /**
   * Points that it passes on the way.
   *
   * @maxItems 64
   */
  via?: GroundPoint[];
  /**
   * The yaw in degrees, or the character, that it ends facing. By default it faces the way it came.
   */
  face?: number | string;
  /**
   * Metres a second. By default that is the gait's own.
   */
  pace?: number;
  faced?: GroundPoint;
}
/**
 * A point on the floor.
 */
export interface GroundPoint {
  /**
   * The metres along X.
   */
  x: number;
  /**
   * The metres along Z.
   */
  z: number;
}
/**
 * Where the pelvis starts.
 */
export interface Place {
  /**
   * The metres along X.
   */
  x?: number;
  /**
   * The metres along Z.
   */
  z?: number;
  /**
   * The facing in degrees: 0 faces +Z and 90 faces +X.
   */
  yaw?: number;
}
/**
 * How a playlist plays its items.
 */
export interface PlaylistOptions {
  /**
   * Whether it plays again and again, with each pass continuing from the last.
   */
  loop?: boolean;
  /**
   * Whether the pelvis stays over one point.
   */
  in_place?: boolean;
  /**
   * The metres from its start within which a loop stays. 0 is no limit.
   */
  within?: number;
}
/**
 * What a character has beside its name and its playlist.
 */
export interface CharacterOptions {
  /**
   * Makes so many characters, with -1, -2 and so on after the name.
   */
  count?: number;
  /**
   * The clip whose skeleton it has. By default that is its gait's first, or its first item's.
   */
  rig?: string;
  place?: Place;
  /**
   * False starts it paused.
   */
  autoplay?: boolean;
  /**
   * False leaves straight the fingers that a clip does not pose.
   */
  relaxed_hands?: boolean;
  rename?: Rename;
  /**
   * What plays over its playlist, from the lowest up.
   *
   * @maxItems 16
   */
  layers?: Layer[];
  /**
   * What it looks at and reaches for.
   *
   * @maxItems 3
   */
  aims?: Aim[];
  /**
   * The one of the stage's gaits that it walks with.
   */
  gait?: string;
  wander?: Wander;
}
/**
 * New names for joints, by their old ones.
 */
export interface Rename {
  [k: string]: string;
}
/**
 * Motion over some of a figure's joints.
 */
export interface Layer {
  /**
   * A name that no other layer has.
   */
  name: string;
  /**
   * The clip's path below a library folder, with or without its extension.
   */
  clip?: string;
  /**
   * Where the cut starts, in seconds of the clip's file.
   */
  in?: number;
  /**
   * Where the cut ends, in seconds of the clip's file.
   */
  out?: number;
  /**
   * How fast the cut plays.
   */
  speed?: number;
  /**
   * Whether left and right are swapped.
   */
  mirror?: boolean;
  /**
   * Several cuts, in place of clip.
   *
   * @maxItems 10000
   */
  items?: Item[];
  /**
   * Whether it plays again and again. If not, it fades out and goes.
   */
  loop?: boolean;
  /**
   * The name of a live input, in place of clip.
   */
  input?: string;
  /**
   * What it moves: a region, or joints with all below them.
   */
  mask?: ("body" | "upper_body" | "arms" | "left_arm" | "right_arm" | "hands" | "head" | "face") | string[];
  /**
   * Whether it replaces the pose, or adds how its source differs from its first frame.
   */
  mode?: "override" | "additive";
  /**
   * How much of it shows.
   */
  weight?: number;
  /**
   * The seconds in which it comes and goes. By default that is 0.3, or 0.5 for an input.
   */
  fade?: number;
}
/**
 * A look or a reach.
 */
export interface Aim {
  /**
   * The head looks, and a hand reaches.
   */
  part: "head" | "left_hand" | "right_hand";
  at: AimPoint;
  /**
   * How much of the turn is made.
   */
  weight?: number;
  /**
   * The seconds in which it comes and goes.
   */
  fade?: number;
}
/**
 * Where and how it wanders.
 */
export interface Wander {
  /**
   * The corners x0, z0, x1 and z1, between which the pelvis stays.
   *
   * @minItems 4
   * @maxItems 4
   */
  area: number[];
  /**
   * The least metres from its pelvis to any other, or to a target.
   */
  avoid?: number;
  /**
   * The same seed gives the same walk.
   */
  seed?: number;
  /**
   * The metres a second around which each walk's pace is chosen.
   */
  pace?: number;
  /**
   * What it may play between walks.
   *
   * @maxItems 64
   */
  idles?: Item[];
}

/** The name of each field of `Item`. */
export const ITEM_FIELDS: readonly (keyof Item)[] = [
  "clip",
  "in",
  "out",
  "label",
  "speed",
  "repeat",
  "hold",
  "mirror",
  "align",
  "turn",
  "blend",
  "snap",
  "to",
  "via",
  "face",
  "pace",
  "faced",
];

/** The name of each field of `PlaylistOptions`. */
export const PLAYLIST_OPTIONS: readonly (keyof PlaylistOptions)[] = ["loop", "in_place", "within"];
