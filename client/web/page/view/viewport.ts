import {
  Group,
  MathUtils,
  PerspectiveCamera,
  Plane,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
  type Box3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Camera } from "../state/app.js";
import { Ground, onGrid } from "./ground.js";
import { Labels, type Label } from "./labels.js";

/** A label at a point of the stage. */
export type Tag = Pick<Label, "text" | "kind"> & { at: Vector3 };

/** Pixels from a view's top left. */
export interface Pixel {
  x: number;
  y: number;
}

const HOME_DIRECTION = new Vector3(0.45, 0.36, 1).normalize();
/** Seconds in which the camera makes up most of its way to a figure. */
const FOLLOW_LAG = 0.25;
/** Metres. A figure that is further than this from the camera's target has jumped. */
const FOLLOW_REACH = 3;
/** Metres from the scene's centre at which the stage is moved back there, since skinning works in 32 bits. */
const RECENTRE_AT = 100;
const CLICK_SLOP_PX = 4;
/** Metres from the camera. Near the horizon a pixel is a long way, so the floor counts as ending here. */
const FURTHEST_FLOOR = 200;

/** A canvas with a camera on the ground, which draws only when something has changed. */
export class Viewport {
  /** Holds whatever is in the stage's coordinates. */
  readonly stage = new Group();
  /** The user has moved the camera. */
  steered = false;
  readonly #scene = new Scene();
  readonly #ground = new Ground(this.#scene);
  readonly #camera = new PerspectiveCamera(35, 1, 0.05, 1000);
  readonly #renderer = new WebGLRenderer({ antialias: true });
  readonly #controls = new OrbitControls(this.#camera, this.#renderer.domElement);
  readonly #labels = new Labels();
  readonly #resizes = new ResizeObserver(() => this.#resize());
  #size = { width: 1, height: 1 };
  #stale = true;
  /** The height of what was framed, and the metres by which the camera has risen since to keep up with it. */
  #framed = { top: 0, risen: 0 };

