import { batch, computed, signal } from "@preact/signals";
import { ControlClient, MocapdError, Subscriber, type ServerOptions, type ServerStatus } from "mocapd";
import { Crowd } from "./crowd.js";
import { Notices } from "./notices.js";
import { coalesce, ignore } from "./tasks.js";

const STATUS_MS = 1000;
/** Silence is counted in looks and not in seconds, so that a page which was busy does not blame the server. */
const LOOK_MS = 250;
const MAX_SILENT_LOOKS = 6;
/** Frames a second. A faster stream is thinned, since the display could not show it. */
const FASTEST_STREAM = 120;

/** The page's connections to the server. */
export class Session {
  readonly control: ControlClient;
  readonly stream: Subscriber;
  readonly crowd: Crowd;
  readonly notices = new Notices();
  /** The latest that came. It stays while the server is lost, so that the page keeps its layout. */
  readonly status = signal<ServerStatus | undefined>(undefined);
  /** It changes when the server restarts, after which an id may name something else. */
  readonly runId = signal<string | undefined>(undefined);
  readonly fault = signal<MocapdError | undefined>(undefined);
  /** The sockets are open, but nothing is coming. */
  readonly silent = signal(false);
  readonly #linked = signal(false);
  readonly connected = computed(() => this.#linked.value && !this.silent.value);
  readonly needsToken = signal(false);
  /** A connection's calls run in order, so those that read files have their own, and never hold up a Go. */
  readonly #reader: ControlClient;
  readonly #timers: ReturnType<typeof setInterval>[];
  #silentLooks = 0;

  constructor(readonly server: ServerOptions) {
    this.control = new ControlClient({ ...server, events: true });
    this.#reader = new ControlClient(server);
    this.stream = new Subscriber(server);
    this.crowd = new Crowd(this.stream, this.status);
    this.control.on("status", () => this.#linkChanged());
    this.stream.on("status", () => this.#linkChanged());
    this.stream.on("frame", () => this.#heard());
    this.stream.on("welcome", ({ tickRate, options }) => {
      this.runId.value = this.stream.welcome?.runId;
      const rateDivisor = Math.ceil(tickRate / FASTEST_STREAM);
      if (rateDivisor !== options.rateDivisor) this.stream.subscribe({ rateDivisor });
    });
    this.connected.subscribe((connected) => connected && this.notices.clear());
    this.#timers = [setInterval(() => void this.poll(), STATUS_MS), setInterval(() => this.#look(), LOOK_MS)];
  }

  readonly call = this.#callerOf(() => this.control);
  /** For a query that may take seconds. */
  readonly read = this.#callerOf(() => this.#reader);

  /** Calls `catchUp` on each new connection and after each silence, since calls that were made meanwhile failed. */
  whenBack(catchUp: () => void): void {
    this.control.on("snapshot", catchUp);
    let wasSilent = false;
    this.silent.subscribe((silent) => {
      if (wasSilent) catchUp();
      wasSilent = silent;
    });
  }

  /** Shows the reason if `action` fails. */
  attempt(action: Promise<unknown>): Promise<void> {
    return this.notices.clearAfter(action).catch((error) => this.notices.refuse(error));
  }

  close(): void {
    for (const timer of this.#timers) clearInterval(timer);
    this.control.close();
    this.#reader.close();
    this.stream.close();
  }

  /** Brings `status` up to date. That happens each second in any case. */
  readonly poll = coalesce(async () => {
    if (this.control.status.state !== "connected") return;
    const client = this.crowd.extent.peek() ? this.#reader : this.control; // A crowd's status is megabytes.
    const status = await client.call("server.status").catch(ignore);
    if (!status) return;
    this.#heard();
    this.status.value = status;
  });

  /** Its calls fail at once while the server is lost, or a command would take effect long after it was given. */
  #callerOf(client: () => ControlClient): ControlClient["call"] {
    return (method, ...params) =>
      this.control.status.state === "connected" && !this.silent.peek()
        ? client().call(method, ...params)
        : Promise.reject(new MocapdError("disconnected", "not connected to the server"));
  }

  #heard(): void {
    this.#silentLooks = 0;
    this.silent.value = false;
  }

  #look(): void {
    if (this.#linked.value && ++this.#silentLooks > MAX_SILENT_LOOKS) this.silent.value = true;
  }

  #linkChanged(): void {
    const links = [this.control.status, this.stream.status];
    batch(() => {
      this.#linked.value = links.every(({ state }) => state === "connected");
      if (this.#linked.value) this.#heard();
      this.fault.value = links.find(({ error }) => error)?.error;
      if (links.some(({ error }) => error?.kind === "unauthorized")) this.needsToken.value = true;
    });
    void this.poll();
  }
}
