// Loads VRM and VRMA files with three-vrm, and tells how it has posed an avatar.
import { readFile } from "node:fs/promises";
import { VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { Group, Quaternion, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** VRM counts these among its bones, but mocapd's humanoid map does not. */
const FACE_BONES = ["leftEye", "rightEye", "jaw"];

export async function loadGltf(path) {
  const loader = new GLTFLoader()
    .register(() => ({ name: "blank textures", loadTexture: async () => new Texture() })) // Node decodes no images.
    .register((parser) => new VRMLoaderPlugin(parser))
    .register((parser) => new VRMAnimationLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(await readFile(path)).buffer, "");
}

/** A VRM of either version, facing +Z. Moving the group moves the figure. */
export class Avatar extends Group {
  /** Each humanoid bone's node, its name in the file, and what undoes its rotation in the world at rest. */
  #bones;

  constructor({ parser, userData: { vrm } }) {
    super();
    this.vrm = vrm;
    VRMUtils.rotateVRM0(vrm);
    this.add(vrm.scene);
    const body = Object.entries(vrm.humanoid.rawHumanBones).filter(([bone]) => !FACE_BONES.includes(bone));
    this.#bones = body.map(([, { node }]) => ({
      node,
      name: parser.json.nodes[parser.associations.get(node).nodes].name,
      fromRest: node.getWorldQuaternion(new Quaternion()).invert(),
    }));
  }

  /**
   * `bones` has each one's `position` and `turn` from rest in the world, by its node's name. `expressions` has each
   * one's weight, and `vertices` the skins' points in the world. The gaze, constraints and springs are not applied,
   * since mocapd leaves them out.
   */
  pose() {
    this.vrm.humanoid.update();
    this.vrm.expressionManager?.update();
    this.updateMatrixWorld(true);
    const bones = this.#bones.map(({ node, name, fromRest }) => {
      const position = node.getWorldPosition(new Vector3()).toArray();
      const turn = node.getWorldQuaternion(new Quaternion()).multiply(fromRest).toArray();
      return [name, { position, turn }];
    });
    const expressions = this.vrm.expressionManager?.expressions ?? [];
    return {
      bones: Object.fromEntries(bones),
      expressions: Object.fromEntries(expressions.map(({ expressionName, weight }) => [expressionName, weight])),
      vertices: this.getObjectsByProperty("isSkinnedMesh", true).flatMap(verticesOf),
    };
  }
}

function verticesOf(mesh) {
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, index) =>
    mesh.localToWorld(mesh.getVertexPosition(index, new Vector3())).toArray(),
  );
}
