import { computed, signal } from "@preact/signals";
import { asItem, type GroundPoint, type Place, type PlaylistItem } from "mocapd";
import type { Cues } from "./cues.js";
import type { Editor } from "./editor.js";
import { carried, stanceOf } from "./places.js";
import type { Preview } from "./preview.js";
import type { Session } from "./session.js";
import type { Show } from "./show.js";
import { coalesce } from "./tasks.js";

/** What the floor does for the selected character. With none, a click only selects. */
export type Tool = "walk" | "mark" | "steer" | "wander";

/** What the user does on the stage's floor. Each method shows the reason if it is refused. */
export class Floor {
  readonly #tool = signal<Tool | undefined>(undefined);
  /** Those that the selected character can use. A previewed range can be a mark's walk cycle, in place of a gait. */
  readonly tools = computed((): Tool[] => {
    if (!this.show.character.value?.rig) return [];
    if (this.session.status.value?.gaits?.length) return ["walk", "mark", "steer", "wander"];
    return this.preview.clip.value ? ["mark"] : [];
  });
  readonly tool = computed(() => this.tools.value.find((tool) => tool === this.#tool.value));
  /** Where this page last sent someone, which the server does not tell. */
  readonly destination = signal<{ character: string; to: GroundPoint } | undefined>(undefined);
  #velocity = { character: "", vx: 0, vz: 0 };

  constructor(
    private readonly session: Session,
    private readonly show: Show,
    private readonly cues: Cues,
    private readonly editor: Editor,
    private readonly preview: Preview,
  ) {
    // When the selected character leaves, another is selected, and is not to be steered in its place.
    let selected: string | undefined;
    show.character.subscribe((character) => {
      if (!show.named(selected)) this.choose(undefined);
      selected = character?.name;
    });
    session.control.on("show", () => (this.destination.value = undefined));
    session.control.on("steering", ({ character, steering }) => {
      if (character === this.destination.value?.character && steering !== "to") this.destination.value = undefined;
    });
  }

  choose(tool: Tool | undefined): void {
    this.#tool.value = tool;
  }

  /** Moves or turns a figure as it is shown now. */
  place(character: string, change: Place): void {
    this.show.command(async (call) => {
      // A show that stands is played again from its opening, so the opening has to move as the figure should.
      const replays = this.cues.clock.value?.state === "paused";
      if (replays && !this.show.named(character)?.place) await call("character.place", { character });
      await this.show.refresh();
      const before = this.show.named(character);
      const now = before && stanceOf(before);
      if (!before || !now) return;
      const place = replays && before.place ? carried(before.place, now, { ...now, ...change }) : change;
      const result = await call("character.place", { character, ...place });
      const run = () => this.show.change(() => call("character.place", { character, ...(before.place ?? now) }));
      this.session.notices.offerUndo(`${character} has a new place.`, run);
      return result;
    });
  }

  walkTo(character: string, to: GroundPoint): void {
    this.show.command(async (call) => {
      await this.#giveGait(character);
      await call("steer.to", { character, ...to });
      this.destination.value = { character, to };
    });
  }

  addMark(character: string, to: GroundPoint): void {
    const add = async () => {
      await this.show.change(() => this.#giveGait(character));
      const cycle = this.show.named(character)?.gait ? undefined : this.preview.cut();
      await this.editor.insert(character, asItem({ to, ...cycle }));
    };
    void this.session.attempt(add());
  }

  /** Moves the mark itself, or with `via`, the point of that index on its way. */
  moveMark(character: string, mark: PlaylistItem, point: GroundPoint, via?: number): Promise<void> {
    const item = via === undefined ? { to: point } : { via: mark.via?.map((old, at) => (at === via ? point : old)) };
    return this.session.attempt(this.editor.edit(character, [{ op: "update", id: mark.id, item }]));
  }

  /** One that wanders already keeps its other settings. */
  wanderBetween(character: string, a: GroundPoint, b: GroundPoint): Promise<void> {
    const area = [Math.min(a.x, b.x), Math.min(a.z, b.z), Math.max(a.x, b.x), Math.max(a.z, b.z)];
    const wander = async (call: Session["call"]) => {
      await this.#giveGait(character);
      const result = await call("wander.set", { character, ...this.show.named(character)?.wander, area });
      this.choose(undefined);
      return result;
    };
    return this.session.attempt(this.show.change(wander));
  }

  /** Metres a second. Only the latest waits for the server. */
  steer(character: string, vx: number, vz: number): void {
    this.#velocity = { character, vx, vz };
    this.#sendVelocity().catch((error) => this.session.notices.refuse(error));
  }

  /** Ends whatever has taken the character from its playlist. */
  release(character: string): void {
    const { steering, wander } = this.show.named(character) ?? {};
    this.show.command(async (call) => {
      if (steering !== "wander" || !wander) return call("steer.release", { character });
      const result = await call("wander.remove", { character });
      const run = () => this.show.change(() => call("wander.set", { character, ...wander }));
      this.session.notices.offerUndo(`${character} no longer wanders.`, run);
      return result;
    });
  }

  readonly #sendVelocity = coalesce(async () => {
    const { character } = this.#velocity;
    if (!this.show.named(character)?.gait) await this.show.change(() => this.#giveGait(character));
    await this.session.call("steer.move", this.#velocity);
  });

  /** One that has no gait gets the stage's first, since it is being asked to walk. */
  async #giveGait(character: string): Promise<void> {
    const gait = this.session.status.value?.gaits?.at(0);
    if (gait === undefined || this.show.named(character)?.gait) return;
    await this.session.call("character.set", { character, gait });
  }
}
