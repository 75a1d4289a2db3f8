// The stream's messages, as schemas/stream.fbs defines them. Each list of names is in the order of its enum there.

export const FORMATS = ["segments", "channels", "local", "world"] as const;
export const AXES = ["right_handed_y_up", "unity", "unreal", "godot", "blender"] as const;
export const CHANNELS = ["Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation", "Zrotation"] as const;
export const SCALE_MEANINGS = ["bone_length", "file_values"] as const;
export const PLAY_STATES = ["playing", "paused", "finished"] as const;
export const ERROR_CODES = [
  "unspecified",
  "malformed",
  "unknown_character",
  "unsupported",
  "limit_reached",
  "unauthorized",
  "unknown_joint",
] as const;
/** Only its type is in use, which programs may name. The numbers of the messages are in `slots.generated.ts`. */
export const BODIES = [
  "none",
  "subscribe",
  "unsubscribe",
  "describe",
  "ping",
  "challenge",
  "welcome",
  "description",
  "frame",
  "fragment",
  "pong",
  "error",
  "farewell",
] as const;
export const FILE_IDENTIFIER = "MCPD";

export type Format = (typeof FORMATS)[number];
export type Axes = (typeof AXES)[number];
export type Channel = (typeof CHANNELS)[number];
export type PlayState = (typeof PLAY_STATES)[number];

export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

export interface Transform {
  position: Vec3;
  rotation: Quat;
}

export interface StreamOptions {
  format: Format;
  /** `segments` and `channels` exist in right-handed axes only. */
  axes: Axes;
  /** 0.01 gives centimetres. */
  metresPerUnit: number;
  /** Only the ticks that are a multiple of this are sent. */
  rateDivisor: number;
  /** For `local` and `world`: quaternions travel in 48 bits. */
  packedRotations: boolean;
}

/** All that is within `radius` of a point, along the ground. It is in the subscription's own axes and units. */
export interface Vicinity {
  x: number;
  y: number;
  z: number;
  radius: number;
}

export interface Subscription extends Partial<StreamOptions> {
  /** By name. By default all, including later ones. */
  characters?: readonly string[];
  /** By name. By default all. */
  joints?: readonly string[];
  /** Only those of the characters that are here. By default they are sent wherever they are. */
  vicinity?: Vicinity;
}

export interface Welcome {
  type: "welcome";
  serverVersion: string;
  tickRate: number;
  options: StreamOptions;
  /** The wall-clock time of tick 0, since 1970. */
  epochUnixNs: bigint;
  /** True if the server heeds a vicinity. An older one ignores it, and leaves this undefined. */
  knowsVicinity?: boolean;
}

export interface Joint {
  name: string;
  /** An index lower than this joint's own; -1 for a root. */
  parent: number;
  /** From the parent, in the parent's frame. */
  offset: Vec3;
  /** The tip of a chain, in this joint's frame. */
  endSite: Vec3 | undefined;
  channels: Channel[];
  /** To the far end of the segment, in this joint's frame. */
  bone: Vec3;
  /** Around the segment, in this joint's frame. */
  box: { low: Vec3; high: Vec3 };
}

export interface Description {
  type: "description";
  view: number;
  character: number;
  name: string;
  revision: number;
  options: StreamOptions;
  tickRate: number;
  metresPerUnit: number;
  axes: Axes;
  scaleMeaning: (typeof SCALE_MEANINGS)[number] | undefined;
  scaleLabel: string | undefined;
  /** Parents first. */
  joints: Joint[];
  /** Relative to each joint's parent, as is `tPose`, which only a humanoid has. */
  restPose: Transform[];
  tPose: Transform[] | undefined;
  epochUnixNs: bigint;
  /** Changes when the character's own model does, if it has one. */
  model: string | undefined;
  /** The names of the character's curves, such as the weights of its morph targets. Undefined if it has none. */
  curves?: string[];
  /** For each joint, its humanoid bone, such as `LeftUpperArm`, or "". Undefined unless the rig is a humanoid. */
  humanoid?: string[];
}

export interface Frame {
  type: "frame";
  view: number;
  character: number;
  revision: number;
  tick: number;
  /** When the tick was due, in seconds of the server's clock. */
  time: number;
  /** Seconds into the playlist, within this pass. */
  playhead: number;
  pass: number;
  /** The id of the playing item; 0 when the playlist is empty. */
  item: number;
  /** Undefined for a state that is newer than this package. */
  state: PlayState | undefined;
  contacts: { leftFoot: boolean; rightFoot: boolean };
  jump: boolean;
  jumpCount: number;
  /** Along the two level axes. It is not in `values`, but a `Pose` includes it. */
  origin: [number, number];
  /** Joint after joint, as the description's format says. Packed rotations have been unpacked into their places. */
  values: Float32Array;
  /** One value for each of the description's `curves`, usually from 0 to 1. Undefined if it has none. */
  curves?: Float32Array;
  /** Seconds on the show's clock. Undefined if the stage has no show. */
  showTime?: number;
}

export interface Pong {
  type: "pong";
  clientTimeNs: bigint;
  receivedNs: bigint;
  sentNs: bigint;
}

export interface Refusal {
  type: "error";
  code: (typeof ERROR_CODES)[number];
  message: string;
}

export interface Farewell {
  type: "farewell";
  characters: number[];
}

export interface Message {
  /** 16 hexadecimal digits, which change when the server restarts. */
  runId: string;
  /** Undefined for a type that is newer than this package, or that only UDP carries. */
  body: Welcome | Description | Frame | Pong | Refusal | Farewell | undefined;
}
