import {
  AXES,
  CHANNELS,
  ERROR_CODES,
  FILE_IDENTIFIER,
  FORMATS,
  PLAY_STATES,
  SCALE_MEANINGS,
  type Description,
  type Frame,
  type Joint,
  type Message,
  type StreamOptions,
  type Transform,
  type Vec3,
} from "./messages.js";
import {
  Body,
  DescriptionSlot,
  ErrorSlot,
  FarewellSlot,
  FragmentSlot,
  FrameSlot,
  JointSlot,
  MessageSlot,
  OptionsSlot,
  PongSlot,
  WelcomeSlot,
} from "./slots.generated.js";
import { malformed, Table } from "./table.js";

const MAX_MESSAGE_BYTES = 4 << 20;
const MAX_JOINTS = 2048;
const IDENTIFIER = new DataView(new TextEncoder().encode(FILE_IDENTIFIER).buffer).getUint32(0);

/** Reads one size-prefixed message. A frame's `values` and `curves` may share the memory of `bytes`. */
export function decodeMessage(bytes: Uint8Array): Message {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length > MAX_MESSAGE_BYTES + 4) malformed("it is larger than 4 MiB");
  if (bytes.length < 12 || data.getUint32(8) !== IDENTIFIER) malformed("it is not a message of mocapd");
  if (data.getUint32(0, true) !== bytes.length - 4) malformed("its size is not what its prefix says");
  try {
    const message = Table.at(data, 4);
    const body = message.table(MessageSlot.body);
    const runId = runIdText(message.int64(MessageSlot.runId));
    return { runId, body: body && readBody(message.uint8(MessageSlot.bodyType), body) };
  } catch (error) {
    if (error instanceof RangeError) malformed("it points outside itself");
    throw error;
  }
}

/** Reads messages that lie back to back. */
export function* decodeMessages(bytes: Uint8Array): Generator<Message> {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let start = 0; start < bytes.length;) {
    const end = start + 4 > bytes.length ? bytes.length : start + 4 + data.getUint32(start, true);
    yield decodeMessage(bytes.subarray(start, end));
    start = end;
  }
}

let lastRun = { id: 0n, text: "0".repeat(16) }; // Formatting it would cost more than the rest of a frame.

function runIdText(id: bigint): string {
  if (id !== lastRun.id) lastRun = { id, text: BigInt.asUintN(64, id).toString(16).padStart(16, "0") };
  return lastRun.text;
}

function readBody(type: number, table: Table): Message["body"] {
  switch (type) {
    case Body.frame:
      return readFrame(table);
    case Body.description:
      return readDescription(table);
    case Body.welcome:
      return {
        type: "welcome",
        serverVersion: table.string(WelcomeSlot.serverVersion) ?? "",
        tickRate: table.float64(WelcomeSlot.tickRate),
        options: readOptions(table.table(WelcomeSlot.options)),
        epochUnixNs: table.int64(WelcomeSlot.epochUnixNs),
        ...(table.uint8(WelcomeSlot.knowsVicinity) !== 0 && { knowsVicinity: true }),
      };
    case Body.pong:
      return {
        type: "pong",
        clientTimeNs: table.int64(PongSlot.clientTimeNs),
        receivedNs: table.int64(PongSlot.receivedNs),
        sentNs: table.int64(PongSlot.sentNs),
      };
    case Body.error:
      return {
        type: "error",
        code: ERROR_CODES[table.uint16(ErrorSlot.code)] ?? "unspecified",
        message: table.string(ErrorSlot.message) ?? "",
      };
    case Body.farewell:
      return {
        type: "farewell",
        characters: table.list(FarewellSlot.characters, 4, (data, at) => data.getUint32(at, true)) ?? [],
      };
    case Body.fragment:
      if (table.uint16(FragmentSlot.index) >= table.uint16(FragmentSlot.count)) {
        malformed("its fragment is beyond the last");
      }
      return undefined;
    default:
      return undefined;
  }
}

function readOptions(table: Table | undefined): StreamOptions {
  return {
    format: FORMATS[table?.uint8(OptionsSlot.format) ?? 0] ?? malformed("its format is unknown"),
    axes: AXES[table?.uint8(OptionsSlot.axes) ?? 0] ?? malformed("its axes are unknown"),
    metresPerUnit: table?.float64(OptionsSlot.metresPerUnit, 1) ?? 1,
    rateDivisor: table?.uint16(OptionsSlot.rateDivisor, 1) ?? 1,
    packedRotations: Boolean(table?.uint8(OptionsSlot.packedRotations)),
  };
}

function readVec3(data: DataView, at: number): Vec3 {
  return [data.getFloat32(at, true), data.getFloat32(at + 4, true), data.getFloat32(at + 8, true)];
}

function readTransform(data: DataView, at: number): Transform {
  return { position: readVec3(data, at), rotation: [...readVec3(data, at + 12), data.getFloat32(at + 24, true)] };
}

function readBox(data: DataView, at: number): Joint["box"] {
  return { low: readVec3(data, at), high: readVec3(data, at + 12) };
}

