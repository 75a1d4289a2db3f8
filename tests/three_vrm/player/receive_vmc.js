// A VMC receiver that applies positions as well as rotations. It reads {avatar, bones, frames} as JSON, and prints the
// avatar's pose after each frame. `bones` is "normalized" or "raw": which of three-vrm's two rigs the frames are for.
import { json } from "node:stream/consumers";
import { Avatar, loadGltf } from "./avatar.js";

/** VMC has Unity's names, in which a thumb starts at its proximal bone. */
function vrmBoneName(unityName) {
  const name = unityName.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");
  return name[0].toLowerCase() + name.slice(1);
}

/** Unity has a VRM 1 mirrored in X, and so is its world to three.js. */
function setMirroredInX(node, [x, y, z, qx, qy, qz, qw]) {
  node.position.set(-x, y, z);
  node.quaternion.set(qx, -qy, -qz, qw);
}

/** Unity has a VRM 0 mirrored in Z, which also makes it face +Z. */
function setMirroredInZ(node, [x, y, z, qx, qy, qz, qw]) {
  node.position.set(x, y, -z);
  node.quaternion.set(-qx, -qy, qz, qw);
}

const task = await json(process.stdin);
const avatar = new Avatar(await loadGltf(task.avatar));
const { humanoid, meta } = avatar.vrm;
const setBone = meta.metaVersion === "0" ? setMirroredInZ : setMirroredInX;
const rig = task.bones === "raw" ? humanoid.rawHumanBones : humanoid.normalizedHumanBones;
humanoid.autoUpdateHumanBones = task.bones !== "raw"; // Or else the normalized bones would overwrite the raw ones.

const poses = task.frames.map(({ root, ...bones }) => {
  setMirroredInX(avatar, root);
  for (const [name, transform] of Object.entries(bones)) {
    const bone = rig[vrmBoneName(name)];
    if (bone) setBone(bone.node, transform);
  }
  return avatar.pose();
});
console.log(JSON.stringify(poses));
