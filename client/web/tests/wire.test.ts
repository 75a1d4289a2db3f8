// The recorded messages that every client must read alike.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Builder } from "flatbuffers";
import { decodeMessage, decodeMessages, MocapdError, Pose, Track, type Description, type Frame } from "mocapd";
import { Matrix4, Quaternion, Vector3 } from "three";
import { DescriptionSlot, MessageSlot } from "../package/src/slots.generated.js";
import { Table } from "../package/src/table.js";
import { assertNear, assertSameRotation, present } from "./support/checks.js";
import { ROOT } from "./support/server.js";

type Fields = Record<string, unknown>;

interface Recorded extends Fields {
  type: string;
  run_id: string;
}

function cases<Json>(folder: string): { name: string; bytes: Uint8Array; json: Json }[] {
  const path = join(ROOT, "tests/wire", folder);
  const names = readdirSync(path).flatMap((file) => (file.endsWith(".bin") ? file.slice(0, -4) : []));
  assert(names.length > 0);
  return names.map((name) => ({
    name,
    bytes: new Uint8Array(readFileSync(join(path, `${name}.bin`))),
    json: JSON.parse(readFileSync(join(path, `${name}.json`), "utf8")) as Json,
  }));
}

const snakeCase = (name: string) => name.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
const ENUMS = ["type", "format", "axes", "scaleMeaning", "state", "code"];

/** Every field that was decoded must be what the recording says under the schema's name for it. */
function assertFields(actual: unknown, expected: unknown, tolerance: number, key = ""): void {
  if (ENUMS.includes(key)) assert.equal(actual, typeof expected === "string" ? snakeCase(expected) : undefined, key);
  else if (key === "rotation") assertSameRotation(actual as number[], expected as number[], tolerance);
  else if (typeof actual === "number") assertNear([actual], [expected as number], tolerance);
  else if (typeof actual === "bigint") assert.equal(String(actual), expected, key);
  else if (typeof actual !== "object" || actual === null) assert.equal(actual ?? null, expected ?? null, key);
  else {
    if (Array.isArray(actual)) assert.equal(actual.length, (expected as unknown[]).length, key);
    for (const [name, value] of Object.entries(actual)) {
      assertFields(value, (expected as Fields)[snakeCase(name)], tolerance, name);
    }
  }
}

function assertFrame(description: Description, frame: Frame, expected: Recorded, tolerance: number): void {
  const { values, curves, ...fields } = frame;
  const contacts = expected.contacts as number;
  const renamed = {
    time: Number(expected.time_ns) / 1e9,
    pass: expected.pass_index,
    contacts: { left_foot: Boolean(contacts & 1), right_foot: Boolean(contacts & 2) },
    origin: expected.origin ?? [0, 0],
  };
  assertFields(fields, { ...expected, ...renamed }, tolerance);
  assert.equal(frame.showTime, expected.show_time ?? undefined);
  if (!expected.rotations && !expected.quaternions) assertNear(values, expected.values as number[], tolerance);
  (expected.quaternions as number[][] | undefined)?.forEach((quaternion, joint) => {
    assertSameRotation(values.subarray(7 * joint + 3, 7 * joint + 7), quaternion, tolerance);
  });

  const pose = new Pose(description).setFrame(frame);
  const expectedCurves = (expected.curves ?? []) as number[];
  assertNear(curves ?? [], expectedCurves, tolerance);
  assertNear(
    (description.curves ?? []).map((name) => present(pose.curve(name))),
    expectedCurves,
    tolerance,
  );

  const world: Matrix4[] = [];
  description.joints.forEach(({ parent }, joint) => {
    const position = new Vector3().fromArray(pose.values, 7 * joint);
    const rotation = new Quaternion().fromArray(pose.values, 7 * joint + 3);
    world[joint] = new Matrix4().compose(position, rotation, new Vector3(1, 1, 1));
    if (pose.space === "local" && parent >= 0) world[joint].premultiply(world[parent]);
    world[joint].decompose(position, rotation, new Vector3());
    assertNear(position.toArray(), (expected.world_positions as number[][])[joint], tolerance);
    assertSameRotation(rotation.toArray(), (expected.world_rotations as number[][])[joint], tolerance);
  });
}

