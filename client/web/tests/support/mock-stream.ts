// A socket and a clock that a test drives, with messages that flatc writes and reads from the schema.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { Subscriber, type ServerOptions, type Subscription, type Vicinity } from "mocapd";
import { ROOT } from "./server.js";

export interface Request {
  body_type: string;
  body: { vicinity?: Vicinity; characters?: string[] };
}

/** Gives what flatc writes as `output` when it converts `contents`. */
function flatc(options: string[], input: string, contents: string | Uint8Array, output: string): Buffer {
  const cwd = mkdtempSync(join(tmpdir(), "mocapd-flatc-"));
  try {
    writeFileSync(join(cwd, input), contents);
    const inputs = input.endsWith(".bin") ? ["--", input] : [input];
    execFileSync("flatc", [...options, "--size-prefixed", join(ROOT, "schemas/stream.fbs"), ...inputs], { cwd });
    return readFileSync(join(cwd, output));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function write(type: string, body: object): Buffer {
  return flatc(["--binary"], "message.json", JSON.stringify({ body_type: type, body, run_id: 1 }), "message.bin");
}

export function read(bytes: Uint8Array): Request {
  const text = flatc(["--json", "--strict-json", "--raw-binary"], "message.bin", bytes, "message.json");
  return JSON.parse(text.toString()) as Request;
}

const ZERO = { x: 0, y: 0, z: 0 };
const options = { format: "Local" };

export const welcome = (knowsVicinity: boolean) =>
  write("Welcome", { tick_rate: 60, options, knows_vicinity: knowsVicinity });

/** Of a character with one joint. */
export const description = (character: number, view: number, name: string) =>
  write("Description", {
    ...{ character, view, name, options, revision: 1, tick_rate: 60 },
    joints: [{ name: "Hips", offset: ZERO, channels: [], bone: ZERO, box: { low: ZERO, high: ZERO } }],
    rest_pose: [{ position: ZERO, rotation: { ...ZERO, w: 1 } }],
  });

export const frame = (character: number, view: number) =>
  write("Frame", { character, view, revision: 1, values: [0, 0, 0, 0, 0, 0, 1] });

class MockSocket extends EventTarget {
  readonly sent: Uint8Array[] = [];

  send(data: Uint8Array): void {
    this.sent.push(data);
  }

  close(): void {}

  happen(type: "open" | "close"): void {
    this.dispatchEvent(new Event(type));
  }

  deliver(...messages: Uint8Array[]): void {
    for (const bytes of messages) {
      this.dispatchEvent(Object.assign(new Event("message"), { data: new Uint8Array(bytes).buffer }));
    }
  }
}

/** A subscriber whose first socket is open. `sockets` gains one for each attempt. */
export function mockSubscriber(t: TestContext, subscription: Subscription = {}) {
  const sockets: MockSocket[] = [];
  const WebSocket = class extends MockSocket {
    constructor() {
      super();
      sockets.push(this);
    }
  } as unknown as ServerOptions["WebSocket"];
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  const subscriber = new Subscriber({ url: "http://127.0.0.1:1/", WebSocket, ...subscription });
  sockets[0].happen("open");
  return { subscriber, sockets, socket: sockets[0] };
}
