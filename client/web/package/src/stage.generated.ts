// Generated from schemas/stage.schema.json by `npm run generate`. Do not edit it.

export type Definition = Item | Place | PlaylistOptions | CharacterOptions;
/**
 * The seam into this item: seconds on each side, or its kind, or both. 0 is a hard cut.
 */
export type Blend =
  | number
  | {
      kind?: "offset" | "crossfade" | "cut";
      seconds?: number;
    };

/**
 * One cut of a clip.
 */
export interface Item {
  /**
   * Its path below a library folder, with or without the extension.
   */
  clip: string;
  /**
   * Where the cut starts, in seconds of the clip's file.
   */
  in?: number;
  /**
   * Where it ends.
   */
  out?: number;
  /**
   * A name that commands accept in place of the id.
   */
  label?: string | null;
  /**
   * How fast it plays.
   */
  speed?: number;
  /**
   * Plays in all, or until_next to loop until told to go on.
   */
  repeat?: number | "until_next";
  /**
   * Seconds on the last pose, after the last play.
   */
  hold?: number;
  /**
   * Swap left and right.
   */
  mirror?: boolean;
  /**
   * position keeps the captured facing, and none the captured position too.
   */
  align?: "continue" | "position" | "none";
  /**
   * Degrees added at each play.
   */
  turn?: number;
  blend?: Blend;
  /**
   * Seconds by which in and out may move to a better join.
   */
  snap?: number;
}
/**
 * Where the pelvis starts.
 */
export interface Place {
  /**
   * Metres.
   */
  x?: number;
  /**
   * Metres.
   */
  z?: number;
  /**
   * Degrees: 0 faces +Z and 90 faces +X.
   */
  yaw?: number;
}
/**
 * How a playlist plays its items.
 */
export interface PlaylistOptions {
  /**
   * Each pass continues from the last.
   */
  loop?: boolean;
  /**
   * The pelvis stays over one point.
   */
  in_place?: boolean;
  /**
   * The metres from its start within which a loop stays.
   */
  within?: number;
}
/**
 * What a character has beside its name and its playlist.
 */
export interface CharacterOptions {
  /**
   * The clip whose skeleton it has; by default its first item's.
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
}
/**
 * New joint names by old.
 */
export interface Rename {
  [k: string]: string;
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
];

/** The name of each field of `PlaylistOptions`. */
export const PLAYLIST_OPTIONS: readonly (keyof PlaylistOptions)[] = ["loop", "in_place", "within"];