  /** `clicked` gets pixels from the top left. */
  constructor(
    private readonly host: HTMLElement,
    clicked: (x: number, y: number) => void,
  ) {
    const canvas = this.#renderer.domElement;
    host.append(canvas, this.#labels.element);
    this.#renderer.shadowMap.enabled = true;
    this.#scene.add(this.#ground, this.stage);
    this.#camera.position.copy(HOME_DIRECTION).multiplyScalar(6);
    Object.assign(this.#controls, { minDistance: 0.3, maxDistance: 200, maxPolarAngle: 0.495 * Math.PI });
    this.#controls.addEventListener("change", () => this.invalidate());
    this.#controls.addEventListener("start", () => (this.steered = true));
    this.#controls.update();
    this.#resizes.observe(host);
    this.#resize();

    let pressed = { x: 0, y: 0 };
    canvas.addEventListener("pointerdown", ({ x, y }) => (pressed = { x, y }));
    canvas.addEventListener("click", ({ x, y, offsetX, offsetY }) => {
      if (Math.hypot(x - pressed.x, y - pressed.y) <= CLICK_SLOP_PX) clicked(offsetX, offsetY);
    });
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
  }

  get aspect(): number {
    return this.#camera.aspect;
  }

  get viewpoint(): Camera["viewpoint"] {
    const { x, y, z } = this.#camera.position.clone().sub(this.stage.position);
    return { x, y, z, yaw: this.#controls.getAzimuthalAngle() + Math.PI };
  }

  /** The point of the stage around which the camera turns. */
  get target(): Vector3 {
    return this.#controls.target.clone().sub(this.stage.position);
  }

  invalidate(): void {
    this.#stale = true;
  }

  orbit(around: number, up: number): void {
    this.steered = true;
    this.#controls.rotateLeft(around);
    this.#controls.rotateUp(up);
  }

  /** Above 1 comes closer. */
  zoom(factor: number): void {
    this.steered = true;
    this.#camera.position.lerp(this.#controls.target, 1 - 1 / factor);
    this.#controls.update();
  }

  /** Looks at the whole of `box` from the usual side. */
  frame(box: Box3): void {
    if (box.isEmpty()) return;
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const slope = Math.tan(MathUtils.degToRad(this.#camera.fov / 2));
    const size = box.getSize(new Vector3());
    const level = Math.hypot(size.x, size.z) / 2;
    const upright = size.y / 2 + HOME_DIRECTION.y * level * 0.6;
    const distance = Math.max(1.3 * upright, (1.15 * level) / this.aspect, 0.2) / slope + 0.3 * radius;
    this.#controls.target.copy(center).add(this.stage.position);
    this.#camera.position.copy(this.#controls.target).addScaledVector(HOME_DIRECTION, distance);
    this.#controls.update();
    this.#framed = { top: box.max.y, risen: 0 };
    this.steered = false;
    this.invalidate();
  }

  /** Comes to `distance` metres from a point, and keeps its angle. */
  closeIn(point: Vector3, distance: number): void {
    const away = this.#camera.position.clone().sub(this.#controls.target).setLength(distance);
    this.#controls.target.copy(point).add(this.stage.position);
    this.#camera.position.copy(this.#controls.target).add(away);
    this.#controls.update();
    this.invalidate();
  }

  /** Keeps to a figure along the ground, and rises when its `top` goes above what was framed, as a climber's does. */
  follow(centre: Vector3, top: number, elapsed: number): void {
    const gap = centre.clone().add(this.stage.position).sub(this.#controls.target);
    gap.y = Math.max(top - this.#framed.top, 0) - this.#framed.risen;
    this.#framed.risen += this.#ease(gap, elapsed).y;
  }

  /** Keeps a point in the middle of the view. */
  keepTo(point: Vector3, elapsed: number): void {
    this.#ease(point.clone().add(this.stage.position).sub(this.#controls.target), 2 * elapsed);
  }

  /** The point of the floor that is drawn at a pixel, unless that is sky. */
  floorAt({ x, y }: Pixel): Vector3 | undefined {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / this.#size.width - 1, 1 - (2 * y) / this.#size.height), this.#camera);
    const point = caster.ray.intersectPlane(new Plane(new Vector3(0, 1, 0)), new Vector3());
    return point && point.distanceTo(caster.ray.origin) < FURTHEST_FLOOR ? point.sub(this.stage.position) : undefined;
  }

  /** Where a point of the stage is drawn, in pixels, if it is in view. */
  project(point: Vector3): Pixel | undefined {
    const { x, y, z } = point.clone().add(this.stage.position).project(this.#camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return undefined;
    return { x: ((1 + x) / 2) * this.#size.width, y: ((1 - y) / 2) * this.#size.height };
  }

  pixelsAMetreAt(point: Vector3): number {
    const distance = point.clone().add(this.stage.position).distanceTo(this.#camera.position);
    return this.#size.height / (2 * distance * Math.tan(MathUtils.degToRad(this.#camera.fov / 2)));
  }

  /** Does nothing unless the view is stale. `prepare` brings the scene up to date, and gives its labels. */
  draw(prepare: () => Tag[]): void {
    if (!this.#stale || this.#size.width === 1) return; // It is hidden, as on another tab of a phone.
    const tags = prepare();
    const { target } = this.#controls;
    if (Math.hypot(target.x, target.z) > RECENTRE_AT) {
      const back = new Vector3(-onGrid(target.x), 0, -onGrid(target.z));
      this.stage.position.add(back);
      this.#move(back);
    }
    this.#ground.cover(target, this.#controls.getDistance());
    this.#renderer.render(this.#scene, this.#camera);
    this.#labels.show(
      tags.flatMap(({ at, ...label }) => {
        const place = this.project(at);
        return place ? { ...label, ...place } : [];
      }),
    );
    this.#stale = false;
  }

  dispose(): void {
    this.#resizes.disconnect();
    this.#controls.dispose();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
    this.host.replaceChildren();
  }

  /** Moves by a part of `gap`, and gives that part. */
  #ease(gap: Vector3, elapsed: number): Vector3 {
    if (gap.length() < 0.002) return new Vector3();
    this.#move(gap.length() > FOLLOW_REACH ? gap : gap.multiplyScalar(1 - Math.exp(-elapsed / FOLLOW_LAG)));
    return gap;
  }

  #move(by: Vector3): void {
    this.#controls.target.add(by);
    this.#camera.position.add(by);
    this.invalidate();
  }

  #resize(): void {
    const [width, height] = [Math.max(this.host.clientWidth, 1), Math.max(this.host.clientHeight, 1)];
    if (width === this.#size.width && height === this.#size.height) return;
    this.#size = { width, height };
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.#camera.aspect = width / height;
    this.#camera.updateProjectionMatrix();
    // Resizing has cleared the canvas, after this frame's turn to draw.
    if (this.#renderer.info.render.frame > 0) this.#renderer.render(this.#scene, this.#camera);
    this.invalidate();
  }
}