for (const { name, bytes, json } of cases<{ tolerance: number; messages: Recorded[] }>("valid")) {
  if (json.messages.some(({ type }) => type === "Fragment")) continue; // Only UDP carries those.
  test(`reads ${name}`, () => {
    const messages = [...decodeMessages(bytes)];
    const descriptions = new Map<number, Description>();
    assert.equal(messages.length, json.messages.length);
    messages.forEach(({ runId, body }, index) => {
      const expected = json.messages[index];
      assert.equal(BigInt(`0x${runId}`), BigInt(expected.run_id));
      if (expected.type === "Unknown") return assert.equal(body, undefined);
      if (body?.type === "description") descriptions.set(body.view, body);
      if (body?.type === "frame") assertFrame(present(descriptions.get(body.view)), body, expected, json.tolerance);
      else assertFields(present(body), expected, json.tolerance);
    });
  });
}

for (const { name, bytes, json } of cases<{ good_messages: number }>("malformed")) {
  test(`refuses ${name}`, () => {
    let good = 0;
    let track: Track | undefined;
    const readAll = () => {
      for (const { body } of decodeMessages(bytes)) {
        if (body?.type === "description") track = new Track(body, "time");
        if (body?.type === "frame") present(track).add(body);
        ++good;
      }
    };
    assert.throws(readAll, { name: "MocapdError", kind: "malformed" });
    assert.equal(good, json.good_messages);
  });
}

function recorded(name: string): Uint8Array {
  return present(cases("valid").find((each) => each.name === name)).bytes;
}

function humanoidIn(bytes: Uint8Array): string[] | undefined {
  const bodies = [...decodeMessages(bytes)].map(({ body }) => body);
  return present(bodies.find((body) => body?.type === "description")).humanoid;
}

/** The recording `humanoid`, with its list of five bones cut short. */
function withBoneCount(count: number): Uint8Array {
  const bytes = recorded("humanoid");
  const data = new DataView(bytes.buffer);
  const afterWelcome = 4 + data.getUint32(0, true);
  const description = present(Table.at(data, afterWelcome + 4).table(MessageSlot.body));
  const list = present(description.struct(DescriptionSlot.humanoid, (_, at) => at + data.getUint32(at, true)));
  data.setUint32(list, count, true);
  return bytes;
}

test("a description has a humanoid bone for each joint, or none at all", () => {
  assert.deepEqual(humanoidIn(recorded("humanoid")), ["Hips", "Spine", "", "LeftUpperLeg", ""]);
  assert.equal(humanoidIn(recorded("local")), undefined);
  assert.equal(humanoidIn(withBoneCount(0)), undefined);
  assert.throws(() => humanoidIn(withBoneCount(4)), { kind: "malformed", message: /not one for each joint/ });
});

test("reads messages that are not aligned in memory", () => {
  const bytes = recorded("local");
  assert.deepEqual([...decodeMessages(Uint8Array.of(0, ...bytes).subarray(1))], [...decodeMessages(bytes)]);
});

for (const recording of ["every_field", "curves", "humanoid"]) {
  test(`a damaged byte anywhere in ${recording} is either read or refused as malformed`, () => {
    const bytes = recorded(recording);
    let refused = 0;
    for (let start = 0, end; start < bytes.length; start = end) {
      end = start + 4 + new DataView(bytes.buffer).getUint32(start, true);
      for (let at = 0; at < end - start; ++at) {
        const damaged = bytes.slice(start, end);
        damaged[at] ^= 0xa5;
        try {
          decodeMessage(damaged);
        } catch (error) {
          assert(error instanceof MocapdError && error.kind === "malformed", String(error));
          ++refused;
        }
      }
    }
    assert(refused > 100);
  });
}

test("names that all point at one long text are refused before they are decoded", () => {
  const builder = new Builder();
  const text = builder.createString("x".repeat(1000));
  builder.startVector(4, 1000, 4);
  for (let entry = 0; entry < 1000; ++entry) builder.addOffset(text);
  const names = builder.endVector();
  builder.startObject(1);
  builder.addFieldOffset(0, names, 0);
  builder.finish(builder.endObject());
  const table = Table.at(new DataView(builder.asUint8Array().slice().buffer), 0);
  assert.throws(() => table.strings(0), { kind: "malformed" });
});
