import { signal } from "@preact/signals";
import type { ServerOptions } from "mocapd";
import type { Look } from "mocapd/three";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { Library } from "./library.js";
import { Preview } from "./preview.js";
import { Session } from "./session.js";
import { Show } from "./show.js";
import { Uploads } from "./uploads.js";

export type Pane = "stage" | "preview";

/** What a view's camera can be told. Angles are radians. */
export interface Camera {
  orbit(around: number, up: number): void;
  zoom(factor: number): void;
  reset(): void;
}

/** How both views draw. */
export class Display {
  readonly look = signal<Look>("body");
  readonly wireframe = signal(false);
  readonly names = signal(false);
  readonly axes = signal(false);
  readonly path = signal(true);
  readonly contacts = signal(true);
  /** The stage's camera keeps to the selected character. */
  readonly follow = signal(false);
}

/** All that the page knows, apart from how it is laid out. */
export class App {
  readonly session: Session;
  readonly library: Library;
  readonly uploads: Uploads;
  readonly show: Show;
  readonly editor: Editor;
  readonly drafts: Drafts;
  readonly preview: Preview;
  readonly display = new Display();
  readonly dialog = signal<"help" | "import" | "add character" | "remove character" | undefined>(undefined);
  /** The pane that was used last. */
  readonly touched = signal<Pane>("stage");
  readonly cameras = new Map<Pane, Camera>();

  constructor(server: ServerOptions) {
    this.session = new Session(server);
    this.library = new Library(this.session);
    this.uploads = new Uploads(server);
    this.show = new Show(this.session);
    this.editor = new Editor(this.session, this.show);
    this.drafts = new Drafts(this.editor);
    this.preview = new Preview(this.session, this.library, this.show);
  }

  /** The pane that the keys act on. */
  get active(): Pane {
    return this.preview.name.value === undefined ? "stage" : this.touched.value;
  }

  /** What Space and the arrows drive. */
  get transport(): Show | Preview {
    return this.active === "preview" && !this.preview.comparing.value ? this.preview : this.show;
  }

  addCut(): void {
    const [character, cut] = [this.show.character.value, this.preview.cut()];
    if (!character || !cut) return;
    const isPose = this.preview.clip.value?.info.frames === 1; // It would take no time without a hold.
    void this.session.attempt(this.editor.append(character.name, isPose ? { ...cut, hold: 1 } : cut));
  }
}
