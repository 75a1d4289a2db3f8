// A VMC sender, written from the protocol alone. Its performer stands in a T-pose.
import { createSocket } from "node:dgram";
import type { Scope } from "./server.js";

const MAX_FRAMES = 6000;
const sided = (side: string, x: number) => ({
  [`${side}UpperArm`]: [0.15 * x, 0.35, 0],
  [`${side}LowerArm`]: [0.25 * x, 0, 0],
  [`${side}Hand`]: [0.25 * x, 0, 0],
  [`${side}UpperLeg`]: [0.1 * x, -0.05, 0],
  [`${side}LowerLeg`]: [0, -0.42, 0],
  [`${side}Foot`]: [0, -0.42, 0],
});
/** From each bone's parent, in Unity's axes. */
const OFFSETS = {
  Hips: [0, 0.95, 0],
  Spine: [0, 0.1, 0],
  Head: [0, 0.5, 0],
  ...sided("Left", -1),
  ...sided("Right", 1),
};

function text(value: string): Buffer {
  return Buffer.from(value.padEnd(4 * Math.floor(value.length / 4) + 4, "\0"));
}

function boneMessage([bone, offset]: [string, number[]]): Buffer {
  const floats = Buffer.from(new Float32Array([...offset, 0, 0, 0, 1]).buffer).swap32();
  const message = Buffer.concat([text("/VMC/Ext/Bone/Pos"), text(",sfffffff"), text(bone), floats]);
  return Buffer.concat([Buffer.from(new Int32Array([message.length]).buffer).swap32(), message]);
}

/** Sends 50 frames a second to a port on loopback. It returns what stops that. */
export function perform(scope: Scope, port: number): () => void {
  const socket = createSocket("udp4");
  const frame = Buffer.concat([
    text("#bundle"),
    Buffer.from([0, 0, 0, 0, 0, 0, 0, 1]),
    ...Object.entries(OFFSETS).map(boneMessage),
  ]);
  let sent = 0;
  const timer = setInterval(() => ++sent <= MAX_FRAMES && socket.send(frame, port, "127.0.0.1"), 20);
  scope.after(() => {
    clearInterval(timer);
    socket.close();
  });
  return () => clearInterval(timer);
}
