// What the control protocol says of the stage. Fields are spelled as on the wire, and docs/control.md explains them.
import type { AimState, LayerState } from "./layers.js";
import type { Channel, PlayState, Vec3 } from "./messages.js";
import type { Item, Place, PlaylistOptions } from "./stage.generated.js";
import type { Steering, WanderOptions } from "./steering.js";

export type { Blend, Item, Place, PlaylistOptions } from "./stage.generated.js";

/** An item as `playlist.get` gives it, with what the server works out. A mark may have no `clip`: see `asMark`. */
export interface PlaylistItem extends Item {
  id: number;
  start: number;
  duration: number;
  /** With `snap`: the times that play, where `in` and `out` are those that were asked for, if any. */
  snapped?: { in: number; out: number };
  seam_cost_cm?: number;
  repeat_cost_cm?: number;
}

/** An id or a label. */
export type ItemName = number | string;

/** `null` gives a field its default. */
export type ItemChange = { [Field in keyof Item]?: Item[Field] | null };

export type EditOp =
  | { op: "insert"; item: Item; before?: ItemName }
  | { op: "update"; id: ItemName; item: ItemChange }
  | { op: "move"; id: ItemName; before?: ItemName }
  | { op: "remove"; id: ItemName };

export interface Playlist extends PlaylistOptions {
  character: string;
  revision: number;
  loop: boolean;
  duration: number;
  items: PlaylistItem[];
}

export interface PlaylistPath {
  points: [playhead: number, x: number, z: number][];
  seams: { item: number; x: number; z: number }[];
}

export interface TransportState {
  state: PlayState;
  playhead: number;
  speed: number;
  waiting: boolean;
  pose: "rest" | "t_pose" | null;
}

export interface CharacterState extends TransportState {
  name: string;
  id: number;
  rig: string | null;
  pass: number;
  duration: number;
  item: number | null;
  label: string | null;
  revision: number;
  /** Later ones lie over earlier ones. An older server gives neither these nor `aims`. */
  layers?: LayerState[];
  aims?: AimState[];
  /** Where it starts. An older server gives neither this nor the fields below. */
  place?: Required<Place> | null;
  /** `x`, `z` and `yaw` are as it stands now, in metres and degrees. They are null if it has no rig. */
  x?: number | null;
  z?: number | null;
  yaw?: number | null;
  gait?: string | null;
  steering?: Steering | null;
  wander?: WanderOptions | null;
  /** The clip that `transport.cut` is playing in place of the playlist, and the seconds for which it has played. */
  cut_in?: (Item & { played: number }) | null;
}

export interface SubscriberState {
  id: number;
  transport: string;
  address: string;
  format: string;
  characters: string[];
  frames: number;
  dropped_frames: number;
}

/** A cue as it is written. `at` is seconds or timecode, and without it the cue waits for `show.go`. */
export interface Cue {
  name: string;
  at?: number | string;
  expect?: number;
  calls?: { method: string; params?: object }[];
}

/** A cue as `show.get` gives it. */
export interface CueState extends Cue {
  time: number | null;
  expected: number;
  fired: boolean;
  error?: string;
}

/** Only `label` and `rate` are there if timecode has no source. */
export interface TimecodeState {
  label: string;
  rate: number;
  source?: "artnet" | "mtc" | "ltc";
  state?: "waiting" | "locked" | "freewheeling" | "stopped";
  chase?: boolean;
  received?: string | null;
  error_ms?: number | null;
  problem?: string;
}

export interface ShowClock {
  time: number;
  state: "playing" | "paused";
}

export interface ShowState extends ShowClock {
  speed: number;
  next: string | null;
  next_timed: string | null;
  timecode: TimecodeState | null;
}

export interface ServerStatus {
  version: string;
  run_id: string;
  tick: number;
  tick_rate: number;
  late_ticks: number;
  lateness_us: { p50: number; p99: number; max: number };
  subscribers: number;
  dropped_frames: number;
  scheduled: number;
  recordings: { character: string; name: string; frames: number }[];
  characters: CharacterState[];
  show?: ShowState;
  /** Whether changes are being kept. An older server gives neither this nor the fields below. */
  saved?: boolean;
  gaits?: string[];
  /** On the server's machine. One that is null is not configured, so what needs it is refused. */
  folders?: { library: string[] } & Record<"state" | "uploads" | "playlists" | "recordings", string | null>;
}

interface ClipFacts {
  name: string;
  file: string;
  format: string;
  frames: number;
  rate: number;
  duration: number;
  warnings: string[];
}

export interface ClipSummary extends ClipFacts {
  joints: number;
  metres_per_unit: number;
  /** It is in the server's memory. Any other is read when it is wanted. */
  loaded?: boolean;
}

/** A file that was uploaded to the library. */
export interface AddedFile {
  name: string;
  file: string;
  bytes: number;
  replaced: boolean;
  /** The names of the clips that it holds. */
  clips: string[];
  warnings: string[];
}

export interface JointRange {
  joint: string;
  raw: number;
  unwrapped: number;
  channels: { channel: Channel; min: number; max: number; raw: number; unwrapped: number }[];
}

export interface ClipInfo extends ClipFacts {
  detected: {
    units: string | null;
    metres_per_unit: number;
    /** In the file's units. */
    height?: number;
    up: string;
    leading_t_pose: boolean;
    first_frame?: number;
    /** The clip looks like a cycle that stays on the spot. */
    in_place?: boolean;
    travel?: "as_captured" | "from_feet";
  };
  curves?: string[];
  humanoid: { map: Record<string, string | undefined>; missing: string[] };
  joints: { name: string; parent: string | null; offset: Vec3; end_site: Vec3 | null; channels: Channel[] }[];
  ranges?: { joints: JointRange[] };
}

export interface Snapshot {
  seq: number;
  tick: number;
  characters: CharacterState[];
  subscribers: SubscriberState[];
}

export type StageEvent = { seq: number; tick: number } & (
  | { type: "item.started"; character: string; item: number; label: string | null; clip: string; pass: number }
  | { type: "playlist.ended"; character: string }
  | { type: "playlist.changed"; character: string; revision: number }
  | ({ type: "transport.changed"; character: string } & TransportState)
  | { type: "character.created" | "character.removed"; character: string; id: number }
  | { type: "clip.changed"; clip: string; change: "added" | "changed" | "removed" | "failed"; error?: string }
  | { type: "subscriber.joined" | "subscriber.left"; id: number; transport: string; address: string }
  | { type: "schedule.dropped"; id: number; error: unknown }
  | { type: "record.finished"; character: string; name: string; frames: number; error?: string }
);

/** These are apart from `StageEvent`, so that a program which handles each of those still compiles. */
export type ShowEvent = { seq: number; tick: number } & (
  | { type: "cue.fired"; cue: string; time: number; error?: string }
  | ({ type: "show.changed"; speed: number } & ShowClock)
);
