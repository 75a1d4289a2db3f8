import { Builder } from "flatbuffers";
import { AXES, FILE_IDENTIFIER, FORMATS, type Subscription, type Vicinity } from "./messages.js";
import {
  Body,
  DescribeSlot,
  MessageSlot,
  OptionsSlot,
  PingSlot,
  SetVicinitySlot,
  SubscribeSlot,
} from "./slots.generated.js";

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

  startTable(builder, OptionsSlot);
  builder.addFieldInt8(OptionsSlot.format, enumValue("format", FORMATS, format), 0);
  builder.addFieldInt8(OptionsSlot.axes, enumValue("axes", AXES, axes), 0);
  builder.addFieldFloat64(OptionsSlot.metresPerUnit, metresPerUnit, 1);
  builder.addFieldInt16(OptionsSlot.rateDivisor, rateDivisor, 1);
  builder.addFieldOffset(OptionsSlot.joints, joints, 0);
  builder.addFieldInt8(OptionsSlot.packedRotations, subscription.packedRotations ? 1 : 0, 0);
  const options = builder.endObject();

  startTable(builder, SubscribeSlot);
  builder.addFieldOffset(SubscribeSlot.characters, characters, 0);
  builder.addFieldOffset(SubscribeSlot.options, options, 0);
  builder.addFieldOffset(SubscribeSlot.token, secret, 0);
  builder.addFieldInt8(SubscribeSlot.allowAbsent, allowAbsent ? 1 : 0, 0);
  addVicinity(builder, SubscribeSlot.vicinity, subscription.vicinity);
  return finish(builder, Body.subscribe);
}

export function encodeSetVicinity(vicinity: Vicinity | undefined): Uint8Array {
  const builder = new Builder(128);
  startTable(builder, SetVicinitySlot);
  addVicinity(builder, SetVicinitySlot.vicinity, vicinity);
  return finish(builder, Body.setVicinity);
}

export function encodeDescribe(view: number): Uint8Array {
  const builder = new Builder(64);
  startTable(builder, DescribeSlot);
  builder.addFieldInt32(DescribeSlot.view, view, 0);
  return finish(builder, Body.describe);
}

export function encodePing(): Uint8Array {
  const builder = new Builder(64);
  startTable(builder, PingSlot);
  return finish(builder, Body.ping);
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

/** A struct lies within its table, and the builder writes from back to front. */
function addVicinity(builder: Builder, slot: number, vicinity: Vicinity | undefined): void {
  if (!vicinity) return;
  for (const value of [vicinity.radius, vicinity.z, vicinity.y, vicinity.x]) builder.addFloat64(value);
  builder.addFieldStruct(slot, builder.offset(), 0);
}

function startTable(builder: Builder, slots: Record<string, number>): void {
  builder.startObject(Object.keys(slots).length);
}

/** Ends the open table, and makes it the body of a message. */
function finish(builder: Builder, type: (typeof Body)[keyof typeof Body]): Uint8Array {
  const body = builder.endObject();
  startTable(builder, MessageSlot);
  builder.addFieldInt8(MessageSlot.bodyType, type, 0);
  builder.addFieldOffset(MessageSlot.body, body, 0);
  builder.finishSizePrefixed(builder.endObject(), FILE_IDENTIFIER);
  return builder.asUint8Array();
}
