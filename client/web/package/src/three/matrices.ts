// The arithmetic of posing, on flat arrays. With hundreds of figures, the time goes on finding objects in memory.
import { Matrix4, type Vector3 } from "three";

const IDENTITY = new Matrix4();

/** Sets each joint's matrix from a local pose, which has a position and a quaternion for each. */
export function chainJoints(joints: readonly Matrix4[], parents: Int16Array, pose: Float64Array): void {
  for (let joint = 0, at = 0; joint < parents.length; ++joint, at += 7) {
    const parent = (parents[joint] < 0 ? IDENTITY : joints[parents[joint]]).elements;
    const out = joints[joint].elements;
    const x = pose[at + 3];
    const y = pose[at + 4];
    const z = pose[at + 5];
    const w = pose[at + 6];
    for (let row = 0; row < 3; ++row) {
      const a = parent[row];
      const b = parent[row + 4];
      const c = parent[row + 8];
      out[row] = a + 2 * (b * (x * y + w * z) + c * (x * z - w * y) - a * (y * y + z * z));
      out[row + 4] = b + 2 * (a * (x * y - w * z) + c * (y * z + w * x) - b * (x * x + z * z));
      out[row + 8] = c + 2 * (a * (x * z + w * y) + b * (y * z - w * x) - c * (x * x + y * y));
      out[row + 12] = a * pose[at] + b * pose[at + 1] + c * pose[at + 2] + parent[row + 12];
    }
  }
}

/**
 * Gives each matrix of `out` that of `placements`, moved by the joint that `owners` names for it. They count from
 * `origin`, so that 32 bits hold them exactly however far the figure has walked. None may have perspective.
 */
export function placeOnJoints(
  out: Float32Array,
  placements: Float32Array,
  owners: Int16Array,
  joints: readonly Matrix4[],
  origin: Vector3,
): void {
  for (let index = 0, at = 0; index < owners.length; ++index, at += 16) {
    const joint = joints[owners[index]].elements;
    for (let row = 0; row < 3; ++row) {
      const a = joint[row];
      const b = joint[row + 4];
      const c = joint[row + 8];
      const shift = joint[row + 12] - (row === 0 ? origin.x : row === 1 ? origin.y : origin.z);
      out[at + row] = a * placements[at] + b * placements[at + 1] + c * placements[at + 2];
      out[at + row + 4] = a * placements[at + 4] + b * placements[at + 5] + c * placements[at + 6];
      out[at + row + 8] = a * placements[at + 8] + b * placements[at + 9] + c * placements[at + 10];
      out[at + row + 12] = a * placements[at + 12] + b * placements[at + 13] + c * placements[at + 14] + shift;
    }
    out[at + 15] = 1;
  }
}
