import {
  DetachedBindMode,
  Mesh,
  SkinnedMesh,
  Texture,
  type Bone,
  type Material,
  type Matrix4,
  type Object3D,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { fetchModel } from "../downloads.js";
import { MocapdError } from "../error.js";
import type { DownloadOptions } from "../http.js";
import { DirectSkeleton } from "./direct-skeleton.js";

const RETRY_MS = [250, 1000, 4000];

/** A morph target, as a place in its mesh's influences, and the index of the curve that drives it. */
export interface Morph {
  influences: number[];
  target: number;
  curve: number;
}

/** A skinned body whose bones are a description's joints, in their order. One figure wears it. */
export class Model {
  readonly bones: readonly Bone[];
  readonly materials = new Set<Material>();
  readonly #meshes: Mesh[] = [];

  constructor(readonly scene: Object3D) {
    scene.traverse((object) => {
      if (object instanceof Mesh) this.#meshes.push(object as Mesh);
    });
    const skinned = this.#meshes.find((mesh) => mesh instanceof SkinnedMesh);
    if (!skinned) throw new TypeError("the model has no skin");
    this.bones = skinned.skeleton.bones;
    for (const mesh of this.#meshes) {
      mesh.castShadow = true;
      mesh.frustumCulled = false; // Its bounds are those of the bind pose, wherever it has walked to.
      for (const material of [mesh.material].flat()) this.materials.add(material);
    }
  }

  /** Reads a .glb file. */
  static async parse(bytes: ArrayBuffer): Promise<Model> {
    return new Model((await new GLTFLoader().parseAsync(bytes, "")).scene);
  }

  /** Takes its bones out of the scene, and has its skin follow `joints`, which are in the space of the scene's parent. */
  followDirectly(joints: readonly Matrix4[]): void {
    let skeleton: DirectSkeleton | undefined;
    for (const mesh of this.#meshes) {
      if (!(mesh instanceof SkinnedMesh)) continue;
      mesh.skeleton.dispose();
      mesh.skeleton = skeleton ??= new DirectSkeleton(mesh.skeleton, joints, this.scene.position);
      mesh.bindMode = DetachedBindMode;
    }
    for (const root of this.bones.filter(({ parent }) => !this.bones.includes(parent as Bone))) root.removeFromParent();
  }

  /** Each morph target that has the name of one of `curves`. Several may have the same name, even in one mesh. */
  morphsFor(curves: readonly string[]): Morph[] {
    const indices = new Map(curves.map((name, index) => [name, index]));
    return this.#meshes.flatMap(({ morphTargetInfluences: influences = [], userData }) => {
      const names = (userData.targetNames ?? []) as string[];
      return influences.flatMap((_, target) => {
        const curve = indices.get(names[target]);
        return curve === undefined ? [] : { influences, target, curve };
      });
    });
  }

  dispose(): void {
    for (const mesh of this.#meshes) {
      mesh.geometry.dispose();
      if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
    }
    for (const material of this.materials) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      material.dispose();
    }
  }
}

/** Fetches the body of a character or a clip. It asks up to three times more while the server is busy or away. */
export async function loadModel(
  server: DownloadOptions,
  owner: { character: string } | { clip: string },
): Promise<Model> {
  for (let attempt = 0; ; ++attempt) {
    try {
      return await Model.parse(await fetchModel(server, owner));
    } catch (error) {
      const passing = error instanceof MocapdError && (error.data.status === 503 || error.kind === "disconnected");
      if (!passing || attempt === RETRY_MS.length) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS[attempt]));
    }
  }
}
