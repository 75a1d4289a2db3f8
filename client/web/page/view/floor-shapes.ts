import type { GroundPoint } from "mocapd";
import {
  CircleGeometry,
  Color,
  Group,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  RingGeometry,
  type BufferGeometry,
  type ColorRepresentation,
} from "three";

/** Metres. */
export const RING_RADIUS = 0.6;

/** Something that lies on the floor. Each shape is in metres, and `yaw` is in radians. */
export type FloorShape = { color: ColorRepresentation } & (
  | { kind: "ring" | "mark" | "via" | "destination" | "arrow"; at: GroundPoint; yaw?: number }
  | { kind: "area"; at: GroundPoint; to: GroundPoint }
);

const flat = (geometry: BufferGeometry) => geometry.rotateX(-Math.PI / 2);

const LOOKS: Record<FloorShape["kind"], { geometry: BufferGeometry; opacity: number }> = {
  ring: { geometry: flat(new RingGeometry(RING_RADIUS - 0.02, RING_RADIUS + 0.02, 64)), opacity: 0.5 },
  arrow: {
    geometry: flat(new CircleGeometry(0.11, 3, -Math.PI / 2)).translate(0, 0, RING_RADIUS + 0.07),
    opacity: 0.9,
  },
  mark: { geometry: flat(new RingGeometry(0.07, 0.17, 32)), opacity: 0.95 },
  via: { geometry: flat(new CircleGeometry(0.09, 4)), opacity: 0.95 },
  destination: { geometry: flat(new RingGeometry(0.13, 0.17, 32)), opacity: 0.95 },
  area: { geometry: flat(new PlaneGeometry(1, 1)), opacity: 0.14 },
};
/** Over the paths, and under the figures. */
const RENDER_ORDER = -0.4;

/** Draws a list of shapes, which may be another on each frame. */
export class FloorShapes extends Group {
  readonly #meshes: Mesh<BufferGeometry, MeshBasicMaterial>[] = [];

  set(shapes: readonly FloorShape[]): void {
    while (this.#meshes.length < shapes.length) {
      const mesh = new Mesh(LOOKS.ring.geometry, new MeshBasicMaterial({ transparent: true, depthWrite: false }));
      this.#meshes.push(Object.assign(mesh, { renderOrder: RENDER_ORDER }));
      this.add(mesh);
    }
    this.#meshes.forEach((mesh, index) => {
      const shape = shapes.at(index);
      mesh.visible = shape !== undefined;
      if (!shape) return;
      const [{ geometry, opacity }, { at }] = [LOOKS[shape.kind], shape];
      Object.assign(mesh, { name: shape.kind, geometry });
      Object.assign(mesh.material, { color: new Color(shape.color), opacity });
      if (shape.kind === "area") {
        mesh.position.set((at.x + shape.to.x) / 2, 0, (at.z + shape.to.z) / 2);
        mesh.scale.set(Math.abs(shape.to.x - at.x), 1, Math.abs(shape.to.z - at.z));
      } else {
        mesh.position.set(at.x, 0, at.z);
        mesh.scale.setScalar(1);
      }
      mesh.rotation.y = ("yaw" in shape && shape.yaw) || 0;
    });
  }

  override dispose(): void {
    super.dispose();
    for (const { material } of this.#meshes) material.dispose();
  }
}
