import { Bone, Group, Matrix4, MeshStandardMaterial, type Color, type ColorRepresentation } from "three";
import type { Description } from "../messages.js";
import { Pose } from "../pose.js";
import { chainJoints } from "./matrices.js";
import type { Model, Morph } from "./model.js";
import { Shapes } from "./shapes.js";

/** `body` shows bones while the figure has no model. */
export type Look = "body" | "bones" | "boxes";

export interface FigureOptions {
  /** With `false`, `bones` is empty, and a model from the server is posed without its own. That is much quicker. */
  bones?: boolean;
}

/** One character or clip in a three.js scene. Its description must have the format `local` or `channels`. */
export class Figure extends Group {
  /** In the description's order. Add a prop to one, and it moves with that joint. */
  readonly bones: readonly Bone[];
  /** Each joint's transform in the figure's own space. */
  readonly jointMatrices: readonly Matrix4[];
  readonly #material = new MeshStandardMaterial({ color: 0xc9d1db, roughness: 0.6 });
  readonly #shapes: Record<"bones" | "boxes", Shapes>;
  readonly #parents: Int16Array;
  readonly #shown: Float64Array;
  readonly #shownCurves: Float64Array;
  #model: Model | undefined;
  #morphs: Morph[] = [];
  #look: Look = "body";

  constructor(
    readonly description: Description,
    { bones = true }: FigureOptions = {},
  ) {
    super();
    const { name, joints } = description;
    this.name = name;
    this.#parents = Int16Array.from(joints, ({ parent }) => parent);
    this.bones = bones ? joints.map(({ name }) => Object.assign(new Bone(), { name, matrixAutoUpdate: false })) : [];
    this.bones.forEach((bone, joint) => (this.bones[this.#parents[joint]] ?? this).add(bone));
    this.jointMatrices = joints.map(() => new Matrix4());
    this.#shown = new Float64Array(7 * joints.length);
    this.#shownCurves = new Float64Array(description.curves?.length ?? 0);
    this.#shapes = {
      bones: Shapes.bones(description, this.#material),
      boxes: Shapes.boxes(description, this.#material),
    };
    this.add(this.#shapes.bones, this.#shapes.boxes);
    this.setPose(new Pose(description).setLocalTransforms(description.restPose));
    this.#dress();
  }

  get look(): Look {
    return this.#look;
  }

  set look(look: Look) {
    this.#look = look;
    this.#dress();
  }

  get wireframe(): boolean {
    return this.#material.wireframe;
  }

  set wireframe(wireframe: boolean) {
    this.#material.wireframe = wireframe;
    this.#dress();
  }

  /** Of bones, boxes and the mannequin. A character's own model keeps its colours. */
  get color(): Color {
    return this.#material.color;
  }

  set color(color: ColorRepresentation) {
    this.#material.color.set(color);
    this.#dress();
  }

  get model(): Model | undefined {
    return this.#model;
  }

  /** The figure owns its model, and disposes of the one that it had. */
  set model(model: Model | undefined) {
    const count = this.#parents.length;
    if (model && model.bones.length !== count) {
      throw new RangeError(`the model has ${model.bones.length} joints, but ${this.name} has ${count}`);
    }
    if (model === this.#model) return;
    this.#model?.scene.removeFromParent();
    this.#model?.dispose();
    this.#model = model;
    this.#morphs = model?.morphsFor(this.description.curves ?? []) ?? [];
    if (model) this.add(model.scene);
    if (this.bones.length === 0) model?.followDirectly(this.jointMatrices);
    for (const bone of model?.bones ?? []) bone.matrixAutoUpdate = false;
    this.#dress();
  }

  /** Returns whether anything moved, so that a still scene need not be drawn again. */
  setPose(pose: Pose): boolean {
    const { values, space } = pose;
    if (space !== "local" || values.length !== this.#shown.length) throw new TypeError("the pose is not this figure's");
    const curves = this.#curvesOf(pose);
    if (areEqual(values, this.#shown) && areEqual(curves, this.#shownCurves)) return false;

    this.#shown.set(values);
    this.#shownCurves.set(curves);
    chainJoints(this.jointMatrices, this.#parents, values);
    this.bones.forEach((bone, joint) => {
      bone.position.fromArray(values, 7 * joint);
      bone.quaternion.fromArray(values, 7 * joint + 3);
      bone.updateMatrix();
    });
    this.#follow();
    return true;
  }

  /** Frees what the figure holds on the graphics card. */
  override dispose(): void {
    super.dispose();
    this.model = undefined;
    this.#shapes.bones.dispose();
    this.#shapes.boxes.dispose();
    this.#material.dispose();
    this.removeFromParent();
  }

  get #drawnLook(): Look {
    return this.#look === "body" && !this.#model ? "bones" : this.#look;
  }

  /** The pose may be of another character or clip with the same joints, whose curves are then matched by name. */
  #curvesOf(pose: Pose): Float64Array {
    if (pose.description === this.description) return pose.curves;
    return Float64Array.from(this.description.curves ?? [], (name) => pose.curve(name) ?? 0);
  }

  #dress(): void {
    this.#shapes.bones.visible = this.#drawnLook === "bones";
    this.#shapes.boxes.visible = this.#drawnLook === "boxes";
    if (this.#model) this.#model.scene.visible = this.#drawnLook === "body";
    for (const material of this.#model?.materials ?? []) {
      if ("wireframe" in material) material.wireframe = this.wireframe;
      const isMannequin = this.description.model === undefined && material instanceof MeshStandardMaterial;
      if (isMannequin && !material.map) material.color.copy(this.color);
    }
    this.#follow();
  }

  /** Moves only what is drawn. */
  #follow(): void {
    const look = this.#drawnLook;
    if (look !== "body") return this.#shapes[look].follow(this.jointMatrices, this.#shown);
    const model = this.#model;
    if (!model) return;
    if (this.bones.length === 0) model.scene.position.setFromMatrixPosition(this.jointMatrices[0]);
    this.bones.forEach(({ position, quaternion }, joint) => {
      const bone = model.bones[joint];
      bone.matrix.compose(position, quaternion, bone.scale);
      bone.matrixWorldNeedsUpdate = true;
    });
    for (const { influences, target, curve } of this.#morphs) influences[target] = this.#shownCurves[curve];
  }
}

function areEqual(a: Float64Array, b: Float64Array): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) ++same;
  return same === a.length;
}
