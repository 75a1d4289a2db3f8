import {
  BoxGeometry,
  DynamicDrawUsage,
  Group,
  InstancedMesh,
  LatheGeometry,
  Matrix4,
  Quaternion,
  SphereGeometry,
  Vector2,
  Vector3,
  type Bone,
  type BufferGeometry,
  type Material,
} from "three";
import type { Description } from "../messages.js";

/** A piece of a stick figure, which moves with one joint. */
interface Piece {
  joint: number;
  /** In the joint's frame. */
  placement: () => Matrix4;
}

const UP = new Vector3(0, 1, 0);
const ZERO = new Vector3();
const scratch = new Matrix4();

/** Many pieces of one shape, drawn in one call. */
class Pieces extends InstancedMesh {
  constructor(
    geometry: BufferGeometry,
    material: Material,
    private readonly pieces: Piece[],
  ) {
    super(geometry, material, pieces.length);
    this.castShadow = true;
    this.frustumCulled = false;
    this.instanceMatrix.setUsage(DynamicDrawUsage);
  }

  /** Instances count from the first joint, so that 32 bits hold them exactly however far the figure has walked. */
  follow(joints: readonly Matrix4[]): void {
    const { x, y, z } = this.position.setFromMatrixPosition(joints[0]);
    this.pieces.forEach(({ joint, placement }, index) => {
      const { elements } = scratch.multiplyMatrices(joints[joint], placement());
      this.setMatrixAt(index, scratch.setPosition(elements[12] - x, elements[13] - y, elements[14] - z));
    });
    this.instanceMatrix.needsUpdate = true;
    this.boundingSphere = null; // A ray works it out again.
  }
}

/** A figure drawn from its description alone. */
export class Shapes extends Group {
  private constructor(private readonly parts: Pieces[]) {
    super();
    this.add(...parts);
  }

  /** A ball at each joint, and a tapered bone to each of its children or to its tip. */
  static bones({ joints }: Description, bones: readonly Bone[], material: Material): Shapes {
    const longest = Math.max(...joints.map(({ bone }) => Math.hypot(...bone)));
    const parents = new Set(joints.map(({ parent }) => parent));
    const links: Piece[] = [];
    const balls: Piece[] = [];
    joints.forEach(({ parent, bone }, joint) => {
      const length = Math.hypot(...bone);
      if (parent >= 0) links.push({ joint: parent, placement: reaching(bones[joint].position, longest) });
      if (!parents.has(joint)) links.push({ joint, placement: reaching(new Vector3(...bone), longest) });
      const radius = Math.max(0.02 * longest, Math.min(0.15 * length, 0.05 * longest));
      const ball = new Matrix4().makeScale(radius, radius, radius);
      balls.push({ joint, placement: () => ball });
    });
    const taper = new LatheGeometry([new Vector2(0, 0), new Vector2(1, 0.18), new Vector2(0, 1)], 4).toNonIndexed();
    taper.computeVertexNormals();
    const ballPieces = new Pieces(new SphereGeometry(1, 10, 6), material, balls);
    ballPieces.name = "joints";
    return new Shapes([new Pieces(taper, material, links), ballPieces]);
  }

  static boxes({ joints }: Description, material: Material): Shapes {
    const pieces = joints.map(({ box }, joint) => {
      const [low, high] = [new Vector3(...box.low), new Vector3(...box.high)];
      const size = high.clone().sub(low).max(new Vector3().setScalar(1e-6));
      const placement = new Matrix4().makeScale(size.x, size.y, size.z).setPosition(low.lerp(high, 0.5));
      return { joint, placement: () => placement };
    });
    return new Shapes([new Pieces(new BoxGeometry(), material, pieces)]);
  }

  /** `joints` are in the figure's space. */
  follow(joints: readonly Matrix4[]): void {
    for (const part of this.parts) part.follow(joints);
  }

  override dispose(): void {
    super.dispose();
    for (const part of this.parts) {
      part.geometry.dispose();
      part.dispose();
    }
  }
}

/** Stretches a bone from the origin to `end`, which moves if its joint has position channels. */
function reaching(end: Vector3, longest: number): () => Matrix4 {
  const placement = new Matrix4();
  const placedFor = new Vector3(NaN);
  return () => {
    if (placedFor.equals(end)) return placement;
    const length = Math.max(placedFor.copy(end).length(), 1e-6);
    const width = Math.min(0.16 * length, 0.09 * longest);
    const direction = end.lengthSq() > 0 ? end.clone().normalize() : UP;
    return placement.compose(
      ZERO,
      new Quaternion().setFromUnitVectors(UP, direction),
      new Vector3(width, length, width),
    );
  };
}
