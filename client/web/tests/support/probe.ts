// Runs in the page, before its own script. It watches what three.js draws, through the hook that is there for its
// developer tools, so the page needs no test code and a test sees only what was really rendered.
import type {
  Camera,
  InstancedMesh,
  Material,
  Mesh,
  Object3D,
  Scene,
  SkinnedMesh,
  Vector3,
  WebGLRenderer,
} from "three";

export interface DrawnFigure {
  name: string;
  look: "body" | "bones" | "boxes";
  wireframe: boolean;
  /** In the stage's coordinates: of the skin's bones, of the joints' balls, or of the boxes' centres. */
  joints: number[][];
  /** The same points, in the page's pixels. */
  pixels: { x: number; y: number }[];
}

export interface Drawing {
  renders: number;
  camera: number[];
  figures: DrawnFigure[];
  /** The names of all that is visible. */
  names: string[];
  /** The rings, marks and areas on the floor, each with its middle and its size along X and Z. */
  shapes: { name: string; at: number[]; size: number[] }[];
  /** The X and Z at which each path ends. */
  pathEnds: number[][];
  /** From the scene to the page's pixels, as a 4 by 4 matrix in columns. */
  toPixels: number[];
}

declare global {
  /** By the pane's name. */
  var drawings: Partial<Record<string, Drawing>>;
  /** By `performance.now()`: when the stage first showed a figure in a second pose. */
  var firstMotionMs: number | undefined;
}

/** Where the matrices that go to the graphics card put each joint of the skin, in the world. */
function skinnedJoints({ skeleton, position, matrixWorld, bindMatrixInverse }: SkinnedMesh): Vector3[] {
  return skeleton.boneInverses.map((inverse, joint) =>
    position
      .clone()
      .setFromMatrixPosition(inverse.clone().invert())
      .applyMatrix4(inverse.clone().fromArray(skeleton.boneMatrices ?? [], 16 * joint))
      .applyMatrix4(bindMatrixInverse)
      .applyMatrix4(matrixWorld),
  );
}

function describe(figure: Object3D, camera: Camera, canvas: HTMLCanvasElement): DrawnFigure {
  const meshes: Mesh[] = [];
  figure.traverseVisible((object) => {
    if (object.castShadow) meshes.push(object as Mesh);
  });
  const mesh = meshes.find(({ name }) => name === "joints") ?? meshes[0];
  const look = "isSkinnedMesh" in mesh ? "body" : mesh.name === "joints" ? "bones" : "boxes";
  const instances = mesh as InstancedMesh;
  const points =
    look === "body"
      ? skinnedJoints(mesh as SkinnedMesh)
      : Array.from({ length: instances.count }, (_, index) =>
          mesh.position
            .clone()
            .fromArray(instances.instanceMatrix.array, 16 * index + 12)
            .applyMatrix4(mesh.matrixWorld),
        );
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return {
    name: figure.name,
    look,
    wireframe: (mesh.material as Material & { wireframe: boolean }).wireframe,
    joints: points.map((point) => figure.worldToLocal(point.clone()).toArray()),
    pixels: points.map((point) => {
      const { x, y } = point.project(camera);
      return { x: left + ((1 + x) / 2) * width, y: top + ((1 - y) / 2) * height };
    }),
  };
}

function record({ domElement }: WebGLRenderer, scene: Scene, camera: Camera): void {
  const pane = domElement.closest<HTMLElement>("[data-pane]")?.dataset.pane ?? "";
  const before = drawings[pane];
  const { left, top, width, height } = domElement.getBoundingClientRect();
  const drawing: Drawing = {
    renders: (before?.renders ?? 0) + 1,
    camera: camera.position.toArray(),
    figures: [],
    names: [],
    shapes: [],
    pathEnds: [],
    toPixels: camera.matrixWorld
      .clone()
      .set(width / 2, 0, 0, left + width / 2, 0, -height / 2, 0, top + height / 2, 0, 0, 1, 0, 0, 0, 0, 1)
      .multiply(camera.projectionMatrix)
      .multiply(camera.matrixWorldInverse)
      .toArray(),
  };
  scene.traverseVisible((object) => {
    drawing.names.push(object.name);
    const { name, position, scale } = object;
    if (/^(ring|mark|via|destination|area)$/.test(name))
      drawing.shapes.push({ name, at: [position.x, position.z], size: [scale.x, scale.z] });
    const end = name === "path" ? (object as Object3D & { points: Vector3[] }).points.at(-1) : undefined;
    if (end) drawing.pathEnds.push([end.x, end.z]);
    if ("jointMatrices" in object) drawing.figures.push(describe(object, camera, domElement));
  });
  const [was, is] = [before?.figures.at(0), drawing.figures.at(0)];
  if (was && is && String(was.joints[0]) !== String(is.joints[0])) globalThis.firstMotionMs ??= performance.now();
  drawings[pane] = drawing;
}

const tools = new EventTarget();
tools.addEventListener("observe", (event) => {
  const subject = (event as CustomEvent<object>).detail;
  if ("isScene" in subject) (subject as Scene).onAfterRender = record;
});
Object.assign(globalThis, { __THREE_DEVTOOLS__: tools, drawings: {} });
