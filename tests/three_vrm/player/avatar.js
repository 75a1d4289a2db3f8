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
  #rawBones;
  #normalizedBones;

  constructor({ parser, userData: { vrm } }) {
    super();
    this.vrm = vrm;
    VRMUtils.rotateVRM0(vrm);
    this.add(vrm.scene);
    const { rawHumanBones, normalizedHumanBones } = vrm.humanoid;
    const bones = Object.keys(rawHumanBones).filter((bone) => !FACE_BONES.includes(bone));
    // The loader alters nodes' names, so they are taken from the file.
    const nameOf = (bone) => parser.json.nodes[parser.associations.get(rawHumanBones[bone].node).nodes].name;
    this.#rawBones = bones.map((bone) => atRest(nameOf(bone), rawHumanBones[bone].node));
    this.#normalizedBones = bones.map((bone) => atRest(nameOf(bone), normalizedHumanBones[bone].node));
  }

  /**
   * `bones` has each raw bone's `position` and `turn` from rest in the world, by its node's name, and `normalizedBones`
   * likewise. `expressions` has each one's weight, and `vertices` the skins' points in the world. The gaze, constraints
   * and springs are not applied, since mocapd leaves them out.
   */
  pose() {
    this.vrm.humanoid.update();
    this.vrm.expressionManager?.update();
    this.updateMatrixWorld(true);
    const expressions = this.vrm.expressionManager?.expressions ?? [];
    return {
      bones: Object.fromEntries(this.#rawBones.map(placeOf)),
      normalizedBones: Object.fromEntries(this.#normalizedBones.map(placeOf)),
      expressions: Object.fromEntries(expressions.map(({ expressionName, weight }) => [expressionName, weight])),
      vertices: this.getObjectsByProperty("isSkinnedMesh", true).flatMap(verticesOf),
    };
  }
}

function atRest(name, node) {
  return { name, node, fromRest: node.getWorldQuaternion(new Quaternion()).invert() };
}

function placeOf({ name, node, fromRest }) {
  const position = node.getWorldPosition(new Vector3()).toArray();
  const turn = node.getWorldQuaternion(new Quaternion()).multiply(fromRest).toArray();
  return [name, { position, turn }];
}

function verticesOf(mesh) {
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, index) =>
    mesh.localToWorld(mesh.getVertexPosition(index, new Vector3())).toArray(),
  );
}
