import {
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Vector3,
  type Scene,
} from "three";

const SKY = new Color("#171b21");
const TO_SUN = new Vector3(-0.6, 1, 0.55).normalize();
/** Metres between the strong lines of the grid. */
const MAJOR = 5;

// Lines a pixel wide at each metre, which fade out before they are dense enough to shimmer.
const GRID = `
  varying vec2 vGround;
  float gridLine(float spacing) {
    vec2 pixel = fwidth(vGround) / spacing;
    vec2 gap = abs(fract(vGround / spacing - 0.5) - 0.5) / pixel;
    return (1.0 - min(min(gap.x, gap.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, max(pixel.x, pixel.y)));
  }`;

/** The floor, its grid and the lights. They go with the camera, so the stage has no edge. */
export class Ground extends Group {
  readonly #floor = new Mesh(new PlaneGeometry(2000, 2000, 16, 16), new MeshLambertMaterial({ color: "#303642" }));
  readonly #sun = new DirectionalLight("#fff6ea", 2.3);
  readonly #fog = new Fog(SKY);

  constructor(scene: Scene) {
    super();
    scene.background = SKY;
    scene.fog = this.#fog;
    this.#floor.rotation.x = -Math.PI / 2;
    this.#floor.receiveShadow = true;
    this.#floor.material.depthWrite = false; // A foot that sinks below the floor should be seen.
    this.#floor.renderOrder = -1;
    this.#floor.material.onBeforeCompile = (shader) => {
      shader.vertexShader = `varying vec2 vGround;\n${shader.vertexShader}`.replace(
        "#include <begin_vertex>",
        "$&\nvGround = position.xy;",
      );
      shader.fragmentShader = `${GRID}\n${shader.fragmentShader}`.replace(
        "#include <color_fragment>",
        `$&\ndiffuseColor.rgb *= 1.0 + 0.9 * gridLine(1.0) + 1.1 * gridLine(${MAJOR}.0);`,
      );
    };
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(1024);
    this.#sun.shadow.radius = 1.5;
    this.add(this.#floor, this.#sun, this.#sun.target, new HemisphereLight("#dfe9ff", "#6a707c", 1.6));
  }

  /** Covers what a camera sees of `target` from `distance` metres. */
  cover(target: Vector3, distance: number): void {
    this.#floor.position.set(onGrid(target.x), 0, onGrid(target.z));
    this.#fog.near = 1.3 * distance + 2;
    this.#fog.far = 3.5 * distance + 12;

    const reach = Math.max(distance, 2.5);
    this.#sun.target.position.copy(target);
    this.#sun.position.copy(target).addScaledVector(TO_SUN, 2 * reach);
    const { camera } = this.#sun.shadow;
    Object.assign(camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * reach });
    camera.updateProjectionMatrix();
  }
}

/** The nearest coordinate by which the grid can move without seeming to. */
export function onGrid(metres: number): number {
  return MAJOR * Math.round(metres / MAJOR);
}
