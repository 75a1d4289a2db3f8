import { batch, signal } from "@preact/signals";
import type { ClipInfo, Result } from "mocapd";
import type { Session } from "./session.js";
import { ignore, paced, RecentCache } from "./tasks.js";

/** The rest between the refreshes that changed clips cause. Copying a folder in brings hundreds of events. */
export const CLIP_CHANGES_MS = 500;
/** No event tells when the files that the server found at its start have been read. */
const PENDING_MS = 1500;

/** The names of the clips that have changed. After a new connection, any may have. */
export type ClipChanges = Set<string> | "any";

/** The server's clips. */
export class Library {
  readonly listing = signal<Result<"clip.list"> | undefined>(undefined);
  /** It is set anew for each batch of changes. */
  readonly changes = signal<{ clips: ClipChanges }>({ clips: "any" });
  readonly #infos: RecentCache<ClipInfo>;
  #unannounced: ClipChanges = new Set();
  #pendingTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly session: Session) {
    this.#infos = new RecentCache(32, (clip) => session.read("clip.info", { clip, ranges: true }));
    session.whenBack(() => {
      this.#unannounced = "any";
      this.#refresh();
    });
    session.control.on("event", (event) => {
      if (event.type !== "clip.changed") return;
      if (this.#unannounced !== "any") this.#unannounced.add(event.clip);
      this.#refresh();
    });
  }

  info(clip: string): Promise<ClipInfo> {
    return this.#infos.get(clip);
  }

  /** In metres, for each clip that can be read. */
  async heightsOf(clips: Iterable<string>): Promise<Map<string, number>> {
    const heights = new Map<string, number>();
    for (const clip of new Set(clips)) {
      const detected = (await this.info(clip).catch(ignore))?.detected;
      if (detected?.height) heights.set(clip, detected.height * detected.metres_per_unit);
    }
    return heights;
  }

  /** A playlist may name a clip with its extension or without. */
  durationOf(clip: string): number | undefined {
    return this.listing.value?.clips.find(({ name, file }) => name === clip || file === clip)?.duration;
  }

  readonly #refresh = paced(CLIP_CHANGES_MS, async () => {
    clearTimeout(this.#pendingTimer);
    const listing = await this.session.read("clip.list");
    if (listing.pending?.length) this.#pendingTimer = setTimeout(this.#refresh, PENDING_MS);
    batch(() => {
      this.listing.value = listing;
      this.#announce();
    });
  });

  #announce(): void {
    const clips = this.#unannounced;
    if (clips !== "any" && clips.size === 0) return;
    this.#unannounced = new Set();
    this.#infos.clear();
    this.changes.value = { clips };
  }
}
