import { CircleGeometry, Group, Mesh, MeshBasicMaterial, Vector3, type ColorRepresentation } from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";

export interface Seam {
  at: Vector3;
  color: ColorRepresentation;
}

const DOT = new CircleGeometry(0.06, 20).rotateX(-Math.PI / 2);

/** A root's way along the ground, with a dot at each seam. */
export class Trail extends Group {
  readonly #line = new Line2(new LineGeometry(), new LineMaterial({ linewidth: 1.75, depthWrite: false }));
  readonly #dots: Mesh<CircleGeometry, MeshBasicMaterial>[] = [];
  points: readonly Vector3[] = [];

  constructor(color: ColorRepresentation, brightness: number) {
    super();
    this.name = "path";
    this.#line.material.color.set(color).multiplyScalar(brightness);
    this.#line.renderOrder = -0.5; // Over the floor, and under the figures.
  }

  set(points: readonly Vector3[], seams: readonly Seam[] = []): void {
    this.#empty();
    this.points = points;
    if (points.length < 2) return;
    const start = this.position.copy(points[0]);
    this.#line.geometry = new LineGeometry().setFromPoints(points.map((point) => point.clone().sub(start)));
    for (const { at, color } of seams) {
      const dot = new Mesh(DOT, new MeshBasicMaterial({ color }));
      dot.name = "seam";
      dot.position.subVectors(at, start);
      this.#dots.push(dot);
    }
    this.add(this.#line, ...this.#dots);
  }

  override dispose(): void {
    super.dispose();
    this.#empty();
    this.#line.material.dispose();
  }

  #empty(): void {
    this.clear();
    this.#line.geometry.dispose();
    for (const dot of this.#dots.splice(0)) dot.material.dispose();
  }
}
