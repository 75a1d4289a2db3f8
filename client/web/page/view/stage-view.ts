import { computed } from "@preact/signals";
import type { Frame, Playlist } from "mocapd";
import { Cast, type Figure } from "mocapd/three";
import { Box3, Vector3 } from "three";
import { characterColor, CLIP_COLOR, seamGrade } from "../palette.js";
import type { App } from "../state/app.js";
import { coalesce, ignore } from "../state/tasks.js";
import { Marks } from "./marks.js";
import { Trail } from "./trail.js";
import { View } from "./view.js";
import type { Tag } from "./viewport.js";

/** With more characters than this, only the selected one has its name and its path drawn. */
const CROWD = 8;
/** Metres around a figure within which a reset view takes in its path. */
const FRAMED_PATH = 4;
const PICK_PX = 40;

interface Actor {
  name: string;
  marks: Marks;
  trail: Trail;
  frame?: Frame;
  /** The rig that was asked about. */
  rig?: string;
  /** What the trail was fetched for. */
  traced?: { playlist: Playlist; place: string };
  trace(): Promise<void>;
}

/** The live show. */
export class StageView extends View {
  readonly #cast: Cast;
  readonly #actors = new Map<string, Actor>();
  readonly #selected = computed(() => this.app.show.character.value?.name ?? "");
  /** Until the user takes the camera, it is set afresh whenever this changes. */
  #framedFor = "";

  constructor(app: App, host: HTMLElement) {
    super(app, host);
    this.#cast = new Cast(app.session.stream, {
      models: app.session.server,
      onFigure: (figure) => this.#enter(figure),
    });
    this.viewport.stage.add(this.#cast);
    this.redrawOn(this.#selected);
  }

  override update(nowMs: number, elapsed: number): void {
    if (this.#cast.update(nowMs)) this.viewport.invalidate();
    for (const actor of this.#actors.values()) this.#track(actor, nowMs);
    this.#frameAtFirst();
    const followed = this.app.display.follow.value ? this.#actors.get(this.#selected.value) : undefined;
    if (followed) this.viewport.follow(followed.marks.centre(), elapsed);
    this.viewport.draw(() => [...this.#actors.values()].flatMap((actor) => this.#prepare(actor)));
  }

  override reset(): void {
    const followed = this.app.display.follow.value ? this.#actors.get(this.#selected.value) : undefined;
    const box = new Box3();
    for (const { marks, trail } of followed ? [followed] : this.#actors.values()) {
      box.union(marks.bounds());
      const root = marks.centre();
      const nearby = followed ? [] : trail.points.filter((point) => point.distanceTo(root) < FRAMED_PATH);
      for (const point of nearby) box.expandByPoint(point);
    }
    this.viewport.frame(box.expandByScalar(0.15));
  }

  override dispose(): void {
    this.#cast.dispose();
    super.dispose();
  }

  protected override clicked(x: number, y: number): void {
    const [nearest] = [...this.#actors.values()]
      .map(({ name, marks }) => ({ name, pixels: marks.nearestJoint(this.viewport, x, y).pixels }))
      .filter(({ pixels }) => pixels < PICK_PX)
      .sort((a, b) => a.pixels - b.pixels);
    if (nearest && nearest.name !== this.#selected.value) this.app.show.select(nearest.name);
  }

  #enter(figure: Figure): void {
    const { name, character } = figure.description;
    figure.color = characterColor(character);
    const actor: Actor = {
      name,
      marks: new Marks(figure),
      trail: new Trail(figure.color, 0.55),
      trace: coalesce(() => this.#trace(actor)),
    };
    figure.add(actor.trail);
    figure.addEventListener("removed", () => {
      this.#actors.delete(name);
      actor.marks.dispose();
      actor.trail.dispose();
    });
    this.#actors.set(name, actor);
  }

  #isProminent(actor: Actor): boolean {
    return this.#actors.size <= CROWD || actor.name === this.#selected.value;
  }

  /** Takes the actor's frame, and fetches what it now lacks. */
  #track(actor: Actor, nowMs: number): void {
    const { show, library, display } = this.app;
    const [before, frame] = [actor.frame?.contacts, show.frameOf(actor.name, nowMs)];
    const playlist = show.playlists.value.get(actor.name);
    actor.frame = frame;
    if (!frame || !playlist) return;
    if (before?.leftFoot !== frame.contacts.leftFoot || before.rightFoot !== frame.contacts.rightFoot) {
      this.viewport.invalidate();
    }

    if (actor.rig === undefined) {
      actor.rig = show.characters.value.find(({ name }) => name === actor.name)?.rig ?? undefined;
      if (actor.rig !== undefined) {
        library.info(actor.rig).then((rig) => {
          actor.marks.learn(rig);
          if (actor.marks.pelvis > 0 && !this.viewport.steered) this.reset();
          this.viewport.invalidate();
        }, ignore);
      }
    }

    // A loop, a jump or a cut puts the playlist somewhere else on the stage.
    const place = `${frame.pass} ${frame.jumpCount} ${frame.item}`;
    const current = actor.traced?.playlist === playlist && actor.traced.place === place;
    if (current || !display.path.value || !this.#isProminent(actor)) return;
    actor.traced = { playlist, place };
    actor.trace().catch(ignore);
  }

  async #trace({ name, trail, traced }: Actor): Promise<void> {
    const { points, seams } = await this.app.session.call("playlist.path", { character: name });
    const costs = new Map(traced?.playlist.items.map((item) => [item.id, item.seam_cost_cm]));
    trail.set(
      points.map(([, x, z]) => new Vector3(x, 0, z)),
      seams.map(({ item, x, z }) => {
        const cost = costs.get(item);
        return { at: new Vector3(x, 0, z), color: cost === undefined ? CLIP_COLOR : seamGrade(cost).color };
      }),
    );
    this.viewport.invalidate();
  }

  #frameAtFirst(): void {
    if (this.#actors.size === 0) return;
    const { follow } = this.app.display;
    if (this.#framedFor === "" && this.app.session.stream.characters.size === 1) follow.value = true;
    const traced = [...this.#actors.values()].filter(({ trail }) => trail.points.length > 0).length;
    const cast = `${this.#actors.size} ${traced} ${follow.value} ${this.viewport.aspect}`;
    if (cast !== this.#framedFor && !this.viewport.steered) this.reset();
    this.#framedFor = cast;
  }

  #prepare(actor: Actor): Tag[] {
    const { display } = this.app;
    const { name, marks, trail, frame } = actor;
    marks.update(display, frame?.contacts);
    trail.visible = display.path.value && this.#isProminent(actor);
    if (!this.#isProminent(actor)) return [];
    const overhead = marks.centre().setY(marks.bounds().max.y + 0.15);
    const joints = display.names.value && name === this.#selected.value ? marks.jointTags() : [];
    return [{ text: name, kind: "character", at: overhead }, ...joints];
  }
}
