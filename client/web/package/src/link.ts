import { MocapdError } from "./error.js";

/** What is needed of a WebSocket. A browser's has it, and so has that of the `ws` package. */
export interface Socket {
  binaryType: string;
  send(data: string | Uint8Array): void;
  close(): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
}

export interface ServerOptions {
  /** The web port, such as `http://127.0.0.1:7702/`. */
  url: string | URL;
  token?: string;
  /** Node before 22 has no WebSocket: give it that of the `ws` package. */
  WebSocket?: new (url: string) => Socket;
}

export interface ConnectionStatus {
  /** `closed` is final. It follows `close()`, or a refusal of the token. */
  state: "connecting" | "connected" | "closed";
  /** Why the last connection or attempt ended. */
  error?: MocapdError;
}

interface LinkHandlers {
  opened(): void;
  received(data: unknown): void;
  changed(status: ConnectionStatus): void;
}

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 2000;
const CONNECT_TIMEOUT_MS = 10_000;

/** The address of a route of the web port, which may lie below a proxy's prefix. */
export function routeUrl(server: string | URL, route: string): URL {
  if (!/^https?:\/\//i.test(String(server))) {
    throw new TypeError(`url must start with http:// or https://, but is ${String(server)}`);
  }
  const url = new URL(server);
  if (!url.pathname.endsWith("/")) url.pathname += "/";
  return new URL(route, url);
}

/** A WebSocket that opens again whenever it is lost. It counts as connected once its owner calls `establish`. */
export class Link {
  status: ConnectionStatus = { state: "connecting" };
  readonly #create: () => Socket;
  #socket: Socket | undefined;
  #open = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #retryMs = FIRST_RETRY_MS;

  constructor(
    options: ServerOptions,
    route: string,
    private readonly handlers: LinkHandlers,
  ) {
    const Socket = options.WebSocket ?? globalThis.WebSocket;
    if (!Socket) throw new TypeError('there is no WebSocket here: pass that of the "ws" package in the options');
    const url = routeUrl(options.url, route).href.replace(/^http/, "ws");
    this.#create = () => new Socket(url);
    this.#connect();
  }

  /** Does nothing while there is no open socket. */
  send(data: string | Uint8Array): void {
    if (this.#open) this.#socket?.send(data);
  }

  establish(): void {
    clearTimeout(this.#timer);
    this.#retryMs = FIRST_RETRY_MS;
    this.#report({ state: "connected" });
  }

  /** Gives up this socket and tries another, unless the token was refused, which no retry can mend. */
  fail(error: MocapdError): void {
    if (this.status.state === "closed") return;
    if (error.kind === "unauthorized") return this.close(error);
    this.#discard();
    this.#timer = setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
    this.#report({ state: "connecting", error });
  }

  close(error?: MocapdError): void {
    this.#discard();
    if (this.status.state !== "closed") this.#report({ state: "closed", error });
  }

  #connect(): void {
    const socket = (this.#socket = this.#create());
    const lost = () => {
      const reason = this.#open ? "the connection to the server was lost" : "the server cannot be reached";
      if (this.#socket === socket) this.fail(new MocapdError("disconnected", reason));
    };
    socket.binaryType = "arraybuffer";
    socket.addEventListener("close", lost);
    socket.addEventListener("error", lost);
    socket.addEventListener("open", () => {
      this.#open = true;
      this.handlers.opened();
    });
    socket.addEventListener("message", ({ data }) => {
      if (this.#socket === socket) this.handlers.received(data);
    });
    this.#timer = setTimeout(() => this.fail(new MocapdError("timeout", "the server is silent")), CONNECT_TIMEOUT_MS);
  }

  #discard(): void {
    const socket = this.#socket;
    clearTimeout(this.#timer);
    this.#socket = undefined;
    this.#open = false;
    socket?.close();
  }

  #report(status: ConnectionStatus): void {
    this.status = status;
    this.handlers.changed(status);
  }
}
