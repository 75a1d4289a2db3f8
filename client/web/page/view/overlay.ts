import type { Description, Frame } from "mocapd";
import type { Figure } from "mocapd/three";
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  RingGeometry,
  Vector3,
} from "three";
import { AXIS_COLORS } from "../palette.js";
import type { Display } from "../state/app.js";
import type { Tag, Viewport } from "./viewport.js";

const RING = new RingGeometry(0.105, 0.13, 32).rotateX(-Math.PI / 2);
const RING_MATERIAL = new MeshBasicMaterial({ color: "#e6fff1", transparent: true, opacity: 0.75 });
const AXES_MATERIAL = new LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true });

/** The joints of those of the humanoid `bones` that the rig has. */
function jointsOf({ humanoid = [] }: Description, ...bones: string[]): number[] {
  return bones.map((bone) => humanoid.indexOf(bone)).filter((joint) => joint >= 0);
}

/** What is drawn on and around a figure: its joints' axes and names, and a ring under each foot that is down. */
export class Overlay extends Group {
  /** Some rigs have a root above it, which stays behind when the figure walks away. */
  readonly pelvis: number;
  /** The left one and the right one, if it is a humanoid. */
  readonly #thighs: number[];
  readonly #axes: LineSegments;
  readonly #axisLength: number;
  readonly #feet: { side: "Left" | "Right"; joints: number[]; ring: Mesh }[];

  constructor(readonly figure: Figure) {
    super();
    const { description } = figure;
    this.pelvis = jointsOf(description, "Hips").at(0) ?? 0;
    this.#thighs = jointsOf(description, "LeftUpperLeg", "RightUpperLeg");
    this.#feet = (["Left", "Right"] as const).map((side) => ({
      side,
      joints: jointsOf(description, `${side}Foot`, `${side}Toes`),
      ring: Object.assign(new Mesh(RING, RING_MATERIAL), { name: `${side} contact`, visible: false }),
    }));

    const { joints } = description;
    const colors = Object.values(AXIS_COLORS).flatMap((hex) => [new Color(hex), new Color(hex)]);
    const geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(new Float32Array(18 * joints.length), 3))
      .setAttribute(
        "color",
        new BufferAttribute(Float32Array.from(joints.flatMap(() => colors.flatMap((c) => [...c]))), 3),
      );
    this.#axes = Object.assign(new LineSegments(geometry, AXES_MATERIAL), { name: "axes", frustumCulled: false });
    this.#axisLength = 0.17 * Math.max(...joints.map(({ bone }) => Math.hypot(...bone)));
    this.add(this.#axes, ...this.#feet.map(({ ring }) => ring));
    figure.add(this);
  }

  /** Where the figure is. */
  centre(): Vector3 {
    return this.jointPosition(this.pelvis);
  }

  /** The way that its hips face, in radians from +Z towards +X. Only a humanoid has one. */
  heading(): number | undefined {
    if (this.#thighs.length < 2) return undefined;
    const leftwards = this.jointPosition(this.#thighs[0]).sub(this.jointPosition(this.#thighs[1]));
    return Math.atan2(-leftwards.z, leftwards.x);
  }

  jointPosition(joint: number): Vector3 {
    return new Vector3().setFromMatrixPosition(this.figure.jointMatrices[joint]);
  }

  /** Around the joints from the pelvis on, and the tips of their bones. */
  bounds(): Box3 {
    const box = new Box3();
    const point = new Vector3();
    this.figure.description.joints.forEach(({ bone }, joint) => {
      if (joint < this.pelvis) return;
      const matrix = this.figure.jointMatrices[joint];
      box.expandByPoint(point.setFromMatrixPosition(matrix)).expandByPoint(point.fromArray(bone).applyMatrix4(matrix));
    });
    return box;
  }

  /** The joint that is drawn nearest to a pixel. */
  nearestJoint(viewport: Viewport, x: number, y: number): { joint: number; pixels: number } {
    let nearest = { joint: 0, pixels: Infinity };
    this.figure.jointMatrices.forEach((_, joint) => {
      const place = viewport.project(this.jointPosition(joint));
      const pixels = place ? Math.hypot(place.x - x, place.y - y) : Infinity;
      // Of joints in one place it takes the last, which is the one that has a bone.
      if (pixels <= nearest.pixels + 0.01) nearest = { joint, pixels };
    });
    return nearest;
  }

  jointTags(): Tag[] {
    return this.figure.description.joints.map(({ name }, joint) => ({
      text: name,
      kind: "joint",
      at: this.jointPosition(joint),
    }));
  }

  update(display: Display, contacts: Frame["contacts"] | undefined): void {
    const { figure } = this;
    if (figure.look !== display.look.value) figure.look = display.look.value;
    if (figure.wireframe !== display.wireframe.value) figure.wireframe = display.wireframe.value;
    this.#axes.visible = display.axes.value;
    if (this.#axes.visible) this.#placeAxes();
    for (const { side, joints, ring } of this.#feet) {
      const down = side === "Left" ? contacts?.leftFoot : contacts?.rightFoot;
      ring.visible = display.contacts.value && down === true && joints.length > 0;
      if (!ring.visible) continue;
      ring.position.lerpVectors(this.jointPosition(joints[0]), this.jointPosition(joints[joints.length - 1]), 0.6);
      ring.position.y = 0;
    }
  }

  override dispose(): void {
    super.dispose();
    this.#axes.geometry.dispose();
  }

  #placeAxes(): void {
    const positions = this.#axes.geometry.getAttribute("position");
    const root = this.#axes.position.copy(this.jointPosition(0));
    const [from, to] = [new Vector3(), new Vector3()];
    this.figure.jointMatrices.forEach((matrix, joint) => {
      from.setFromMatrixPosition(matrix).sub(root);
      for (let axis = 0; axis < 3; ++axis) {
        to.setFromMatrixColumn(matrix, axis).multiplyScalar(this.#axisLength).add(from);
        positions.setXYZ(6 * joint + 2 * axis, from.x, from.y, from.z);
        positions.setXYZ(6 * joint + 2 * axis + 1, to.x, to.y, to.z);
      }
    });
    positions.needsUpdate = true;
  }
}
