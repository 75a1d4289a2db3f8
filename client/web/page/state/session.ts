import { batch, computed, signal } from "@preact/signals";
import { ControlClient, MocapdError, Subscriber, type ServerOptions, type ServerStatus } from "mocapd";
import { coalesce, ignore } from "./tasks.js";

const NOT_CONNECTED = "not connected to the server";
const STATUS_MS = 1000;
/** Frames a second. A faster stream is thinned, since the display could not show it. */
const FASTEST_STREAM = 120;

/** The page's connections to the server. */
export class Session {
  readonly control: ControlClient;
  readonly stream: Subscriber;
  readonly status = signal<ServerStatus | undefined>(undefined);
  /** The latest refusal that no form shows. */
  readonly notice = signal<string | undefined>(undefined);
  readonly #links = signal({ control: "connecting", stream: "connecting" });
  readonly fault = signal<MocapdError | undefined>(undefined);
  readonly connected = computed(() => Object.values(this.#links.value).every((state) => state === "connected"));
  readonly needsToken = signal(false);
  readonly #poller: ReturnType<typeof setInterval>;

  constructor(readonly server: ServerOptions) {
    this.control = new ControlClient({ ...server, events: true });
    this.stream = new Subscriber(server);
    this.control.on("status", () => this.#linkChanged());
    this.stream.on("status", () => this.#linkChanged());
    this.stream.on("welcome", ({ tickRate, options }) => {
      const rateDivisor = Math.ceil(tickRate / FASTEST_STREAM);
      if (rateDivisor !== options.rateDivisor) this.stream.subscribe({ rateDivisor });
    });
    this.#poller = setInterval(() => void this.#poll(), STATUS_MS);
  }

  /** Fails at once while the server is lost, or a command would take effect long after it was given. */
  readonly call: ControlClient["call"] = (method, ...params) =>
    this.control.status.state === "connected"
      ? this.control.call(method, ...params)
      : Promise.reject(new MocapdError("disconnected", NOT_CONNECTED));

  /** Shows the reason if `action` fails. */
  async attempt(action: Promise<unknown>): Promise<void> {
    try {
      await action;
      this.notice.value = undefined;
    } catch (error) {
      this.notice.value = reasonOf(error);
    }
  }

  close(): void {
    clearInterval(this.#poller);
    this.control.close();
    this.stream.close();
  }

  readonly #poll = coalesce(async () => {
    this.status.value = (await this.call("server.status").catch(ignore)) ?? undefined;
  });

  #linkChanged(): void {
    const [control, stream] = [this.control.status, this.stream.status];
    batch(() => {
      this.#links.value = { control: control.state, stream: stream.state };
      if (this.notice.value === NOT_CONNECTED && this.connected.value) this.notice.value = undefined;
      this.fault.value = control.error ?? stream.error;
      if ([control, stream].some(({ error }) => error?.kind === "unauthorized")) this.needsToken.value = true;
    });
    void this.#poll();
  }
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
