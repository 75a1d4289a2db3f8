import { Emitter } from "./emitter.js";
import { MocapdError } from "./error.js";
import type { InputChangedEvent, LayersChangedEvent } from "./layers.js";
import { Link, type ConnectionStatus, type ServerOptions } from "./link.js";
import type { Method, Params, Result } from "./methods.js";
import type { ShowEvent, Snapshot, StageEvent } from "./stage.js";
import type { SteeringChangedEvent } from "./steering.js";

export interface ControlOptions extends ServerOptions {
  /** Subscribes to events on each connection. */
  events?: boolean;
  /** For a call, counting its wait for a connection. 30 s by default. */
  timeoutMs?: number;
}

export interface ControlEvents {
  status: ConnectionStatus;
  /** The stage as it is when a connection starts. Events that came to pass before it are not sent. */
  snapshot: Snapshot;
  event: StageEvent;
  /** Each of these comes as `event` too, so that the numbers there have no gaps. */
  show: ShowEvent;
  /** This comes as `event` too. */
  layers: LayersChangedEvent;
  /** This comes as `event` too. */
  input: InputChangedEvent;
  /** This comes as `event` too. */
  steering: SteeringChangedEvent;
}

interface PendingCall {
  /** Until it is sent. */
  line: string | undefined;
  resolve(result: unknown): void;
  reject(error: MocapdError): void;
  timer: ReturnType<typeof setTimeout>;
}

interface Incoming {
  id?: number | null;
  result?: unknown;
  error?: { message: string; data?: MocapdError["data"] & { kind?: string } };
  method?: string;
  params?: StageEvent | ShowEvent | LayersChangedEvent | InputChangedEvent | SteeringChangedEvent;
}

const MAX_PENDING_CALLS = 8192;
const MAX_LINE_BYTES = 6 << 20;

/** Calls the control protocol's methods and hears its events. It connects again whenever it loses the server. */
export class ControlClient extends Emitter<ControlEvents> {
  readonly #link: Link;
  readonly #options: ControlOptions;
  readonly #pending = new Map<number, PendingCall>();
  #lastId = 0;

  constructor(options: ControlOptions) {
    super();
    this.#options = options;
    this.#link = new Link(options, "control", {
      opened: () => this.#greet(),
      received: (data) => this.#receive(data),
      changed: (status) => this.#changed(status),
    });
  }

  get status(): ConnectionStatus {
    return this.#link.status;
  }

  /**
   * Rejects with a `MocapdError`. A call waits for a connection, but is never sent twice: after `disconnected` or
   * `timeout` it may or may not have run.
   */
  call<M extends Method>(
    method: M,
    ...[params]: Record<string, never> extends Params<M> ? [params?: Params<M>] : [params: Params<M>]
  ): Promise<Result<M>> {
    return new Promise((resolve, reject) => {
      if (this.status.state === "closed") throw this.status.error ?? closedError();
      if (this.#pending.size >= MAX_PENDING_CALLS) {
        throw new MocapdError("limit", `${MAX_PENDING_CALLS} calls are waiting already`);
      }
      const call = this.#enqueue(method, params, resolve, reject);
      if (this.status.state === "connected") this.#send(call);
    });
  }

  close(): void {
    this.#link.close();
  }

  #enqueue<M extends Method>(
    method: M,
    params: Params<M> | undefined,
    resolve: (result: Result<M>) => void,
    reject: PendingCall["reject"],
  ): PendingCall {
    const id = ++this.#lastId;
    const line = JSON.stringify({ jsonrpc: "2.0", id, method, params });
    // The server could not tell which call it refused. A UTF-16 unit takes at most three bytes.
    if (3 * line.length > MAX_LINE_BYTES && new TextEncoder().encode(line).length > MAX_LINE_BYTES) {
      throw new MocapdError("invalid_request", "the call is larger than 6 MiB");
    }
    const call = { line, resolve, reject, timer: setTimeout(() => this.#expire(id), this.#options.timeoutMs ?? 30e3) };
    this.#pending.set(id, call);
    return call;
  }

  #send(call: PendingCall): void {
    if (call.line !== undefined) this.#link.send(call.line);
    call.line = undefined;
  }

  #take(id: number): PendingCall | undefined {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    clearTimeout(call?.timer);
    return call;
  }

  #expire(id: number): void {
    const call = this.#take(id);
    if (call?.line !== undefined) return call.reject(new MocapdError("timeout", "the server cannot be reached"));
    const error = new MocapdError("timeout", "the server did not answer in time");
    call?.reject(error);
    this.#link.fail(error); // Calls run in order, so all later ones would be stuck too.
  }

  /** With callbacks and not promises, so that the snapshot is announced before the events that follow it. */
  #greet(): void {
    const fail = (error: MocapdError) => {
      if (error !== this.status.error && this.status.state !== "closed") this.#link.fail(error);
    };
    const greeted = () => {
      if (this.#options.events) {
        this.#send(this.#enqueue("events.subscribe", undefined, (snapshot) => this.emit("snapshot", snapshot), fail));
      }
      this.#link.establish();
    };
    this.#send(this.#enqueue("server.hello", { token: this.#options.token }, greeted, fail));
  }

  #changed(status: ConnectionStatus): void {
    for (const [id, call] of this.#pending) {
      const lost = status.state === "closed" || (status.state === "connecting" && call.line === undefined);
      if (lost) this.#take(id)?.reject(status.error ?? closedError());
      else if (status.state === "connected") this.#send(call);
    }
    this.emit("status", status);
  }

  #receive(data: unknown): void {
    const message = parse(data);
    if (!message)
      return this.#link.fail(new MocapdError("malformed", "the server sent something that is not JSON-RPC"));
    const { id, error, result, method, params } = message;
    const { kind = "internal", ...details } = error?.data ?? {};
    const refusal = error && new MocapdError(kind, error.message, details);
    if (typeof id === "number") {
      const call = this.#take(id);
      if (refusal) call?.reject(refusal);
      else call?.resolve(result);
    } else if (refusal) {
      this.#link.fail(refusal);
    } else if (method === "event" && params) {
      this.emit("event", params as StageEvent);
      if (params.type === "cue.fired" || params.type === "show.changed") this.emit("show", params);
      if (params.type === "layers.changed") this.emit("layers", params);
      if (params.type === "input.changed") this.emit("input", params);
      if (params.type === "steering.changed") this.emit("steering", params);
    }
  }
}

function closedError(): MocapdError {
  return new MocapdError("disconnected", "the client is closed");
}

function parse(data: unknown): Incoming | undefined {
  try {
    const message: unknown = typeof data === "string" ? JSON.parse(data) : undefined;
    return typeof message === "object" && message !== null ? message : undefined;
  } catch {
    return undefined;
  }
}
