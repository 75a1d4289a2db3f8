import assert from "node:assert/strict";
import { test } from "node:test";
import { Pose, type Description } from "mocapd";
import { Figure, Model } from "mocapd/three";
import { Bone, BufferAttribute, BufferGeometry, Group, Skeleton, SkinnedMesh } from "three";
import { Tab } from "./support/browser.js";
import { eventually, eventuallyEqual } from "./support/checks.js";
import { JOINTS } from "./support/clips.js";
import { greenPatch, isGreen } from "./support/model.js";
import { browser } from "./support/pages.js";
import { Server } from "./support/server.js";

function describedWith(...curves: string[]): Description {
  const joint = { name: "Hips", parent: -1, bone: [0, 1, 0], box: { low: [0, 0, 0], high: [1, 1, 1] } };
  const restPose = [{ position: [0, 0, 0], rotation: [0, 0, 0, 1] }];
  return { options: { format: "local" }, metresPerUnit: 1, joints: [joint], restPose, curves } as Description;
}

function poseOf(description: Description, ...curves: number[]): Pose {
  const pose = new Pose(description).setLocalTransforms(description.restPose);
  pose.curves.set(curves);
  return pose;
}

test("a curve drives every morph target of its name, in its own figure alone", () => {
  const geometry = new BufferGeometry();
  geometry.morphAttributes.position = [0, 1, 2].map(() => new BufferAttribute(new Float32Array(3), 3));
  const clothe = (figure: Figure) => {
    const skeleton = new Skeleton([new Bone()]);
    const meshes = [
      ["smile", "other", "blink"],
      ["blink", "blink", "other"],
    ].map((targetNames) => Object.assign(new SkinnedMesh(geometry), { skeleton, userData: { targetNames } }));
    figure.model = new Model(new Group().add(...meshes));
    return () => meshes.flatMap((mesh) => mesh.morphTargetInfluences);
  };
  const description = describedWith("blink", "smile", "no target");
  const [ada, bo] = [new Figure(description), new Figure(description)];
  const adaWeights = clothe(ada);
  assert.equal(ada.setPose(poseOf(description, 0.25, 1, 0.5)), true);
  assert.equal(ada.setPose(poseOf(description, 0.25, 1, 0.5)), false);
  bo.setPose(poseOf(describedWith("smile"), 0.75));
  const boWeights = clothe(bo);
  assert.deepEqual(adaWeights(), [1, 0, 0.25, 0.25, 0.25, 0]);
  assert.deepEqual(boWeights(), [0.75, 0, 0, 0, 0, 0]);
});

test("a morph target moves on the screen, for each character and in the preview", async (t) => {
  // No joint moves. The patch slides from the left hand to the right one, which is 1.5 m away.
  const files = { "patch.glb": greenPatch("LeftHand", [-1.5, 0, 0]) };
  const ada = { name: "ada", autoplay: false, playlist: { clip: "patch" } };
  const server = await Server.start(t, {
    files,
    stage: { characters: [ada, { ...ada, name: "bo", place: { x: 2.5 } }] },
  });
  const tab = await Tab.open(t, browser, server.url);
  const patched = async (pane: string, index = 0) => {
    const { pixels } = (await tab.still(pane)).figures[index];
    const hands = [];
    for (const hand of ["LeftHand", "RightHand"]) {
      if (isGreen(await tab.colorAt(pixels[JOINTS.indexOf(hand)]))) hands.push(hand);
    }
    return hands;
  };
  await eventuallyEqual(() => patched("stage"), ["LeftHand"]);
  await server.call("transport.seek", { character: "ada", time: 1.98 });
  await eventuallyEqual(() => patched("stage"), ["RightHand"]);
  await eventuallyEqual(() => patched("stage", 1), ["LeftHand"]);

  await tab.preview("patch");
  await eventuallyEqual(() => patched("preview"), ["LeftHand"]);
  await tab.press("End");
  await eventuallyEqual(() => patched("preview"), ["RightHand"]);
  await tab.button("Curves").click();
  await eventually(async () => assert.match(await tab.page.getByLabel("Curves").last().innerText(), /^slide\s+1\.00$/));
});
