import { ArrivalClock } from "./arrival-clock.js";
import { decodeMessage } from "./decode.js";
import { Emitter } from "./emitter.js";
import { encodeDescribe, encodePing, encodeSetVicinity, encodeSubscribe } from "./encode.js";
import { MocapdError } from "./error.js";
import { Link, type ConnectionStatus, type ServerOptions } from "./link.js";
import type { Description, Frame, Message, Subscription, Vicinity, Welcome } from "./messages.js";
import { checkFrame } from "./pose.js";
import { malformed } from "./table.js";
import { Track } from "./track.js";
import { checkedVicinity, VicinitySender } from "./vicinity.js";

export interface SubscriberOptions extends ServerOptions, Subscription {
  /** Seconds by which `displayTime` trails the newest frame, up to 2. By default a frame's period and 30 ms. */
  delay?: number;
}

export interface SubscriberEvents {
  status: ConnectionStatus;
  /** The subscription was accepted. The characters are forgotten, and described afresh. */
  welcome: Welcome;
  description: Description;
  frame: { description: Description; frame: Frame };
  /** This character has left the stage, or the vicinity. */
  farewell: Description;
  /** The server sent an error. One that comes after `welcome` leaves the subscription as it is. */
  error: MocapdError;
}

interface Request {
  subscription: Subscription;
  wasGranted: boolean;
}

/** It has a copy of the subscription, which the caller may go on to change. Throws if that cannot be written. */
function requestFor(subscription: Subscription): Request {
  const { format, axes, metresPerUnit, rateDivisor, packedRotations, characters, joints } = subscription;
  const options = { format, axes, metresPerUnit, rateDivisor, packedRotations };
  encodeSubscribe(options);
  return { subscription: { ...options, characters: characters?.slice(), joints: joints?.slice() }, wasGranted: false };
}

const MAX_DELAY = 2;
const JITTER_MARGIN = 0.03;
/** Seconds of frames that are kept beyond the delay, and the most frames for one character. */
const HISTORY = 0.25;
const MAX_FRAMES = 4096;
const MAX_CHARACTERS = 131_072;
const PING_MS = 1000;
const MAX_UNANSWERED_PINGS = 10;
/** Seconds without a frame after which a character has left, since a `Farewell` can be lost. */
const ABSENCE = 5;

/** Receives the stream, and subscribes again whenever it loses the server. */
export class Subscriber extends Emitter<SubscriberEvents> {
  readonly #link: Link;
  readonly #options: SubscriberOptions;
  readonly #heartbeat: ReturnType<typeof setInterval>;
  readonly #characters = new Map<string, Track>();
  /**
   * By id. It keeps a character whose frames only stopped, in case they start again. It also outlasts a `Welcome`,
   * since a subscription that is the same as the last gets no descriptions.
   */
  readonly #described = new Map<number, Track>();
  /** Those whose descriptions were asked for since the last ping or `Welcome`. */
  readonly #askedViews = new Set<number>();
  readonly #vicinity = new VicinitySender((vicinity) => this.#sendVicinity(vicinity));
  /** The subscription that holds, then those that await the server's answer. */
  #requests: Request[];
  /** The last that was sent, whatever became of it. */
  #lastRequest: Request;
  #clock = new ArrivalClock();
  #welcome: (Welcome & { runId: string }) | undefined;
  #unansweredPings = 0;
  #hasToldOfIgnoredVicinity = false;

