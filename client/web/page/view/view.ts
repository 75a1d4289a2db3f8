import { effect, type ReadonlySignal } from "@preact/signals";
import type { App, Camera, Display } from "../state/app.js";
import { Viewport } from "./viewport.js";

/** What the stage's view and the preview's have in common. */
export abstract class View implements Camera {
  protected readonly viewport: Viewport;
  readonly #effects: (() => void)[] = [];

  constructor(
    protected readonly app: App,
    host: HTMLElement,
  ) {
    this.viewport = new Viewport(host, (x, y) => this.clicked(x, y));
    this.redrawOn(...Object.values(app.display as Record<keyof Display, ReadonlySignal>));
  }

  /** Call it for each frame of the display. `elapsed` is the seconds since the last. */
  abstract update(nowMs: number, elapsed: number): void;
  abstract reset(): void;
  protected abstract clicked(x: number, y: number): void;

  get viewpoint(): Camera["viewpoint"] {
    return this.viewport.viewpoint;
  }

  orbit(around: number, up: number): void {
    this.viewport.orbit(around, up);
  }

  zoom(factor: number): void {
    this.viewport.zoom(factor);
  }

  dispose(): void {
    for (const stop of this.#effects) stop();
    this.viewport.dispose();
  }

  /** Runs `react` now, and again when a signal that it read changes. */
  protected watch(react: () => void | (() => void)): void {
    this.#effects.push(effect(react));
  }

  protected redrawOn(...signals: ReadonlySignal[]): void {
    for (const signal of signals) this.#effects.push(signal.subscribe(() => this.viewport.invalidate()));
  }
}
