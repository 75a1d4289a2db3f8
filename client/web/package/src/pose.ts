import type { Description, Frame, Transform } from "./messages.js";
import { malformed } from "./table.js";

const SEGMENT_ORDER = [2, 0, 1]; // Rz Rx Ry.

/** Throws unless the frame has as many values and curves as the description calls for. */
export function checkFrame({ joints, curves, options: { format } }: Description, frame: Frame): void {
  const count =
    format === "channels"
      ? joints.reduce((sum, joint) => sum + joint.channels.length, 0)
      : joints.length * (format === "segments" ? 9 : 7);
  if (frame.values.length !== count) malformed(`its frame has ${frame.values.length} values and not ${count}`);
  const [sent, named] = [frame.curves?.length ?? 0, curves?.length ?? 0];
  if (sent !== named) malformed(`its frame has ${sent} curves and not ${named}`);
}

/** A position and a quaternion for each joint, from frames of any format. Its arrays are made once and overwritten. */
export class Pose {
  /** `local`, relative to the parent, for the formats `local` and `channels`; or else `world`. */
  readonly space: "local" | "world";
  /** Seven for each joint: a position, with the frame's origin added, and a quaternion (x y z w). */
  readonly values: Float64Array;
  /** One value for each of the description's `curves`. */
  readonly curves: Float64Array;
  #other: Float64Array | undefined;

  constructor(readonly description: Description) {
    const { format } = description.options;
    this.space = format === "local" || format === "channels" ? "local" : "world";
    this.values = new Float64Array(7 * description.joints.length);
    this.curves = new Float64Array(description.curves?.length ?? 0);
  }

  /** The value of the curve with this name, if the character has one. */
  curve(name: string): number | undefined {
    const index = this.description.curves?.indexOf(name) ?? -1;
    return index < 0 ? undefined : this.curves[index];
  }

  setFrame(frame: Frame): this {
    this.#read(frame, this.values);
    if (frame.curves) this.curves.set(frame.curves);
    return this;
  }

  /** `fraction` runs from 0 at `from` to 1 at `to`. A jump between them is not smoothed: `from` holds until 1. */
  setBetween(from: Frame, to: Frame, fraction: number): this {
    if (fraction >= 1) return this.setFrame(to);
    this.setFrame(from);
    if (fraction <= 0 || from.jumpCount !== to.jumpCount) return this;

    const values = this.values;
    const other = (this.#other ??= new Float64Array(values.length));
    this.#read(to, other);
    for (let at = 0; at < values.length; at += 7) {
      for (let i = at; i < at + 3; ++i) values[i] += (other[i] - values[i]) * fraction;
      slerp(values, other, at + 3, fraction);
    }
    to.curves?.forEach((value, curve) => (this.curves[curve] += (value - this.curves[curve]) * fraction));
    return this;
  }

  /** Takes a description's `restPose` or `tPose`. Each curve becomes 0. */
  setLocalTransforms(transforms: readonly Transform[]): this {
    if (this.space !== "local") throw new TypeError("local transforms need the format local or channels");
    transforms.forEach(({ position, rotation }, joint) => this.values.set([...position, ...rotation], 7 * joint));
    this.curves.fill(0);
    return this;
  }

  #read(frame: Frame, out: Float64Array): void {
    const { options, joints, axes } = this.description;
    if (options.format === "segments") readSegments(frame.values, out);
    else if (options.format === "channels") readChannels(this.description, frame.values, out);
    else out.set(frame.values);

    if (frame.origin[0] === 0 && frame.origin[1] === 0) return;
    const secondLevelAxis = axes === "unreal" || axes === "blender" ? 1 : 2;
    joints.forEach(({ parent }, joint) => {
      if (this.space === "local" && parent >= 0) return;
      out[7 * joint] += frame.origin[0];
      out[7 * joint + secondLevelAxis] += frame.origin[1];
    });
  }
}

function readSegments(values: Float32Array, out: Float64Array): void {
  for (let from = 0, at = 0; from < values.length; from += 9, at += 7) {
    start(out, at, values[from], values[from + 1], values[from + 2]);
    for (const axis of SEGMENT_ORDER) turn(out, at + 3, axis, values[from + 3 + axis]);
  }
}

function readChannels({ joints }: Description, values: Float32Array, out: Float64Array): void {
  let from = 0;
  joints.forEach(({ offset, channels }, joint) => {
    start(out, 7 * joint, ...offset);
    for (const channel of channels) {
      const axis = "XYZ".indexOf(channel[0]);
      if (channel.endsWith("position")) out[7 * joint + axis] = values[from++];
      else turn(out, 7 * joint + 3, axis, values[from++]);
    }
  });
}

/** Writes a position with no rotation. */
function start(out: Float64Array, at: number, x: number, y: number, z: number): void {
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = z;
  out.fill(0, at + 3, at + 6);
  out[at + 6] = 1;
}

/** Multiplies the quaternion at `at`, on the right, by a rotation about an axis. */
function turn(q: Float64Array, at: number, axis: number, degrees: number): void {
  const sin = Math.sin((degrees * Math.PI) / 360);
  const cos = Math.cos((degrees * Math.PI) / 360);
  const [i, j, k, w] = [at + axis, at + ((axis + 1) % 3), at + ((axis + 2) % 3), at + 3];
  [q[i], q[w]] = [q[i] * cos + q[w] * sin, q[w] * cos - q[i] * sin];
  [q[j], q[k]] = [q[j] * cos + q[k] * sin, q[k] * cos - q[j] * sin];
}

/** Moves the quaternion at `at` in `from` towards that in `to`, the shorter way. Equal ones stay exactly equal. */
function slerp(from: Float64Array, to: Float64Array, at: number, fraction: number): void {
  const dot = from[at] * to[at] + from[at + 1] * to[at + 1] + from[at + 2] * to[at + 2] + from[at + 3] * to[at + 3];
  const sign = dot < 0 ? -1 : 1;
  if (sign * dot > 0.99999) {
    for (let i = at; i < at + 4; ++i) from[i] += (sign * to[i] - from[i]) * fraction;
    return;
  }
  const angle = Math.acos(sign * dot);
  const sin = Math.sqrt(1 - dot * dot);
  const keep = Math.sin((1 - fraction) * angle) / sin;
  const take = (sign * Math.sin(fraction * angle)) / sin;
  for (let i = at; i < at + 4; ++i) from[i] = keep * from[i] + take * to[i];
}
