import { batch, computed, signal } from "@preact/signals";
import { fetchClip, MocapdError, type ClipInfo, type Item, type Track } from "mocapd";
import { loadModel, type Model } from "mocapd/three";
import type { Range } from "./items.js";
import type { Library } from "./library.js";
import { Original } from "./original.js";
import { reasonOf } from "./reasons.js";
import type { Session } from "./session.js";
import type { Show } from "./show.js";
import { ignore, RecentCache } from "./tasks.js";

export interface LoadedClip {
  info: ClipInfo;
  track: Track;
  /** The track has one in so many of the file's frames. */
  rateDivisor: number;
  /** The first of the track's frames that follows any leading T-pose. */
  firstFrame: number;
  /** Undefined if the server gives none. */
  model: Promise<Model | void>;
  channels(): Promise<Track>;
}

/** A longer clip is thinned to fit. */
const MAX_PREVIEW_BYTES = 64 << 20;
const KEPT_CLIPS = 4;

/** The clip under inspection. It plays in the page alone, so the show is not disturbed. */
export class Preview {
  /** The clip that was asked for, which may still be loading. */
  readonly name = signal<string | undefined>(undefined);
  readonly clip = signal<LoadedClip | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  /** What has become of the file since it was opened, or why a comparison has nothing to show. */
  readonly remark = signal<string | undefined>(undefined);
  readonly time = signal(0);
  readonly range = signal<Range>({ in: 0, out: 0 });
  readonly playing = signal(false);
  readonly restPose = signal(false);
  readonly joint = signal<number | undefined>(undefined);
  /** It shows the capture that the selected character is playing, at the same moment. */
  readonly comparing = signal(false);
  readonly isOpen = computed(() => this.name.value !== undefined || this.comparing.value);
  readonly frameIndex = computed(() => this.clip.value?.track.indexAt(this.time.value) ?? 0);
  readonly #clips = new RecentCache(KEPT_CLIPS, (name) => this.#load(name));
  readonly #original: Original;
  /** What `open` asked for, until the clip has come. That may be after an outage. */
  #opening: { range: Range | undefined } | undefined;

  constructor(
    private readonly session: Session,
    private readonly library: Library,
    show: Show,
  ) {
    this.#original = new Original(session, show);
    library.changes.subscribe(({ clips }) => {
      this.#clips.clear();
      const [name, info] = [this.name.peek(), this.clip.peek()?.info];
      if (name === undefined || (info && clips !== "any" && !isAmong(info, clips))) return;
      if (info && clips !== "any") this.remark.value = "The file has changed, and this is its new version.";
      void this.#show(name);
    });
  }

  /** Plays a range, or the whole take. */
  open(name: string, range?: Range): void {
    this.comparing.value = false;
    this.remark.value = undefined;
    this.#opening = { range };
    void this.#show(name);
  }

  compare(): void {
    batch(() => {
      this.#opening = undefined;
      this.comparing.value = true;
      this.playing.value = this.restPose.value = false;
    });
  }

  close(): void {
    batch(() => {
      this.name.value = this.clip.value = this.error.value = this.remark.value = this.joint.value = undefined;
      this.comparing.value = this.playing.value = false;
    });
  }

  togglePlay(): void {
    const playing = this.playing.value;
    this.scrub(this.time.value);
    this.playing.value = !playing;
  }

  /** Pauses on the frame nearest to `time`. */
  scrub(time: number): void {
    batch(() => {
      if (this.comparing.value) this.remark.value = undefined;
      this.comparing.value = this.playing.value = this.restPose.value = false;
      this.time.value = this.#nearestFrameTime(time);
    });
  }

