import { signal } from "@preact/signals";
import type { ClipInfo, Result } from "mocapd";
import type { Session } from "./session.js";
import { coalesce, ignore, RecentCache } from "./tasks.js";

/** The server's clips. */
export class Library {
  readonly listing = signal<Result<"clip.list"> | undefined>(undefined);
  /** Rises whenever a clip may have changed. */
  readonly generation = signal(0);
  readonly #infos: RecentCache<ClipInfo>;

  constructor(session: Session) {
    this.#infos = new RecentCache(32, (clip) => session.call("clip.info", { clip, ranges: true }));
    const refresh = coalesce(async () => {
      const listing = await session.call("clip.list");
      this.#infos.clear();
      this.listing.value = listing;
      this.generation.value += 1;
    });
    session.control.on("snapshot", () => void refresh().catch(ignore));
    session.control.on("event", ({ type }) => {
      if (type === "clip.changed") refresh().catch(ignore);
    });
  }

  info(clip: string): Promise<ClipInfo> {
    return this.#infos.get(clip);
  }

  /** A playlist may name a clip with its extension or without. */
  durationOf(clip: string): number | undefined {
    return this.listing.value?.clips.find(({ name, file }) => name === clip || file === clip)?.duration;
  }
}
