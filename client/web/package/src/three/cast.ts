import { Group } from "three";
import type { ServerOptions } from "../link.js";
import type { Subscriber } from "../subscriber.js";
import { Figure, type FigureOptions } from "./figure.js";
import { loadModel } from "./model.js";

export interface CastOptions extends FigureOptions {
  /** Where to fetch each character's body. They are in metres and Y up, with all joints, so subscribe likewise. */
  models?: ServerOptions;
  /** Called for each new figure, before it is first drawn. */
  onFigure?: (figure: Figure) => void;
}

/** A figure for each character of a subscription, as they come and go. */
export class Cast extends Group {
  readonly #figures = new Map<string, Figure>();
  /** Models load one at a time, since the server makes only a few at once for all its clients. */
  #loading = Promise.resolve();
  #changed = false;

  constructor(
    private readonly subscriber: Subscriber,
    private readonly options: CastOptions = {},
  ) {
    super();
  }

  get figures(): ReadonlyMap<string, Figure> {
    return this.#figures;
  }

  /** Call it before each render. Returns whether anything changed. */
  update(nowMs = performance.now()): boolean {
    const { characters } = this.subscriber;
    for (const [name, figure] of this.#figures) {
      if (characters.get(name)?.description !== figure.description) this.#leave(figure);
    }
    const time = this.subscriber.displayTime(nowMs);
    for (const [name, track] of characters) {
      const pose = track.poseAt(time);
      if (!pose) continue;
      const figure = this.#figures.get(name) ?? this.#enter(new Figure(track.description, this.options));
      if (figure.setPose(pose)) this.#changed = true;
    }
    const changed = this.#changed;
    this.#changed = false;
    return changed;
  }

  /** Frees what the figures hold on the graphics card. */
  override dispose(): void {
    super.dispose();
    for (const figure of this.#figures.values()) this.#leave(figure);
  }

  #enter(figure: Figure): Figure {
    this.#figures.set(figure.description.name, figure);
    this.add(figure);
    this.options.onFigure?.(figure);
    this.#changed = true;
    // Without its model a figure shows its bones, which is all that can be done about a failure.
    this.#loading = this.#loading.then(() => this.#clothe(figure)).catch(() => undefined);
    return figure;
  }

  #leave(figure: Figure): void {
    this.#figures.delete(figure.description.name);
    figure.dispose();
    this.#changed = true;
  }

  async #clothe(figure: Figure): Promise<void> {
    const character = figure.description.name;
    const present = () => this.#figures.get(character) === figure;
    if (!this.options.models || !present()) return;
    const model = await loadModel(this.options.models, { character });
    if (!present()) return model.dispose();
    figure.model = model;
    this.#changed = true;
  }
}
