import assert from "node:assert/strict";
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Method, Params, Result, ServerOptions } from "mocapd";
import { WebSocket } from "ws";
import { present } from "./checks.js";
import { CLIPS } from "./clips.js";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const BIN = resolve(ROOT, process.env.MOCAPD_BUILD ?? "build", "bin");

/** Whatever runs clean-ups, as a test does. */
export interface Scope {
  after(cleanUp: () => unknown): void;
}

export interface StageSetup {
  /** Keys of the stage file. */
  stage?: object;
  token?: string;
  /** More files for the library, by their names. */
  files?: Record<string, string | Buffer>;
}

/** Paused at the start of three cuts, of 1, 2 and 1 s. */
export const ADA = {
  name: "ada",
  autoplay: false,
  playlist: {
    items: [
      { clip: "glide", in: 0, out: 1, label: "first" },
      { clip: "stand", in: 1, out: 3, label: "second" },
      { clip: "glide", in: 2, out: 3, label: "third" },
    ],
  },
};

/** Paused at the start of `glide`, where and as it was captured. */
export const GLIDER = { name: "ada", autoplay: false, playlist: { clip: "glide" } };

/** A real mocapd, and ways to look at it that do not go through the code under test. */
export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "mocapd-web-"));
  readonly #addresses: Record<string, string> = {};
  #process: ChildProcess | undefined;

  private constructor(private readonly token: string | undefined) {}

  static async start(scope: Scope, { stage, token, files = {} }: StageSetup = {}): Promise<Server> {
    const server = new Server(token);
    scope.after(async () => {
      await server.stop();
      rmSync(server.folder, { recursive: true });
    });
    mkdirSync(join(server.folder, "clips"));
    for (const [name, text] of Object.entries(CLIPS)) server.writeClip(name, text);
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(server.folder, "clips", name), contents);
    await server.run(stage);
    return server;
  }

  get url(): string {
    return this.#addresses.web;
  }

  get options(): ServerOptions {
    return { url: this.url, token: this.token, WebSocket };
  }

  writeClip(name: string, text: string): void {
    writeFileSync(join(this.folder, "clips", `${name}.bvh`), text);
  }

  async run(stage: object = {}): Promise<void> {
    const file = join(this.folder, "stage.json");
    const clips = Object.fromEntries(Object.keys(CLIPS).map((name) => [name, { units: "m", leading_t_pose: false }]));
    const ports = { stream: { port: 0 }, control: { port: 0 }, web: { port: 0 } };
    writeFileSync(
      file,
      JSON.stringify({ library: { folders: ["clips"], clips }, characters: [ADA], ...ports, ...stage }),
    );
    const child = spawn(join(BIN, "mocapd"), ["--config", file, "--log-level", "error"], {
      env: { ...process.env, MOCAPD_CONTROL_TOKEN: this.token },
      stdio: ["ignore", "pipe", "inherit"],
    });
    await once(child, "spawn");
    this.#process = child;
    child.on("exit", (code, signal) => {
      if (child.killed && code === 0) return;
      console.error(`mocapd ended with ${signal ?? code}`);
      process.exitCode = 1; // To throw here would skip the clean-ups.
    });
    const awaited = new Set(Object.keys(ports));
    for await (const line of createInterface(child.stdout)) {
      const [port, address] = line.split(/\s+/);
      this.#addresses[port] = address;
      if (awaited.delete(port) && awaited.size === 0) return;
    }
    assert.fail("mocapd ended before it opened its ports");
  }

  async stop(): Promise<void> {
    const child = this.#process;
    if (child?.exitCode === null && child.kill()) await once(child, "exit");
    this.#process = undefined;
  }

  /** Runs `action` while the server is frozen, with its sockets open. */
  async whileFrozen(action: () => Promise<void>): Promise<void> {
    const pid = present(this.#process?.pid);
    process.kill(pid, "SIGSTOP");
    await action().finally(() => process.kill(pid, "SIGCONT"));
  }

  /** Over the control port. */
  async call<M extends Method>(method: M, params?: Params<M>): Promise<Result<M>> {
    const [host, port] = this.#addresses.control.split(":");
    const socket = connect(Number(port), host);
    socket.write(
      `${JSON.stringify({ jsonrpc: "2.0", id: 0, method: "server.hello", params: { token: this.token } })}\n`,
    );
    socket.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    for await (const line of createInterface(socket)) {
      const reply = JSON.parse(line) as { id: number; result: Result<M>; error?: object };
      if (reply.id === 0) continue;
      socket.destroy();
      assert.equal(reply.error, undefined);
      return reply.result;
    }
    assert.fail("the control port closed");
  }

  async items(character = "ada") {
    return (await this.call("playlist.get", { character })).items;
  }

  async labels(character = "ada") {
    return (await this.items(character)).map(({ label, clip }) => label ?? clip);
  }

  async state(character = "ada") {
    const { characters } = await this.call("character.list");
    return characters.find(({ name }) => name === character) ?? assert.fail(`there is no ${character}`);
  }

  /** Each joint's position on the stream, as mocapctl reads it. */
  async worldPositions(character = "ada"): Promise<number[][]> {
    const options = ["--stream", this.#addresses.stream, "--format", "world", "--character", character];
    const { stdout } = await promisify(execFile)(join(BIN, "mocapctl"), [
      "watch",
      ...options,
      "--frames",
      "1",
      "--json",
    ]);
    const { joints } = JSON.parse(stdout) as { joints: Record<string, number[]> };
    return Object.values(joints).map((values) => values.slice(0, 3));
  }

  /** An address that leads to the web port of whichever run is the current one, since each has a new port. */
  async lastingUrl(scope: Scope): Promise<string> {
    const sockets = new Set<Socket>();
    const relay = createServer((near) => {
      const far = connect(Number(new URL(this.url).port), "127.0.0.1");
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        sockets.add(from);
        from.on("error", () => to.destroy()).pipe(to);
      }
    });
    scope.after(() => {
      relay.close();
      for (const socket of sockets) socket.destroy();
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(relay.address() as AddressInfo).port}/`;
  }
}
