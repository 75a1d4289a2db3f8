// Layers, looks and live inputs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, eventually, eventuallyEqual, present } from "./support/checks.js";
import { JOINTS } from "./support/clips.js";
import { open } from "./support/pages.js";
import { perform } from "./support/performer.js";
import { ADA } from "./support/server.js";

test("a layer is added from the marked range, masked, faded, removed and put back", async (t) => {
  const { server, tab } = await open(t);
  const layers = async () =>
    (await server.state()).layers?.map((layer) => [layer.name, layer.mask, layer.weight, layer.in]);
  await tab.preview("stand");
  await tab.press("PageUp", "i");
  await tab.more("Add a layer");
  await tab.button("Add").click();
  await eventuallyEqual(layers, [["stand", "upper_body", 1, 1]]);

  const lane = tab.page.getByRole("group", { name: "Layer stand of ada" });
  await lane.getByLabel("Mask").selectOption("Left arm");
  await lane.getByLabel("Weight").fill("0.4");
  await eventuallyEqual(layers, [["stand", "left_arm", 0.4, 1]]);
  await server.call("layer.set", { layer: "stand", weight: 0.75, mask: ["Neck", "LeftHand"] });
  await lane.getByText("75%").waitFor();
  assert.equal(await lane.locator("option:checked").innerText(), "Neck, LeftHand");

  const before = (await server.state()).layers;
  await tab.button("Remove the layer stand").click();
  await lane.waitFor({ state: "detached" });
  await tab.button("Undo that").click();
  await eventuallyEqual(async () => (await server.state()).layers, before);
});

test("a figure is told what to look at", async (t) => {
  const { server, tab } = await open(t, { stage: { characters: [ADA, { ...ADA, name: "bo", place: { x: 2 } }] } });
  const target = async () => (await server.state()).aims?.at(0)?.at;
  const choice = tab.page.getByLabel("Looks at");
  await choice.selectOption("bo");
  await eventuallyEqual(target, { character: "bo" });
  await eventuallyEqual(() => choice.inputValue(), "character bo");

  await eventually(() => tab.figure());
  await tab.page.getByRole("application").press("-"); // The camera is then the user's, and holds still.
  const { camera } = await tab.still();
  await choice.selectOption("Where the camera is");
  await eventually(async () => assertNear(Object.values(present(await target())) as number[], camera, 0.01));
  await tab.type("x y z", "1,5 2, -3");
  await eventuallyEqual(target, { x: 1.5, y: 2, z: -3 });
  await choice.selectOption("Nothing");
  await eventuallyEqual(target, undefined);
});

test("an input's state is shown, and its performer takes a character over and hands it back", async (t) => {
  const ada = { name: "ada", playlist: { loop: true, items: [{ clip: "stand", in: 3.5 }] } };
  const { server, tab } = await open(t, {
    stage: { characters: [ada], inputs: [{ name: "suit", type: "vmc", port: 0 }] },
  });
  const input = tab.page.getByRole("region", { name: "Inputs" }).getByRole("group", { name: "suit" });
  /** The clip has the right arm hanging, and the performer holds it level. */
  const armIs = (level: boolean) =>
    eventually(async () => {
      const joints = await server.worldPositions();
      const drop = joints[JOINTS.indexOf("RightArm")][1] - joints[JOINTS.indexOf("RightHand")][1];
      assert(level ? Math.abs(drop) < 0.03 : drop > 0.45, `the hand is ${drop} m below the shoulder`);
    });
  await input.getByText("waiting").waitFor();
  const stop = perform(t, (await server.call("input.list")).inputs[0].port);
  await input.getByText(/^live, \d+ Hz$/).waitFor();
  await armIs(false);
  for (const [button, level] of [
    ["Take over ada", true],
    ["Hand back ada", false],
    ["Take over ada", true],
  ] as const) {
    await tab.button(button).click();
    await armIs(level);
  }
  assert.equal((await server.state()).layers?.length, 1);
  stop();
  await input.getByText("lost").waitFor();
});
