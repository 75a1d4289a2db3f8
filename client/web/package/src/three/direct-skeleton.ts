import { Skeleton, type Matrix4, type Vector3 } from "three";
import { placeOnJoints } from "./matrices.js";

/** Takes a skin's matrices straight from a figure's joints, so that its bones need not be in the scene. */
export class DirectSkeleton extends Skeleton {
  readonly #inverses: Float32Array;
  readonly #owners: Int16Array;

  /** The skin stands at `origin`, in the same space as `joints`. Both are read on each update. */
  constructor(
    { bones, boneInverses }: Skeleton,
    private readonly joints: readonly Matrix4[],
    private readonly origin: Vector3,
  ) {
    super(bones, boneInverses);
    this.#inverses = Float32Array.from(boneInverses.flatMap(({ elements }) => elements));
    this.#owners = Int16Array.from(bones.keys());
  }

  override update(): void {
    if (this.boneMatrices) placeOnJoints(this.boneMatrices, this.#inverses, this.#owners, this.joints, this.origin);
    if (this.boneTexture) this.boneTexture.needsUpdate = true;
  }
}
