// Reads {avatar, animation, times} as JSON, and prints the avatar's pose at each of those seconds of the animation.
import { json } from "node:stream/consumers";
import { createVRMAnimationClip } from "@pixiv/three-vrm-animation";
import { AnimationMixer } from "three";
import { Avatar, loadGltf } from "./avatar.js";

const task = await json(process.stdin);
const avatar = new Avatar(await loadGltf(task.avatar));
const [animation] = (await loadGltf(task.animation)).userData.vrmAnimations;

const mixer = new AnimationMixer(avatar.vrm.scene);
mixer.clipAction(createVRMAnimationClip(animation, avatar.vrm)).play();
const poses = task.times.map((time) => {
  mixer.setTime(time);
  return avatar.pose();
});
console.log(JSON.stringify(poses));
