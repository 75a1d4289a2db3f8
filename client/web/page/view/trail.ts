import {
  CircleGeometry,
  Color,
  Group,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  type ColorRepresentation,
  type Vector3,
} from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";

export interface Seam {
  at: Vector3;
  color: ColorRepresentation;
}

const DOT = new CircleGeometry(0.06, 20).rotateX(-Math.PI / 2);
const DOT_MATERIAL = new MeshBasicMaterial({ depthWrite: false });
/** Over the floor, and under the figures. */
const RENDER_ORDER = { line: -0.6, dots: -0.5 };

/** A root's way along the ground, with a dot at each seam. */
export class Trail extends Group {
  readonly #line = new Line2(new LineGeometry(), new LineMaterial({ linewidth: 1.75, depthWrite: false }));
  #dots: InstancedMesh | undefined;
  points: readonly Vector3[] = [];

  constructor(color: ColorRepresentation, brightness: number) {
    super();
    this.name = "path";
    this.#line.material.color.set(color).multiplyScalar(brightness);
    this.#line.renderOrder = RENDER_ORDER.line;
  }

  set(points: readonly Vector3[], seams: readonly Seam[] = []): void {
    this.#empty();
    this.points = points;
    if (points.length < 2) return;
    const start = this.position.copy(points[0]);
    this.#line.geometry = new LineGeometry().setFromPoints(points.map((point) => point.clone().sub(start)));
    this.add(this.#line);
    if (seams.length === 0) return;

    const dots = (this.#dots = new InstancedMesh(DOT, DOT_MATERIAL, seams.length));
    seams.forEach(({ at, color }, index) => {
      dots.setMatrixAt(index, new Matrix4().setPosition(at.clone().sub(start)));
      dots.setColorAt(index, new Color(color));
    });
    this.add(Object.assign(dots, { name: "seams", renderOrder: RENDER_ORDER.dots }));
  }

  override dispose(): void {
    super.dispose();
    this.#empty();
    this.#line.material.dispose();
  }

  #empty(): void {
    this.clear();
    this.#line.geometry.dispose();
    this.#dots?.dispose();
    this.#dots = undefined;
  }
}