  step(frames: number): void {
    this.scrub(this.time.value + frames * this.#framePeriod);
  }

  /** Puts an end of the range at `time`. If that is past the other end, the other goes to the end of the clip. */
  mark(end: keyof Range, time = this.time.value): void {
    const info = this.clip.value?.info;
    if (!info) return;
    const range = { ...this.range.value, [end]: this.#nearestFrameTime(time) };
    if (range.in >= range.out) Object.assign(range, end === "in" ? { out: info.duration } : { in: 0 });
    this.comparing.value = false;
    if (range.in < range.out) this.range.value = range;
  }

  /** The marked range as an item. An end that was not moved is left to the server, which knows it exactly. */
  cut(): Pick<Item, "clip" | "in" | "out"> | undefined {
    const info = this.clip.value?.info;
    if (!info) return undefined;
    const [range, whole] = [this.range.value, wholeTake(info)];
    const end = (name: keyof Range) => (Math.abs(range[name] - whole[name]) < 1e-6 ? undefined : range[name]);
    return { clip: info.name, in: end("in"), out: end("out") };
  }

  /** Call it for each frame of the display. */
  advance(nowMs: number, elapsed: number): void {
    if (this.comparing.value) return this.#followShow(nowMs);
    if (!this.playing.value) return;
    const [range, time] = [this.range.value, this.time.value];
    // It loops the range, unless it was started beyond that to look for a new end.
    const end = time <= range.out ? range.out : (this.clip.value?.info.duration ?? 0);
    this.time.value = time + elapsed > end ? range.in : time + elapsed;
  }

  get #framePeriod(): number {
    const clip = this.clip.value;
    return clip ? clip.rateDivisor / clip.info.rate : 0;
  }

  #nearestFrameTime(time: number): number {
    return this.clip.value?.track.frameAt(time + this.#framePeriod / 2)?.playhead ?? 0;
  }

  #followShow(nowMs: number): void {
    const moment = this.#original.at(nowMs);
    if (moment === undefined) return;
    this.remark.value = typeof moment === "string" ? moment : undefined;
    if (typeof moment === "string") return void (this.name.value = this.clip.value = this.error.value = undefined);
    if (moment.clip !== this.name.value) void this.#show(moment.clip);
    const { range, time } = moment;
    if (range.in !== this.range.value.in || range.out !== this.range.value.out) this.range.value = range;
    this.time.value = time;
  }

  async #show(name: string): Promise<void> {
    batch(() => {
      if (name !== this.name.peek()) this.clip.value = this.joint.value = undefined;
      this.name.value = name;
      this.error.value = undefined;
    });
    try {
      const clip = await this.#clips.get(name);
      if (name === this.name.value) batch(() => this.#take(clip));
    } catch (error) {
      const isOutage = error instanceof MocapdError && error.kind === "disconnected";
      if (name !== this.name.value || (isOutage && this.clip.value)) return;
      batch(() => {
        this.error.value = reasonOf(error);
        this.clip.value = this.remark.value = undefined;
      });
    }
  }

  #take(clip: LoadedClip): void {
    const [before, whole, range] = [this.clip.value, wholeTake(clip.info), this.range.value];
    const wasWhole = before && JSON.stringify(range) === JSON.stringify(wholeTake(before.info));
    if (clip.info.joints.length <= (this.joint.value ?? 0)) this.joint.value = undefined;
    if (wasWhole || range.out > whole.out) this.range.value = whole;
    this.clip.value = clip;
    if (!this.#opening) return;
    this.range.value = this.#opening.range ?? whole;
    this.time.value = this.range.value.in;
    this.playing.value = true;
    this.restPose.value = false;
    this.#opening = undefined;
  }

  async #load(name: string): Promise<LoadedClip> {
    const { server } = this.session;
    const info = await this.library.info(name);
    const frameBytes = 28 * info.joints.length + 4 * (info.curves?.length ?? 0) + 128;
    const rateDivisor = Math.max(1, Math.ceil((info.frames * frameBytes) / MAX_PREVIEW_BYTES));
    const track = await fetchClip(server, name, { rateDivisor });
    const channels = new RecentCache(1, () => fetchClip(server, name, { format: "channels", rateDivisor }));
    const model = loadModel(server, { clip: name }).catch(ignore);
    const firstFrame = Math.ceil((info.detected.first_frame ?? 0) / rateDivisor);
    return { info, track, rateDivisor, firstFrame, model, channels: () => channels.get(name) };
  }
}

/** A take, which is named `file#take`, changes with its file. */
function isAmong({ name, file }: ClipInfo, clips: ReadonlySet<string>): boolean {
  return [...clips].some((clip) => clip === name || clip === file || name.startsWith(`${clip}#`));
}

function wholeTake({ detected, rate, duration }: ClipInfo): Range {
  return { in: Math.min((detected.first_frame ?? 0) / rate, duration), out: duration };
}