  constructor(options: SubscriberOptions) {
    super();
    if (options.delay !== undefined && !(options.delay >= 0 && options.delay <= MAX_DELAY)) {
      throw new RangeError(`delay must be from 0 to ${MAX_DELAY} s, but is ${options.delay}`);
    }
    this.#options = options;
    this.#lastRequest = requestFor(options);
    this.#vicinity.wanted = checkedVicinity(options.vicinity);
    this.#requests = [this.#lastRequest];
    this.#link = new Link(options, "stream", {
      opened: () => {
        this.#requests = this.#requests.slice(-1);
        this.#lastRequest = this.#requests[0];
        this.#clock = new ArrivalClock();
        this.#described.clear();
        this.#hasToldOfIgnoredVicinity = false;
        this.#send(this.#requests[0]);
      },
      received: (data) => this.#receive(data),
      changed: (status) => {
        if (status.state === "closed") clearInterval(this.#heartbeat);
        if (status.state !== "connected") this.#vicinity.stop();
        this.emit("status", status);
      },
    });
    this.#heartbeat = setInterval(() => this.#ping(), PING_MS);
  }

  get status(): ConnectionStatus {
    return this.#link.status;
  }

  /** From the latest subscription. */
  get welcome(): (Welcome & { runId: string }) | undefined {
    return this.#welcome;
  }

  /** By name, each with its recent frames. They stay as they were while the server is lost. */
  get characters(): ReadonlyMap<string, Track> {
    return this.#characters;
  }

  /** The time for `Track.poseAt` that gives smooth motion. `nowMs` is on the clock of `performance.now()`. */
  displayTime(nowMs = performance.now()): number {
    return this.#clock.serverTime(nowMs / 1000) - this.#delay;
  }

  /** The latest that was asked for. */
  get vicinity(): Readonly<Vicinity> | undefined {
    return this.#vicinity.wanted;
  }

  /**
   * Replaces the subscription. If the server refuses, the old one holds and there is an `error` event. The vicinity
   * stays as it is, unless `subscription` has that key.
   */
  subscribe(subscription: Subscription): void {
    const request = requestFor(subscription);
    if ("vicinity" in subscription) this.#vicinity.wanted = checkedVicinity(subscription.vicinity);
    this.#requests.push(request);
    this.#lastRequest = request;
    this.#send(request);
  }

  /** Moves the vicinity, or clears it with `undefined`. It may be called for each frame of the display. */
  setVicinity(vicinity: Vicinity | undefined): void {
    this.#vicinity.wanted = checkedVicinity(vicinity);
    if (this.status.state === "connected") this.#vicinity.flush();
  }

  close(): void {
    this.#link.close();
  }

  get #period(): number {
    return this.#welcome ? this.#welcome.options.rateDivisor / this.#welcome.tickRate : 0;
  }

  get #delay(): number {
    return this.#options.delay ?? this.#period + JITTER_MARGIN;
  }

  #send({ subscription, wasGranted }: Request): void {
    // Once its names have been right, one that is absent later must not cost it the others.
    const allowAbsent = wasGranted && (subscription.characters?.length ?? 0) > 1;
    const vicinity = this.#vicinity.take();
    this.#link.send(encodeSubscribe({ ...subscription, vicinity }, this.#options.token, allowAbsent));
  }

  #sendVicinity(vicinity: Vicinity | undefined): void {
    if (this.#welcome?.knowsVicinity) return this.#link.send(encodeSetVicinity(vicinity));
    if (!vicinity || this.#hasToldOfIgnoredVicinity) return;
    this.#hasToldOfIgnoredVicinity = true;
    this.emit("error", new MocapdError("unsupported", "the server ignores the vicinity, since it is too old"));
  }

  /** Counts pings and not seconds, because a hidden tab's timers are slowed. */
  #ping(): void {
    if (this.status.state !== "connected") return;
    this.#askedViews.clear();
    if (++this.#unansweredPings <= MAX_UNANSWERED_PINGS) this.#link.send(encodePing());
    else this.#link.fail(new MocapdError("timeout", "the server has gone silent"));
  }

  #receive(data: unknown): void {
    let message: Message;
    try {
      message = data instanceof ArrayBuffer ? decodeMessage(new Uint8Array(data)) : malformed("it is not binary");
      const track = message.body?.type === "frame" ? this.#trackOf(message.body) : undefined;
      if (track) checkFrame(track.description, message.body as Frame);
    } catch (error) {
      return this.#link.fail(error as MocapdError);
    }
    this.#unansweredPings = 0;
    this.#handle(message);
  }

  #handle({ body, runId }: Message): void {
    switch (body?.type) {
      case "frame":
        return this.#addFrame(body);
      case "description":
        return this.#describe(body);
      case "welcome":
        return this.#accept({ ...body, runId });
      case "error":
        return this.#refuse(new MocapdError(body.code, body.message));
      case "pong":
        return this.#dismissAbsent(Number(body.sentNs) / 1e9);
      case "farewell":
        for (const id of body.characters) this.#forget(id);
    }
  }

  #accept(welcome: Welcome & { runId: string }): void {
    this.#welcome = welcome;
    this.#characters.clear();
    this.#askedViews.clear();
    if (this.status.state !== "connected") this.#link.establish();
    else if (this.#requests.length > 1) this.#requests.shift();
    // No request seems to wait, so an error that answered nothing was taken for the answer to one.
    else this.#requests = [this.#lastRequest];
    this.#requests[0].wasGranted = true;
    this.emit("welcome", welcome);
    if (this.status.state === "connected") this.#vicinity.flush();
  }

  #refuse(error: MocapdError): void {
    if (this.status.state !== "connected") {
      this.#link.fail(error); // It tries again, since a character that is unknown now may yet be created.
    } else if (this.#requests.splice(1, 1).length > 0 && this.#welcome?.knowsVicinity) {
      this.#link.send(encodeSetVicinity(this.#vicinity.take())); // The refused request may have carried a move.
    }
    this.emit("error", error);
  }

  #describe(description: Description): void {
    const track = new Track(description, "time");
    this.#described.set(description.character, track);
    this.#characters.set(description.name, track);
    if (this.#described.size > MAX_CHARACTERS) {
      const [oldest] = this.#described.keys(); // Farewells can be lost, so it makes room.
      this.#forget(oldest);
    }
    this.emit("description", description);
  }

  #forget(character: number): void {
    const track = this.#described.get(character);
    this.#described.delete(character);
    if (track) this.#dismiss(track);
  }

  #trackOf(frame: Frame): Track | undefined {
    const track = this.#described.get(frame.character);
    return track?.description.view === frame.view ? track : undefined;
  }

  #askFor(view: number): void {
    if (this.#askedViews.has(view) || this.#askedViews.size === MAX_CHARACTERS) return;
    this.#link.send(encodeDescribe(view));
    this.#askedViews.add(view);
  }

  #addFrame(frame: Frame): void {
    const track = this.#trackOf(frame);
    if (!track) return this.#askFor(frame.view);
    const { frames, description } = track;
    this.#clock.observe(frame.time, performance.now() / 1000);
    track.add(frame);
    const oldest = frame.time - this.#delay - HISTORY;
    while (frames.length > MAX_FRAMES || (frames.length > 2 && frames[1].time < oldest)) frames.shift();
    if (!this.#characters.has(description.name)) {
      this.#characters.set(description.name, track);
      this.emit("description", description);
    }
    this.emit("frame", { description, frame });
  }

  #dismissAbsent(serverTime: number): void {
    for (const track of this.#characters.values()) {
      if (track.latest && serverTime - track.latest.time > ABSENCE + this.#period) this.#dismiss(track);
    }
  }

  #dismiss(track: Track): void {
    if (this.#characters.get(track.description.name) !== track) return; // Another has taken its name.
    this.#characters.delete(track.description.name);
    this.emit("farewell", track.description);
  }
}
