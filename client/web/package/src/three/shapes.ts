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
  type BufferGeometry,
  type Material,
} from "three";
import type { Description } from "../messages.js";
import { placeOnJoints } from "./matrices.js";

/** A piece of a stick figure, which moves with one joint. */
interface Piece {
  joint: number;
  /** In the joint's frame. */
  placement: Matrix4;
}

const UP = new Vector3(0, 1, 0);
const ZERO = new Vector3();

/** Many pieces of one shape, drawn in one call. */
class Pieces extends InstancedMesh {
  readonly placements: Float32Array;
  readonly #owners: Int16Array;

  constructor(geometry: BufferGeometry, material: Material, pieces: Piece[]) {
    super(geometry, material, pieces.length);
    this.placements = Float32Array.from(pieces.flatMap(({ placement }) => placement.elements));
    this.#owners = Int16Array.from(pieces, ({ joint }) => joint);
    this.castShadow = true;
    this.frustumCulled = false;
    this.instanceMatrix.setUsage(DynamicDrawUsage);
  }

  follow(joints: readonly Matrix4[]): void {
    const origin = this.position.setFromMatrixPosition(joints[0]);
    placeOnJoints(this.instanceMatrix.array as Float32Array, this.placements, this.#owners, joints, origin);
    this.instanceMatrix.needsUpdate = true;
    this.boundingSphere = null; // A ray works it out again.
  }
}

/** A figure drawn from its description alone. */
export class Shapes extends Group {
  private constructor(
    private readonly parts: Pieces[],
    private readonly refit?: (pose: Float64Array) => void,
  ) {
    super();
    this.add(...parts);
  }

  /** A ball at each joint, and a tapered bone to each of its children or to its tip. */
  static bones({ joints }: Description, material: Material): Shapes {
    const longest = Math.max(...joints.map(({ bone }) => Math.hypot(...bone)));
    const parents = new Set(joints.map(({ parent }) => parent));
    const children = Int16Array.from(joints.keys()).filter((joint) => joints[joint].parent >= 0);
    const links = Array.from(children, (child) => ({ joint: joints[child].parent, placement: new Matrix4() }));
    const balls: Piece[] = [];
    joints.forEach(({ bone }, joint) => {
      if (!parents.has(joint)) links.push({ joint, placement: reaching(new Vector3(...bone), longest) });
      const radius = Math.max(0.02 * longest, Math.min(0.15 * Math.hypot(...bone), 0.05 * longest));
      balls.push({ joint, placement: new Matrix4().makeScale(radius, radius, radius) });
    });
    const taper = new LatheGeometry([new Vector2(0, 0), new Vector2(1, 0.18), new Vector2(0, 1)], 4).toNonIndexed();
    taper.computeVertexNormals();
    const ballPieces = new Pieces(new SphereGeometry(1, 10, 6), material, balls);
    ballPieces.name = "joints";
    const linkPieces = new Pieces(taper, material, links);

    // The end of a bone moves if its joint has position channels.
    const ends = new Float64Array(3 * children.length).fill(NaN);
    const refit = (pose: Float64Array) => {
      for (let link = 0; link < children.length; ++link) {
        const at = 7 * children[link];
        const end = 3 * link;
        if (ends[end] === pose[at] && ends[end + 1] === pose[at + 1] && ends[end + 2] === pose[at + 2]) continue;
        ends.set(pose.subarray(at, at + 3), end);
        linkPieces.placements.set(reaching(new Vector3().fromArray(ends, end), longest).elements, 16 * link);
      }
    };
    return new Shapes([linkPieces, ballPieces], refit);
  }

  static boxes({ joints }: Description, material: Material): Shapes {
    const pieces = joints.map(({ box }, joint) => {
      const [low, high] = [new Vector3(...box.low), new Vector3(...box.high)];
      const size = high.clone().sub(low).max(new Vector3().setScalar(1e-6));
      const placement = new Matrix4().makeScale(size.x, size.y, size.z).setPosition(low.lerp(high, 0.5));
      return { joint, placement };
    });
    return new Shapes([new Pieces(new BoxGeometry(), material, pieces)]);
  }

  /** `joints` are in the figure's space, and `pose` has the local transforms that they came from. */
  follow(joints: readonly Matrix4[], pose: Float64Array): void {
    this.refit?.(pose);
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

/** Stretches a bone from the origin to `end`. */
function reaching(end: Vector3, longest: number): Matrix4 {
  const length = Math.max(end.length(), 1e-6);
  const width = Math.min(0.16 * length, 0.09 * longest);
  const turn = new Quaternion().setFromUnitVectors(UP, end.lengthSq() > 0 ? end.clone().normalize() : UP);
  return new Matrix4().compose(ZERO, turn, new Vector3(width, length, width));
}
