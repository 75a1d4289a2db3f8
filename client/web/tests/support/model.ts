import { crc32, deflateSync } from "node:zlib";
import type { Vec3 } from "mocapd";
import { BODY, JOINTS, type Node } from "./clips.js";

/** A picture of one pixel. */
function png(red: number, green: number, blue: number): Buffer {
  const chunk = (type: string, data: Buffer) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.of(0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0)),
    chunk("IDAT", deflateSync(Buffer.of(0, red, green, blue))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function nodesOf([name, offset, ...below]: Node): object[] {
  const joints = below.filter(([child]) => child);
  const children = joints.map(([child]) => JOINTS.indexOf(child));
  return [{ name, translation: offset.split(" ").map(Number), children }, ...joints.flatMap(nodesOf)];
}

/**
 * A .glb for the clips' skeleton, whose whole skin is a triangle around one joint, with a pure green texture.
 * Its morph target `slide` moves the triangle by `slide`, in metres. Its animation takes that from 0 to 1 in 2 s.
 */
export function greenPatch(joint: string, slide: Vec3 = [0, 0, 0]): Buffer {
  const thrice = (...values: number[]) => [...values, ...values, ...values];
  const parts = [
    Float32Array.of(-0.2, -0.15, 0, 0.2, -0.15, 0, 0, 0.25, 0),
    Float32Array.from(thrice(0.5, 0.5)),
    Uint8Array.from(thrice(JOINTS.indexOf(joint), 0, 0, 0)),
    Float32Array.from(thrice(1, 0, 0, 0)),
    Float32Array.from(thrice(...slide)),
    Float32Array.of(0, 1, 2),
    Float32Array.of(0, 0.5, 1),
  ].map(({ buffer }): Buffer => Buffer.from(buffer));
  parts.push(png(0, 255, 0));
  const binary = Buffer.concat(parts);
  const [FLOAT, BYTE] = [5126, 5121];
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0, JOINTS.length] }],
    nodes: [...nodesOf(BODY), { mesh: 0, skin: 0 }],
    skins: [{ joints: [...JOINTS.keys()] }],
    meshes: [
      {
        primitives: [
          {
            attributes: { POSITION: 0, TEXCOORD_0: 1, JOINTS_0: 2, WEIGHTS_0: 3 },
            targets: [{ POSITION: 4 }],
            material: 0,
          },
        ],
        extras: { targetNames: ["slide"] },
      },
    ],
    animations: [
      {
        samplers: [{ input: 5, output: 6 }],
        channels: [{ sampler: 0, target: { node: JOINTS.length, path: "weights" } }],
      },
    ],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
    textures: [{ source: 0 }],
    images: [{ bufferView: 7, mimeType: "image/png" }],
    accessors: [
      { type: "VEC3", componentType: FLOAT, min: [-0.2, -0.15, 0], max: [0.2, 0.25, 0] },
      { type: "VEC2", componentType: FLOAT },
      { type: "VEC4", componentType: BYTE },
      { type: "VEC4", componentType: FLOAT },
      { type: "VEC3", componentType: FLOAT, min: slide, max: slide },
      { type: "SCALAR", componentType: FLOAT, min: [0], max: [2] },
      { type: "SCALAR", componentType: FLOAT },
    ].map((accessor, bufferView) => ({ ...accessor, bufferView, count: 3 })),
    bufferViews: parts.map(({ length }, index) => ({
      buffer: 0,
      byteOffset: Buffer.concat(parts.slice(0, index)).length,
      byteLength: length,
    })),
    buffers: [{ byteLength: binary.length }],
  });

  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
  const chunk = (type: string, data: Buffer, padding: number) => {
    const padded = Buffer.concat([data, Buffer.alloc(-data.length & 3, padding)]);
    return Buffer.concat([word(padded.length), Buffer.from(type), padded]);
  };
  const chunks = Buffer.concat([chunk("JSON", Buffer.from(json), 0x20), chunk("BIN\0", binary, 0)]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + chunks.length), chunks]);
}

/** Whether a colour on the screen is that of `greenPatch`, in any light. */
export function isGreen([red, green, blue]: number[]): boolean {
  return green > 100 && green > 2 * Math.max(red, blue);
}