function readJoint(table: Table, index: number): Joint {
  const incomplete = () => malformed(`joint ${index} is incomplete`);
  const parent = table.int32(JointSlot.parent, -1);
  if (parent < -1 || parent >= index) malformed(`joint ${index} does not come after its parent`);
  return {
    name: table.string(JointSlot.name) ?? incomplete(),
    parent,
    offset: table.struct(JointSlot.offset, readVec3) ?? incomplete(),
    endSite: table.struct(JointSlot.endSite, readVec3),
    channels:
      table.list(JointSlot.channels, 1, (data, at) => CHANNELS[data.getUint8(at)] ?? incomplete()) ?? incomplete(),
    bone: table.struct(JointSlot.bone, readVec3) ?? incomplete(),
    box: table.struct(JointSlot.box, readBox) ?? incomplete(),
  };
}

function readHumanoid(description: Table, jointCount: number): string[] | undefined {
  const bones = description.strings(DescriptionSlot.humanoid);
  if (!bones?.length) return undefined;
  if (bones.length !== jointCount) malformed("its humanoid bones are not one for each joint");
  return bones;
}

function readDescription(table: Table): Description {
  const joints = table.list(DescriptionSlot.joints, 4, (data, at) => Table.at(data, at)) ?? [];
  if (joints.length === 0 || joints.length > MAX_JOINTS) malformed(`it describes ${joints.length} joints`);
  const restPose = table.list(DescriptionSlot.restPose, 28, readTransform) ?? [];
  const tPose = table.list(DescriptionSlot.tPose, 28, readTransform);
  if (restPose.length !== joints.length || (tPose && tPose.length !== joints.length)) {
    malformed("its poses do not fit its joints");
  }
  return {
    type: "description",
    view: table.uint32(DescriptionSlot.view),
    character: table.uint32(DescriptionSlot.character),
    name: table.string(DescriptionSlot.name) ?? malformed("its character has no name"),
    revision: table.uint32(DescriptionSlot.revision),
    options: readOptions(table.table(DescriptionSlot.options)),
    tickRate: table.float64(DescriptionSlot.tickRate),
    metresPerUnit: table.float64(DescriptionSlot.metresPerUnit, 1),
    axes: AXES[table.uint8(DescriptionSlot.axes)] ?? malformed("its axes are unknown"),
    scaleMeaning: SCALE_MEANINGS[table.uint8(DescriptionSlot.scaleMeaning)],
    scaleLabel: table.string(DescriptionSlot.scaleLabel),
    joints: joints.map(readJoint),
    restPose,
    tPose,
    epochUnixNs: table.int64(DescriptionSlot.epochUnixNs),
    model: table.string(DescriptionSlot.model),
    curves: table.strings(DescriptionSlot.curves),
    humanoid: readHumanoid(table, joints.length),
  };
}

function readOrigin(data: DataView, at: number): [number, number] {
  return [data.getFloat64(at, true), data.getFloat64(at + 8, true)];
}

function readFrame(table: Table): Frame {
  const values = table.floats(FrameSlot.values) ?? malformed("its frame has no values");
  const words = table.list(FrameSlot.rotations, 2, (data, at) => data.getUint16(at, true));
  const contacts = table.uint8(FrameSlot.contacts);
  const origin = table.struct(FrameSlot.origin, readOrigin) ?? [0, 0];
  const curves = table.floats(FrameSlot.curves);
  const sum = origin[0] + origin[1] + sumOf(values) + (curves ? sumOf(curves) : 0);
  if (!Number.isFinite(sum)) malformed("its frame has a value that is not finite");
  const showTime = table.struct(FrameSlot.showTime, (data, at) => data.getFloat64(at, true));
  if (!Number.isFinite(showTime ?? 0)) malformed("its frame has a show time that is not finite");
  return {
    type: "frame",
    view: table.uint32(FrameSlot.view),
    character: table.uint32(FrameSlot.character),
    revision: table.uint32(FrameSlot.revision),
    tick: table.number64(FrameSlot.tick),
    time: table.number64(FrameSlot.timeNs) / 1e9,
    playhead: table.float64(FrameSlot.playhead),
    pass: table.number64(FrameSlot.passIndex),
    item: table.number64(FrameSlot.item),
    state: PLAY_STATES[table.uint8(FrameSlot.state)],
    contacts: { leftFoot: (contacts & 1) !== 0, rightFoot: (contacts & 2) !== 0 },
    jump: table.uint8(FrameSlot.jump) !== 0,
    jumpCount: table.uint32(FrameSlot.jumpCount),
    origin,
    values: words?.length ? unpack(values, words) : values,
    curves,
    showTime,
  };
}

function sumOf(values: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; ++index) sum += values[index];
  return sum;
}

/** Joins positions and 48-bit quaternions into seven values a joint. */
function unpack(positions: Float32Array, words: number[]): Float32Array {
  if (words.length !== positions.length || words.length % 3 !== 0) malformed("its rotations do not fit its positions");
  const values = new Float32Array((words.length / 3) * 7);
  for (let from = 0, to = 0; from < words.length; from += 3, to += 7) {
    const largest = (words[from] >> 15) + 2 * (words[from + 1] >> 15);
    let remainder = 1;
    for (let i = 0; i < 3; ++i) {
      const component = ((words[from + i] & 0x7fff) - 16383) / (16383 * Math.SQRT2);
      values[to + i] = positions[from + i];
      values[to + 3 + (i < largest ? i : i + 1)] = component;
      remainder -= component * component;
    }
    values[to + 3 + largest] = Math.sqrt(Math.max(remainder, 0));
  }
  return values;
}
