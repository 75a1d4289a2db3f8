import { Builder } from "flatbuffers";
import { AXES, BODIES, FILE_IDENTIFIER, FORMATS, type Subscription } from "./messages.js";

/** Throws a RangeError for options that the message cannot hold. The server judges the rest. */
export function encodeSubscribe(subscription: Subscription, token?: string, allowAbsent = false): Uint8Array {
  const { format = "local", axes = "right_handed_y_up", metresPerUnit = 1, rateDivisor = 1 } = subscription;
  if (!Number.isInteger(rateDivisor) || rateDivisor < 1 || rateDivisor > 0xffff) {
    throw new RangeError(`rateDivisor must be a whole number from 1 to 65535, but is ${rateDivisor}`);
  }
  const builder = new Builder(256);
  const characters = addNames(builder, subscription.characters ?? []);
  const joints = addNames(builder, subscription.joints ?? []);
  const secret = builder.createString(token);

  builder.startObject(6);
  builder.addFieldInt8(0, enumValue("format", FORMATS, format), 0);
  builder.addFieldInt8(1, enumValue("axes", AXES, axes), 0);
  builder.addFieldFloat64(2, metresPerUnit, 1);
  builder.addFieldInt16(3, rateDivisor, 1);
  builder.addFieldOffset(4, joints, 0);
  builder.addFieldInt8(5, subscription.packedRotations ? 1 : 0, 0);
  const options = builder.endObject();

  builder.startObject(6);
  builder.addFieldOffset(0, characters, 0);
  builder.addFieldOffset(1, options, 0);
  builder.addFieldOffset(4, secret, 0);
  builder.addFieldInt8(5, allowAbsent ? 1 : 0, 0);
  return finish(builder, "subscribe");
}

export function encodeDescribe(view: number): Uint8Array {
  const builder = new Builder(64);
  builder.startObject(2);
  builder.addFieldInt32(0, view, 0);
  return finish(builder, "describe");
}

export function encodePing(): Uint8Array {
  const builder = new Builder(64);
  builder.startObject(2);
  return finish(builder, "ping");
}

function enumValue(option: string, names: readonly string[], name: string): number {
  if (!names.includes(name)) throw new RangeError(`${option} must be one of ${names.join(", ")}, but is ${name}`);
  return names.indexOf(name);
}

function addNames(builder: Builder, names: readonly string[]): number {
  const offsets = names.map((name) => builder.createString(name));
  builder.startVector(4, offsets.length, 4);
  for (const offset of offsets.reverse()) builder.addOffset(offset);
  return builder.endVector();
}

/** Ends the open table, and makes it the body of a message. */
function finish(builder: Builder, type: (typeof BODIES)[number]): Uint8Array {
  const body = builder.endObject();
  builder.startObject(3);
  builder.addFieldInt8(0, BODIES.indexOf(type), 0);
  builder.addFieldOffset(1, body, 0);
  builder.finishSizePrefixed(builder.endObject(), FILE_IDENTIFIER);
  return builder.asUint8Array();
}
