// Written by scripts/write_slots.py from schemas/stream.fbs. Do not edit.

export const Body = {
  none: 0,
  subscribe: 1,
  unsubscribe: 2,
  describe: 3,
  ping: 4,
  challenge: 5,
  welcome: 6,
  description: 7,
  frame: 8,
  fragment: 9,
  pong: 10,
  error: 11,
  farewell: 12,
  setVicinity: 13,
} as const;

export const OptionsSlot = {
  format: 0,
  axes: 1,
  metresPerUnit: 2,
  rateDivisor: 3,
  joints: 4,
  packedRotations: 5,
} as const;

export const SubscribeSlot = {
  characters: 0,
  options: 1,
  cookie: 2,
  padding: 3,
  token: 4,
  allowAbsent: 5,
  vicinity: 6,
} as const;

export const SetVicinitySlot = {
  vicinity: 0,
  cookie: 1,
} as const;

export const UnsubscribeSlot = {
  cookie: 0,
} as const;

export const DescribeSlot = {
  view: 0,
  cookie: 1,
} as const;

export const PingSlot = {
  clientTimeNs: 0,
  cookie: 1,
} as const;

export const ChallengeSlot = {
  cookie: 0,
} as const;

export const WelcomeSlot = {
  serverVersion: 0,
  tickRate: 1,
  options: 2,
  lapseMs: 3,
  epochUnixNs: 4,
  knowsVicinity: 5,
} as const;

export const JointSlot = {
  name: 0,
  parent: 1,
  offset: 2,
  endSite: 3,
  channels: 4,
  bone: 5,
  box: 6,
} as const;

export const DescriptionSlot = {
  view: 0,
  character: 1,
  name: 2,
  revision: 3,
  options: 4,
  tickRate: 5,
  metresPerUnit: 6,
  axes: 7,
  scaleMeaning: 8,
  scaleLabel: 9,
  joints: 10,
  restPose: 11,
  tPose: 12,
  epochUnixNs: 13,
  model: 14,
  curves: 15,
  humanoid: 16,
} as const;

export const FrameSlot = {
  view: 0,
  character: 1,
  revision: 2,
  tick: 3,
  timeNs: 4,
  playhead: 5,
  passIndex: 6,
  item: 7,
  state: 8,
  contacts: 9,
  jump: 10,
  jumpCount: 11,
  origin: 12,
  values: 13,
  rotations: 14,
  curves: 15,
  showTime: 16,
} as const;

export const FragmentSlot = {
  messageId: 0,
  index: 1,
  count: 2,
  bytes: 3,
} as const;

export const PongSlot = {
  clientTimeNs: 0,
  receivedNs: 1,
  sentNs: 2,
} as const;

export const ErrorSlot = {
  code: 0,
  message: 1,
} as const;

export const FarewellSlot = {
  characters: 0,
} as const;

export const MessageSlot = {
  bodyType: 0,
  body: 1,
  runId: 2,
} as const;
