import { signal, type ReadonlySignal } from "@preact/signals";
import type { CharacterState, GroundPoint, ServerStatus, Subscriber, Vicinity } from "mocapd";
import { distance, stanceOf } from "./places.js";
import { paced } from "./tasks.js";

/** A stage with more characters than this is a crowd, of which the page shows about so many. */
export const MAX_SHOWN = 300;
/** A vicinity for as long as the size of the stage is unknown. */
const NOBODY: Vicinity = { x: 1e12, y: 0, z: 0, radius: 0 };
const FAR_AWAY: GroundPoint = { x: 1e6, z: 0 };
/** Metres by which the radius stops short of the nearest character that is left out. */
const MARGIN = 0.05;
/** The rest between the surveys that the camera causes, since each sorts the whole crowd. */
const SURVEY_MS = 250;

/** Keeps the stream to the characters around the camera's target, when there are too many to show. */
export class Crowd {
  /** The number of characters, and the metres within which they are streamed. Undefined unless it is a crowd. */
  readonly extent = signal<{ total: number; radius: number } | undefined>(undefined);
  #centre: GroundPoint = { x: 0, z: 0 };
  /** Undefined until the server that is connected has told of them. */
  #everyone: readonly CharacterState[] | undefined;

  constructor(
    private readonly stream: Subscriber,
    status: ReadonlySignal<ServerStatus | undefined>,
  ) {
    status.subscribe((latest) => this.#learn(latest?.characters));
    // The server may come back with a larger stage.
    stream.on("status", ({ state }) => state !== "connected" && this.#learn(undefined));
  }

  /** Call it for each frame of the display. */
  centreOn({ x, z }: GroundPoint): void {
    if (x === this.#centre.x && z === this.#centre.z) return;
    this.#centre = { x, z };
    if (this.extent.peek()) this.#surveySoon();
  }

  /** Those to list, in the stage's order: the nearest, and the one that is named. */
  shownOf(everyone: readonly CharacterState[], selected: string | undefined): readonly CharacterState[] {
    if (everyone.length <= MAX_SHOWN) return everyone;
    const nearest = this.#ranked(everyone).slice(0, MAX_SHOWN);
    const names = new Set([selected, ...nearest.map(({ character }) => character.name)]);
    return everyone.filter(({ name }) => names.has(name));
  }

  #learn(everyone: readonly CharacterState[] | undefined): void {
    this.#everyone = everyone;
    this.#survey();
  }

  readonly #surveySoon = paced(SURVEY_MS, () => Promise.resolve(this.#survey()));

  #survey(): void {
    if (!this.#everyone) return this.stream.setVicinity(NOBODY);
    const total = this.#everyone.length;
    if (total <= MAX_SHOWN) {
      this.extent.value = undefined;
      return this.stream.setVicinity(undefined);
    }
    const radius = Math.max(this.#ranked(this.#everyone)[MAX_SHOWN].metres - MARGIN, 0);
    this.extent.value = { total, radius };
    this.stream.setVicinity(radius > 0 ? { ...this.#centre, y: 0, radius } : NOBODY);
  }

  /** The nearest come first. One with no rig stands nowhere, and counts as far away. */
  #ranked(everyone: readonly CharacterState[]): { character: CharacterState; metres: number }[] {
    return everyone
      .map((character) => ({ character, metres: distance(stanceOf(character) ?? FAR_AWAY, this.#centre) }))
      .sort((a, b) => a.metres - b.metres);
  }
}
