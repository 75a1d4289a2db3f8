import { signal } from "@preact/signals";
import type { ServerOptions } from "mocapd";
import type { Look } from "mocapd/three";
import type { VNode } from "preact";
import { Cues } from "./cues.js";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { Floor } from "./floor.js";
import { Inputs } from "./inputs.js";
import { Library } from "./library.js";
import type { Offer } from "./notices.js";
import { Preview } from "./preview.js";
import { Session } from "./session.js";
import { Show } from "./show.js";
import { Transport } from "./transport.js";
import { Uploads } from "./uploads.js";

export type Pane = "stage" | "preview";
/** A part of the page that has keys of its own. The library goes with the preview, and the timeline with the stage. */
export type Region = Pane | "cues";
/** What a phone shows. */
export type PhoneTab = "show" | "timeline" | "library";

/** What a view's camera can be told. Angles are radians. */
export interface Camera {
  orbit(around: number, up: number): void;
  zoom(factor: number): void;
  reset(): void;
  /** The way that it looks along the floor, and where it is on the stage in metres. */
  readonly viewpoint: { yaw: number; x: number; y: number; z: number };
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
  readonly cues: Cues;
  readonly transport: Transport;
  readonly inputs: Inputs;
  readonly floor: Floor;
  readonly drafts = new Drafts();
  readonly preview: Preview;
  readonly display = new Display();
  /** The one that is open. */
  readonly dialog = signal<VNode | undefined>(undefined);
  /** The one that was used last. */
  readonly touched = signal<Region>("stage");
  readonly phoneTab = signal<PhoneTab>("show");
  readonly cameras = new Map<Pane, Camera>();

  constructor(server: ServerOptions) {
    this.session = new Session(server);
    this.session.runId.subscribe(() => this.drafts.holdAll("The server has restarted. Press Enter to send this."));
    this.library = new Library(this.session);
    this.uploads = new Uploads(this.session);
    this.show = new Show(this.session);
    this.editor = new Editor(this.session, this.show);
    this.cues = new Cues(this.session);
    this.transport = new Transport(this.session, this.show, this.cues);
    this.inputs = new Inputs(this.session, this.show);
    this.preview = new Preview(this.session, this.library, this.show);
    this.floor = new Floor(this.session, this.show, this.cues, this.editor, this.preview);
  }

  /** The pane that the keys act on. */
  get active(): Pane {
    return this.preview.isOpen.value && this.touched.value === "preview" ? "preview" : "stage";
  }

  /** What Space and the arrows drive. */
  get driven(): Transport | Preview {
    return this.active === "preview" && !this.preview.comparing.value ? this.preview : this.transport;
  }

  /** What the banner offers to put back was the last thing done, so it is undone first. */
  revert(direction: "undo" | "redo"): void {
    const { notices } = this.session;
    const { good, offer } = notices.current.value ?? {};
    if (direction === "undo" && good && offer) return this.accept(offer);
    if (this.touched.value !== "cues") void this.session.attempt(this.editor.revert(direction));
  }

  accept(offer: Offer): void {
    this.session.notices.clear();
    void this.session.attempt(offer.run());
  }

  addCut(): void {
    const [character, cut] = [this.show.character.value, this.preview.cut()];
    if (!character || !cut) return;
    const isPose = this.preview.clip.value?.info.frames === 1; // It would take no time without a hold.
    void this.session.attempt(this.editor.insert(character.name, isPose ? { ...cut, hold: 1 } : cut));
  }
}
